#include "scene/bounds.hpp"

#include <algorithm>

namespace pgfx::tools {

std::vector<glm::vec3> drawn_positions(const Primitive& primitive) {
    const auto [first, last] = std::ranges::minmax(primitive.indices);
    std::vector<uint8_t> drawn(size_t{last} - first + 1);
    for (const uint32_t index : primitive.indices) {
        drawn[index - first] = 1;
    }
    std::vector<glm::vec3> positions;
    positions.reserve(std::min(drawn.size(), primitive.indices.size()));
    for (size_t offset = 0; offset < drawn.size(); ++offset) {
        if (drawn[offset] != 0) {
            positions.emplace_back(primitive.position(first + offset));
        }
    }
    return positions;
}

Bounds subject_bounds(const Scene& scene) {
    Bounds bounds;
    for_each_point(scene, [&](const glm::dvec3& point, const Instance& instance) {
        if (!instance.scenery) {
            bounds.add(point);
        }
    });
    return bounds;
}

} // namespace pgfx::tools
