// What there is to draw, free of any file format and of any device. Axes and materials mean what they do in glTF.
#pragma once

#include "image/image.hpp"

#include <polygfx/types.h>

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <array>
#include <memory>
#include <optional>
#include <vector>

namespace pgfx::tools {

// The values are the shaders' locations.
enum Attribute : uint32_t {
    attribute_position,
    attribute_normal,
    attribute_tangent,
    attribute_first_uv,
    attribute_second_uv,
    attribute_color,
    attribute_count
};
constexpr std::array<uint32_t, attribute_count> attribute_components = {3, 3, 4, 2, 2, 4};

// Packed, and shared by the primitives that draw from the same vertices.
using VertexStream = std::shared_ptr<const std::vector<float>>;

struct Primitive {
    pgfx_topology topology = PGFX_TOPOLOGY_TRIANGLES;     // Points, lines or triangles, never a strip.
    std::array<VertexStream, attribute_count> attributes; // All but the position may be null.
    std::vector<uint32_t> indices;                        // Not empty, and all within every attribute.
    uint32_t material = 0;

    size_t vertex_count() const { return attributes[attribute_position]->size() / 3; }
    glm::dvec3 position(size_t vertex) const {
        const float* values = &(*attributes[attribute_position])[vertex * 3];
        return {values[0], values[1], values[2]};
    }
};

// The values are the shaders' bindings.
enum TextureRole : uint32_t {
    role_base_color,
    role_metallic_roughness,
    role_normal,
    role_occlusion,
    role_emissive,
    role_count
};

struct Sampling {
    pgfx_filter min_filter = PGFX_FILTER_LINEAR;
    pgfx_filter mag_filter = PGFX_FILTER_LINEAR;
    std::optional<pgfx_filter> mip_filter = PGFX_FILTER_LINEAR; // Without it, level 0 alone is read.
    pgfx_address_mode address_u = PGFX_ADDRESS_REPEAT;
    pgfx_address_mode address_v = PGFX_ADDRESS_REPEAT;

    auto operator<=>(const Sampling&) const = default;
};

// Each coordinate is its row's dot product with (u, v, 1).
struct UvTransform {
    glm::vec3 u = {1, 0, 0};
    glm::vec3 v = {0, 1, 0};

    bool operator==(const UvTransform&) const = default;
};

struct TextureUse {
    uint32_t image = 0;
    Sampling sampling;
    bool second_uv = false;
    UvTransform transform;

    bool operator==(const TextureUse&) const = default;
};

enum class AlphaMode { opaque, mask, blend };

struct Material {
    glm::vec4 base_color = {1, 1, 1, 1};
    glm::vec3 emissive = {0, 0, 0};
    float metallic = 1;
    float roughness = 1;
    float normal_scale = 1;
    float occlusion_strength = 1;
    float alpha_cutoff = 0.5F;
    AlphaMode alpha_mode = AlphaMode::opaque;
    bool two_sided = false;
    bool unlit = false;
    std::array<std::optional<TextureUse>, role_count> textures;
};

// One primitive in one place. The transform is in doubles, so that a small model far from the origin keeps its shape.
struct Instance {
    uint32_t primitive = 0;
    glm::dmat4 transform = glm::dmat4(1);
    uint32_t node = 0;    // The node of the file that placed it.
    bool scenery = false; // Framing lets it run out of the picture.
};

struct Scene {
    std::vector<Image> images;
    std::vector<Material> materials;
    std::vector<Primitive> primitives;
    std::vector<Instance> instances;
};

} // namespace pgfx::tools
