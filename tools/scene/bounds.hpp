#pragma once

#include "scene/scene.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <limits>

namespace pgfx::tools {

// A box along the axes, which starts empty.
struct Bounds {
    glm::dvec3 low = glm::dvec3(std::numeric_limits<double>::infinity());
    glm::dvec3 high = -low;

    void add(const glm::dvec3& point) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
    glm::dvec3 center() const { return (low + high) / 2.0; }
    glm::dvec3 extent() const { return high - low; }
    double radius() const { return glm::length(extent()) / 2; }
};

// The positions that a primitive's indices name, once each.
std::vector<glm::vec3> drawn_positions(const Primitive& primitive);

// Calls `visit` with each drawn vertex of each instance, in the scene's space, and with the instance.
template <typename Visit>
void for_each_point(const Scene& scene, const Visit& visit) {
    std::vector<std::vector<const Instance*>> placements(scene.primitives.size());
    for (const Instance& instance : scene.instances) {
        placements[instance.primitive].push_back(&instance);
    }
    for (size_t index = 0; index < placements.size(); ++index) {
        const std::vector<glm::vec3> positions = drawn_positions(scene.primitives[index]);
        for (const Instance* instance : placements[index]) {
            for (const glm::vec3& position : positions) {
                visit(glm::dvec3(instance->transform * glm::dvec4(position, 1)), *instance);
            }
        }
    }
}

// Of all but the scenery.
Bounds subject_bounds(const Scene& scene);

} // namespace pgfx::tools
