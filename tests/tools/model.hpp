// glTF files for tests, made by editing a small valid one.
#pragma once

#include "image/image.hpp"

#include <nlohmann/json_fwd.hpp>

#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace pgfx::tools::test {

// A JSON pointer and its new value as JSON text. An empty value removes the member, and "/-" appends to an array.
using Edits = std::vector<std::pair<std::string, std::string>>;

// JSON pointers to the first of each.
inline const std::string first_node = "/nodes/0";
inline const std::string first_primitive = "/meshes/0/primitives/0";
inline const std::string first_material = "/materials/0";
inline const std::string first_pbr = "/materials/0/pbrMetallicRoughness";

// It starts as a white, unlit square from -1 to 1 that faces +z. Accessors and views 0, 1 and 2 hold its four positions
// (top left, top right, bottom left, bottom right), its six 16-bit indices and its texture coordinates.
class Model {
public:
    explicit Model(const Edits& edits = {});
    explicit Model(std::initializer_list<Edits::value_type> edits) : Model(Edits(edits)) {}
    ~Model();

    Model& edit(const Edits& edits);

    // Each gives the new element's index as JSON text. `members` are those of the element's object, without braces.
    std::string add_view(ByteSpan bytes, const std::string& members = "");
    std::string add_accessor(const std::string& members);
    std::string add_texture(const Image& image, const std::string& sampler_members = "");

    template <typename Value>
    std::string add_values(const std::vector<Value>& values, const std::string& members = "") {
        return add_view({reinterpret_cast<const uint8_t*>(values.data()), values.size() * sizeof(Value)}, members);
    }

    std::string add_floats(const std::vector<float>& values, uint32_t components);

    // Writes GLB if the name ends in "b" or "B"; else JSON, and "model.bin" beside it. Gives the name.
    std::string save(const std::string& path = "model.gltf") const;

private:
    std::string append(const std::string& array, const std::string& members);

    std::unique_ptr<nlohmann::json> json_;
    std::string buffer_;
};

// The four bytes of a number in a GLB file.
std::string glb_word(size_t value);

// Texels are 0xRRGGBBAA, row after row.
Image make_image(Size size, const std::vector<uint32_t>& texels);

} // namespace pgfx::tools::test
