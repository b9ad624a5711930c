#pragma once

#include "gltf/materials.hpp"

namespace pgfx::tools::gltf {

// Adds primitives to a scene as its nodes ask for them.
class MeshReader {
public:
    MeshReader(Document& document, Scene& scene, MaterialReader& materials)
        : document_(document), scene_(scene), materials_(materials) {}

    struct Part {
        uint32_t primitive = 0; // In the scene.
        Deformer deformer;      // But for its instance and its skin, which are the node's to give.
    };

    // The mesh's primitives that have something to draw.
    const std::vector<Part>& read(uint32_t mesh);

private:
    class Source;

    Part read_part(const JsonNode& json);

    Document& document_;
    Scene& scene_;
    MaterialReader& materials_;
    std::map<uint32_t, std::vector<Part>> meshes_;
    std::map<std::pair<uint32_t, std::string>, VertexStream> streams_; // By accessor and attribute.
};

} // namespace pgfx::tools::gltf
