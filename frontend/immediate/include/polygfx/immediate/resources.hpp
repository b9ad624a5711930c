// Meshes and textures. They belong to the device or owner that they are made on, and serve any of its contexts.
// Part of <polygfx/immediate.hpp>, whose rules apply.
#pragma once

#include <polygfx/immediate/values.hpp>

#include <memory>
#include <vector>

namespace pgfx::immediate {

namespace detail {
struct MeshState;
struct TextureState;
} // namespace detail

struct Attribute {
    uint32_t location;
    pgfx_format format;
    uint32_t offset;
};

struct MeshDesc {
    uint32_t stride;
    std::vector<Attribute> attributes;
    pgfx_memory memory = PGFX_MEMORY_STATIC; // Or dynamic or stream, which keep room for the next upload.
    pgfx_topology topology = PGFX_TOPOLOGY_TRIANGLES;
};

// None, or an array, vector or span of uint16_t or uint32_t.
struct Indices {
    Indices() = default;

    template <std::ranges::contiguous_range Range, class Index = std::ranges::range_value_t<Range>>
        requires(std::same_as<Index, uint16_t> || std::same_as<Index, uint32_t>)
    Indices(const Range& indices)
        : bytes(indices), format(sizeof(Index) == 2 ? PGFX_INDEX_UINT16 : PGFX_INDEX_UINT32) {}

    Bytes bytes;
    pgfx_index_format format = PGFX_INDEX_DEFAULT; // Default stands for none.
};

class Mesh {
public:
    // Refuses an attribute that is repeated, misaligned or ends past the stride, and whatever upload refuses.
    Mesh(pgfx_device device, const MeshDesc& desc, Bytes vertices = {}, Indices indices = {});

    // Replaces the contents. Refuses a part of a vertex or of a primitive, and an index past the last vertex. A mesh
    // may be empty, and then draws nothing.
    void upload(Bytes vertices, Indices indices = {});

private:
    friend class Context;
    std::shared_ptr<detail::MeshState> state_;
};

// Makes a mesh a vertex at a time: a vec4 position at location 0, a vec4 normal at 1 and a vec2 UV at 2.
class MeshBuilder {
public:
    struct Vertex {
        Vec4 position; // With w = 1.
        Vec4 normal;   // With w = 0.
        Vec2 uv;
    };

    // Gives the vertex's index. If no triangle or quad is added, each three vertices make a triangle.
    uint32_t vertex(Vec3 position, Vec3 normal = {}, Vec2 uv = {});

    // Counter-clockwise, as seen from the front.
    void triangle(uint32_t a, uint32_t b, uint32_t c);
    void quad(uint32_t a, uint32_t b, uint32_t c, uint32_t d);

    // Leaves the builder empty. Refuses what Mesh::upload refuses.
    [[nodiscard]] Mesh finish(pgfx_device device, pgfx_memory memory = PGFX_MEMORY_STATIC);

private:
    std::vector<Vertex> vertices_;
    std::vector<uint32_t> indices_;
};

struct TextureDesc {
    uint32_t width;
    uint32_t height = 1;
    pgfx_format format = PGFX_FORMAT_RGBA8_UNORM;
    bool mipmaps = false;        // Made again at each upload.
    pgfx_sampler_desc sampler{}; // Linear and repeating.
    pgfx_dimension dimension = PGFX_DIMENSION_2D;
    uint32_t depth = 0; // The slices of a 3D texture or the layers of an array.
};

// An image and the way it is sampled. Row 0 is the top, at v = 0.
class Texture {
public:
    // With no texels it starts as zeros.
    Texture(pgfx_device device, const TextureDesc& desc, Bytes texels = {});

    // One texel of this colour, alpha included, with each channel clamped to 0 to 1.
    [[nodiscard]] static Texture solid(pgfx_device device, Vec4 color);

    // Replaces all of it, packed. Refuses any other number of bytes, and the texture of a target.
    void upload(Bytes texels);

private:
    friend class Context;
    friend class Target;
    explicit Texture(std::shared_ptr<detail::TextureState> state) : state_(std::move(state)) {}

    std::shared_ptr<detail::TextureState> state_;
};

} // namespace pgfx::immediate
