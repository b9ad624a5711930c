#include "renderer/geometry.hpp"

#include "scene/bounds.hpp"

#include <map>

namespace pgfx::tools {
namespace {

// Positions that lie far from their own origin, as in a map, would lose their last bits in the shader's sums. They are
// moved first, which is exact for those that are drawn.
glm::dvec3 choose_origin(const Bounds& bounds) {
    glm::dvec3 origin(0);
    for (int axis = 0; axis < 3; ++axis) {
        origin[axis] = std::abs(bounds.center()[axis]) > 256 * bounds.radius() ? bounds.low[axis] : 0;
    }
    return origin;
}

Bounds bounds_of(const Primitive& primitive) {
    Bounds bounds;
    for (const glm::vec3& position : drawn_positions(primitive)) {
        bounds.add(position);
    }
    return bounds;
}

void write_stream(const Device& device, pgfx_buffer buffer, uint32_t slot, const std::vector<float>& values,
                  const glm::vec3& origin) {
    std::vector<float> moved;
    if (slot == attribute_position && origin != glm::vec3(0)) {
        moved = values;
        for (size_t index = 0; index < moved.size(); ++index) {
            moved[index] -= origin[static_cast<int>(index % 3)];
        }
    }
    check(pgfx_write_buffer(device, buffer, 0, (moved.empty() ? values : moved).data(), values.size() * sizeof(float)));
}

} // namespace

void SceneGeometry::Part::bind(RenderEncoder& encoder) const {
    for (uint32_t slot = 0; slot < attribute_count; ++slot) {
        encoder.set_vertex_buffer(slot, attributes[slot]);
    }
    encoder.set_index_buffer(indices);
}

SceneGeometry::SceneGeometry(const Device& device, const Scene& scene)
    : device_(device),
      zeros_(device.create_buffer({.size = sizeof(glm::vec4), .usage = PGFX_BUFFER_VERTEX, .label = "zeros"})),
      parts_(scene.primitives.size()) {
    std::map<VertexStream, Bounds> stream_bounds;
    for (size_t index = 0; index < parts_.size(); ++index) {
        const Bounds bounds = bounds_of(scene.primitives[index]);
        parts_[index].center = bounds.center();
        Bounds& shared = stream_bounds[scene.primitives[index].attributes[attribute_position]];
        shared.add(bounds.low);
        shared.add(bounds.high);
    }

    std::map<VertexStream, pgfx_buffer> uploaded = {{nullptr, zeros_}};
    for (size_t index = 0; index < parts_.size(); ++index) {
        const Primitive& primitive = scene.primitives[index];
        Part& part = parts_[index];
        part.origin = choose_origin(stream_bounds[primitive.attributes[attribute_position]]);
        for (uint32_t slot = 0; slot < attribute_count; ++slot) {
            const VertexStream& stream = primitive.attributes[slot];
            if (!uploaded.contains(stream)) {
                uploaded[stream] = streams_.emplace_back(device.create_buffer({.size = stream->size() * sizeof(float),
                                                                               .usage = PGFX_BUFFER_VERTEX,
                                                                               .label = "model's vertices"}));
                write_stream(device, uploaded[stream], slot, *stream, part.origin);
            }
            part.attributes[slot] = uploaded[stream];
        }
        part.indices =
            device.create_buffer({.usage = PGFX_BUFFER_INDEX, .label = "model's indices"}, primitive.indices);
        part.index_count = primitive.indices.size();
    }
    for (const Deformer& deformer : scene.deformers) {
        const uint32_t index = scene.instances[deformer.instance].primitive;
        parts_[index].posed = scene.primitives[index].attributes;
    }
}

void SceneGeometry::update(const Scene& scene) {
    for (const Deformer& deformer : scene.deformers) {
        const uint32_t index = scene.instances[deformer.instance].primitive;
        Part& part = parts_[index];
        for (uint32_t slot = 0; slot < attribute_count; ++slot) {
            const VertexStream& stream = scene.primitives[index].attributes[slot];
            if (std::exchange(part.posed[slot], stream) != stream) {
                write_stream(device_, part.attributes[slot], slot, *stream, part.origin);
            }
        }
        part.center = bounds_of(scene.primitives[index]).center();
    }
}

} // namespace pgfx::tools
