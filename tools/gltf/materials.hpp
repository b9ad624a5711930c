#pragma once

#include "gltf/document.hpp"

namespace pgfx::tools::gltf {

// Adds materials to a scene as its primitives ask for them, and then their images.
class MaterialReader {
public:
    struct Entry {
        uint32_t index = 0;            // In the scene.
        std::vector<uint32_t> uv_sets; // The n of each TEXCOORD_n that it reads: the first, then the second.
    };

    MaterialReader(Document& document, Scene& scene) : document_(document), scene_(scene) {}

    // The default material if `reference` is absent.
    const Entry& read(const JsonNode& reference);

    // Decodes, in parallel, the images of every material read so far.
    void decode_images();

private:
    Material read_material(const JsonNode& source, Entry& entry);
    std::optional<TextureUse> read_texture(const JsonNode& info, Entry& entry);
    bool takes_second_uv(uint32_t set, Entry& entry);

    Document& document_;
    Scene& scene_;
    std::map<std::optional<uint32_t>, Entry> entries_;
    std::map<uint32_t, uint32_t> image_indices_; // From the file's to the scene's.
    std::vector<JsonNode> images_;
};

} // namespace pgfx::tools::gltf
