// The two extensions that compress geometry.
#pragma once

#include "gltf/limits.hpp"
#include "support/files.hpp"
#include "support/json.hpp"

namespace draco {
class Mesh;
}

namespace pgfx::tools::gltf {

// The contents of a buffer view, given its EXT_meshopt_compression object and the bytes that this names.
ByteVector decode_meshopt(const JsonNode& extension, ByteSpan compressed, Allowance& bytes_left);

// A primitive's KHR_draco_mesh_compression, decoded.
class DracoMesh {
public:
    DracoMesh(const JsonNode& extension, ByteSpan compressed, Allowance& bytes_left);
    ~DracoMesh();

    // As read_floats gives it, padded with ones. `id` is the place that holds the attribute's id.
    std::vector<float> attribute(const JsonNode& id, bool normalized, uint32_t width, uint32_t least_width);

    // Of a list of triangles.
    std::vector<uint32_t> indices() const;

private:
    std::unique_ptr<draco::Mesh> mesh_;
    Allowance& bytes_left_;
};

} // namespace pgfx::tools::gltf
