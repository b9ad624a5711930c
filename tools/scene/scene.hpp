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
#include <string>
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

using VertexStreams = std::array<VertexStream, attribute_count>;

struct Primitive {
    pgfx_topology topology = PGFX_TOPOLOGY_TRIANGLES; // Points, lines or triangles, never a strip.
    VertexStreams attributes;                         // All but the position may be null.
    std::vector<uint32_t> indices;                    // Not empty, and all within every attribute.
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
    glm::dmat4 transform = glm::dmat4(1); // Into the scene's space.
    uint32_t node = 0;
    bool scenery = false;                   // Framing lets it run out of the picture, and it has no depth or id.
    glm::dmat4 within_node = glm::dmat4(1); // Of one of the copies of an instanced mesh.
};

// What an animation can change of a node.
struct NodeState {
    glm::dvec3 translation = {0, 0, 0};
    glm::dvec4 rotation = {0, 0, 0, 1}; // A quaternion with its real part last.
    glm::dvec3 scale = {1, 1, 1};
    std::vector<double> weights; // Of its mesh's morph targets.
};

struct Node {
    std::string name;
    std::optional<uint32_t> parent;
    std::optional<glm::dmat4> matrix; // In place of the translation, rotation and scale.
    NodeState rest;
    glm::dmat4 world = glm::dmat4(1); // In the current pose.
};

struct Skin {
    std::vector<uint32_t> joints;                  // Nodes.
    std::vector<glm::dmat4> inverse_bind_matrices; // At least one for each joint.
};

// How the vertices of a primitive, which has one instance, follow from the pose.
struct Deformer {
    struct Influences {
        VertexStream joints; // Four for each vertex, as are the weights.
        VertexStream weights;
    };

    uint32_t instance = 0;
    VertexStreams rest;
    std::vector<VertexStreams> targets; // Displacements, laid out as the attributes are.
    std::optional<uint32_t> skin;
    std::vector<Influences> influences;
};

// The keyframes of one property of one node.
struct Channel {
    enum class Property { translation, rotation, scale, weights };
    enum class Interpolation { linear, step, cubic_spline };

    uint32_t node = 0;
    Property property = Property::translation;
    Interpolation interpolation = Interpolation::linear;
    std::vector<float> times;  // Ascending, and not empty.
    std::vector<float> values; // For each time a value; in a spline, between its two tangents.
};

struct Animation {
    std::string name;
    double duration = 0;
    std::vector<Channel> channels;
};

// It shines along its node's -z.
struct Light {
    enum class Kind { directional, point, spot };

    uint32_t node = 0;
    Kind kind = Kind::point;
    glm::dvec3 intensity = {1, 1, 1}; // In lux if it is directional, else in candela.
    double range = 0;                 // 0: without end.
    double inner_angle = 0;
    double outer_angle = 0;
};

// It looks along its node's -z.
struct SceneCamera {
    uint32_t node = 0;
    uint32_t number = 0; // In the file.
    std::string name;
    bool orthographic = false;
    double half_height = 1; // As in Camera.
    double near = 0;
    double far = 0; // May be infinite.
};

struct Scene {
    std::vector<Image> images;
    std::vector<Material> materials;
    std::vector<Primitive> primitives;
    std::vector<Instance> instances;
    std::vector<Light> lights;
    std::vector<SceneCamera> cameras;

    std::vector<Node> nodes;          // As the file numbers them.
    std::vector<uint32_t> node_order; // Parents before their children.
    std::vector<Skin> skins;
    std::vector<Deformer> deformers;
    std::vector<Animation> animations;
};

} // namespace pgfx::tools
