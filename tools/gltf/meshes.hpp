#pragma once

#include "gltf/materials.hpp"

namespace pgfx::tools::gltf {

// Adds primitives to a scene as its nodes ask for them.
class MeshReader {
public:
    MeshReader(Document& document, Scene& scene, MaterialReader& materials)
        : document_(document), scene_(scene), materials_(materials) {}

    // The indices in the scene of a mesh's primitives, morphed by `weights`, or by its own if those are absent.
    const std::vector<uint32_t>& read(uint32_t mesh, const JsonNode& weights);

private:
    using Weights = std::vector<double>;

    std::optional<Primitive> read_primitive(const JsonNode& source, const Weights& weights);
    VertexStream read_attribute(const JsonNode& source, Attribute attribute, const std::string& name,
                                const Weights& weights);

    Document& document_;
    Scene& scene_;
    MaterialReader& materials_;
    std::map<std::pair<uint32_t, Weights>, std::vector<uint32_t>> meshes_;
    std::map<std::pair<uint32_t, uint32_t>, VertexStream> streams_; // By accessor and attribute.
};

} // namespace pgfx::tools::gltf
