#include "model.hpp"

#include "image/codecs.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <fstream>

namespace pgfx::tools::test {

std::string glb_word(size_t value) {
    const auto bits = static_cast<uint32_t>(value);
    return {reinterpret_cast<const char*>(&bits), sizeof bits};
}

Model::Model(const Edits& edits)
    : json_(std::make_unique<nlohmann::json>(nlohmann::json::parse(R"({
    "asset": {"version": "2.0"},
    "scene": 0,
    "scenes": [{"nodes": [0]}],
    "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 2}, "indices": 1, "material": 0}]}],
    "materials": [{"extensions": {"KHR_materials_unlit": {}}}],
    "buffers": [{"uri": "model.bin"}]})"))) {
    add_floats({-1, 1, 0, 1, 1, 0, -1, -1, 0, 1, -1, 0}, 3);
    add_accessor(R"("type": "SCALAR", "componentType": 5123, "count": 6, "bufferView": )" +
                 add_values<uint16_t>({0, 2, 1, 1, 2, 3}));
    add_floats({0, 0, 1, 0, 0, 1, 1, 1}, 2);
    edit(edits);
}

Model::~Model() = default;

Model& Model::edit(const Edits& edits) {
    for (const auto& [path, value] : edits) {
        const nlohmann::json::json_pointer pointer(path);
        if (value.empty()) {
            json_->at(pointer.parent_pointer()).erase(pointer.back());
        } else {
            (*json_)[pointer] = nlohmann::json::parse(value);
        }
    }
    return *this;
}

std::string Model::append(const std::string& array, const std::string& members) {
    (*json_)[array].push_back(nlohmann::json::parse("{" + members + "}"));
    return std::to_string((*json_)[array].size() - 1);
}

std::string Model::add_view(ByteSpan bytes, const std::string& members) {
    const size_t offset = buffer_.size();
    buffer_ += as_text(bytes);
    buffer_.resize((buffer_.size() + 3) / 4 * 4);
    (*json_)["buffers"][0]["byteLength"] = buffer_.size();
    return append("bufferViews", fmt::format(R"("buffer": 0, "byteOffset": {}, "byteLength": {}{}{})", offset,
                                             bytes.size(), members.empty() ? "" : ", ", members));
}

std::string Model::add_accessor(const std::string& members) {
    return append("accessors", members);
}

std::string Model::add_floats(const std::vector<float>& values, uint32_t components) {
    return add_accessor(fmt::format(R"("type": "{}", "componentType": 5126, "count": {}, "bufferView": {})",
                                    components == 1    ? "SCALAR"
                                    : components == 16 ? "MAT4"
                                                       : "VEC" + std::to_string(components),
                                    values.size() / components, add_values(values)));
}

std::string Model::add_texture(const Image& image, const std::string& sampler_members) {
    const std::string source = append("images", R"("bufferView": )" + add_view(encode_png(image)));
    return append("textures",
                  fmt::format(R"("source": {}, "sampler": {})", source, append("samplers", sampler_members)));
}

std::string Model::save(const std::string& path) const {
    std::filesystem::create_directories(std::filesystem::absolute(path).parent_path());
    if (!path.ends_with('b') && !path.ends_with('B')) {
        std::ofstream(path) << json_->dump(2);
        std::ofstream(std::filesystem::path(path).replace_filename("model.bin")) << buffer_;
        return path;
    }
    nlohmann::json json = *json_;
    json["buffers"][0].erase("uri");
    std::string text = json.dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    std::ofstream(path) << "glTF" << glb_word(2) << glb_word(28 + text.size() + buffer_.size()) << glb_word(text.size())
                        << "JSON" << text << glb_word(buffer_.size()) << "BIN" << '\0' << buffer_;
    return path;
}

Image make_image(Size size, const std::vector<uint32_t>& texels) {
    Image image(size);
    for (size_t index = 0; index < image.bytes.size(); ++index) {
        image.bytes[index] = static_cast<uint8_t>(texels.at(index / 4) >> (24 - 8 * (index % 4)));
    }
    return image;
}

} // namespace pgfx::tools::test
