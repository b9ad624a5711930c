#include "gltf/document.hpp"

#include "gltf/compression.hpp"
#include "gltf/uri.hpp"
#include "support/failure.hpp"

#include <algorithm>
#include <cstring>

namespace pgfx::tools::gltf {
namespace {

constexpr std::array<std::string_view, 9> supported_extensions = {
    "EXT_mesh_gpu_instancing",    "EXT_meshopt_compression", "EXT_texture_webp",
    "KHR_draco_mesh_compression", "KHR_lights_punctual",     "KHR_materials_emissive_strength",
    "KHR_materials_unlit",        "KHR_mesh_quantization",   "KHR_texture_transform",
};

// What people most often have in hand instead of glTF, by its first bytes.
constexpr std::array<std::pair<std::string_view, std::string_view>, 6> impostors = {{
    {"version https://git-lfs", "a Git LFS pointer, not the model itself"},
    {"\xFF\xFE", "in UTF-16, and glTF must be in UTF-8"},
    {"\xFE\xFF", "in UTF-16, and glTF must be in UTF-8"},
    {"PK\x03\x04", "a ZIP archive; unpack it first"},
    {"\x1F\x8B", "compressed with gzip; unpack it first"},
    {"<", "HTML or XML, not glTF"},
}};

constexpr size_t glb_header_bytes = 12;
constexpr size_t chunk_header_bytes = 8;

uint32_t word_at(ByteSpan bytes, size_t offset) {
    uint32_t word = 0;
    std::memcpy(&word, &bytes[offset], sizeof word);
    return word;
}

// What follows the header of a GLB file.
ByteSpan glb_body(ByteSpan file) {
    if (file.size() < glb_header_bytes + chunk_header_bytes) {
        fail("is cut short within its GLB header");
    }
    if (word_at(file, 4) != 2) {
        fail("is GLB version {}, and polygfx reads version 2", word_at(file, 4));
    }
    const size_t length = word_at(file, 8);
    if (length > file.size()) {
        fail("is cut short: it has {} of its {} bytes", file.size(), length);
    }
    return file.first(std::max(length, glb_header_bytes)).subspan(glb_header_bytes);
}

// Takes the next chunk off `body`, if it is of that type.
std::optional<ByteSpan> take_chunk(ByteSpan& body, std::string_view type) {
    if (body.size() < chunk_header_bytes || !as_text(body.subspan(4, 4)).starts_with(type)) {
        return std::nullopt;
    }
    const size_t length = word_at(body, 0);
    body = body.subspan(chunk_header_bytes);
    if (length > body.size()) {
        fail("has a {} chunk of {} bytes where only {} remain", type, length, body.size());
    }
    const ByteSpan chunk = body.first(length);
    body = body.subspan(length);
    return chunk;
}

// The names in a list of extensions that the reader lacks, with commas between them.
std::string lacking_extensions(const JsonNode& list) {
    std::string names;
    for (const JsonNode& name : list.items()) {
        if (std::ranges::count(supported_extensions, name.text()) == 0 && names.size() < 1000) {
            names += (names.empty() ? "" : ", ") + excerpt(name.text());
        }
    }
    return names;
}

} // namespace

Document::Document(std::string path, GltfOptions options)
    : path_(std::move(path)), options_(std::move(options)), allowances_(options_.limits), file_(read_file(path_)),
      chunks_(split(file_)), root_(JsonNode::parse(chunks_.json)) {
    check_version();
    check_extensions();
}

Document::Chunks Document::split(ByteSpan file) {
    const std::string_view text = as_text(file);
    if (text.starts_with("glTF")) {
        ByteSpan body = glb_body(file);
        const std::optional<ByteSpan> json = take_chunk(body, "JSON");
        if (!json) {
            fail("is a GLB file that doesn't begin with a JSON chunk");
        }
        return {as_text(*json), take_chunk(body, "BIN")};
    }
    if (text.empty()) {
        fail("is empty");
    }
    for (const auto& [start, description] : impostors) {
        if (text.starts_with(start)) {
            fail("is {}", description);
        }
    }
    const size_t first = text.find_first_not_of("\xEF\xBB\xBF \t\r\n");
    if (first == std::string_view::npos || text[first] != '{') {
        fail("is not glTF: it holds neither a JSON object nor GLB");
    }
    return {text, std::nullopt};
}

void Document::check_version() const {
    const JsonNode asset = root_["asset"];
    const std::string_view version = asset["version"].text();
    if (version != "2" && !version.starts_with("2.")) {
        fail("is glTF version {}, and polygfx reads version 2", excerpt(version));
    }
    if (asset["minVersion"].text_or("2.0") != "2.0") {
        fail("needs glTF version {}, and polygfx reads version 2.0", excerpt(asset["minVersion"].text()));
    }
}

void Document::check_extensions() {
    if (const std::string names = lacking_extensions(root_["extensionsRequired"]); !names.empty()) {
        fail("requires an extension that polygfx lacks: {}", names);
    }
    if (const std::string names = lacking_extensions(root_["extensionsUsed"]); !names.empty()) {
        warn_once("is drawn without the optional extensions that polygfx lacks: " + names);
    }
}

ByteSpan Document::buffer_bytes(uint32_t index) {
    const JsonNode buffer = root_["buffers"].at(index);
    ByteSpan bytes;
    if (!buffer["uri"] && index == 0 && chunks_.binary) {
        bytes = *chunks_.binary;
    } else {
        if (!buffers_.contains(index)) {
            buffers_[index] = load(buffer);
            allowances_.geometry.take(buffers_[index].size());
        }
        bytes = buffers_[index];
    }
    const uint32_t length = buffer["byteLength"].integer();
    if (bytes.size() < length) {
        fail("{} is cut short: it has {} of its {} bytes", describe(buffer), bytes.size(), length);
    }
    return bytes.first(length);
}

ByteSpan Document::view_bytes(const JsonNode& view) {
    const JsonNode compressed = view["extensions"]["EXT_meshopt_compression"];
    if (!compressed) {
        return stored_bytes(view);
    }
    if (!decoded_views_.contains(view.path())) {
        decoded_views_.emplace(view.path(), decode_meshopt(compressed, stored_bytes(compressed), allowances_.geometry));
    }
    return decoded_views_.at(view.path());
}

ByteSpan Document::stored_bytes(const JsonNode& view) {
    const ByteSpan buffer = buffer_bytes(view["buffer"].index_in(root_["buffers"]));
    const uint64_t offset = view["byteOffset"].integer_or(0);
    const uint64_t length = view["byteLength"].integer();
    if (offset + length > buffer.size()) {
        fail("{} ends at byte {} of a buffer of {}", view.path(), offset + length, buffer.size());
    }
    return buffer.subspan(offset, length);
}

ByteVector Document::load(const JsonNode& owner) const {
    const std::string_view uri = owner["uri"].text();
    return concerning(describe(owner), [&] { return read_uri(uri, path_, options_.allow_outside_files); });
}

std::string Document::describe(const JsonNode& owner) {
    const std::string_view uri = owner["uri"].text_or("");
    return uri.empty() || uri.starts_with("data:") ? owner.path() : fmt::format("{} ({})", owner.path(), excerpt(uri));
}

void Document::warn_once(const std::string& text) {
    if (options_.warn && warnings_.insert(text).second) {
        options_.warn(fmt::format("{}: {}", path_, text));
    }
}

} // namespace pgfx::tools::gltf
