#include "shapes.hpp"

#include <glm/geometric.hpp>

namespace example {
namespace {

// Six square grids, which make a sphere when each vertex is pulled in to distance 1.
Mesh create_box(const pgfx::Device& device, uint32_t cells, bool round) {
    const glm::vec3 normals[] = {{0, 0, 1}, {1, 0, 0}, {0, 0, -1}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}};
    std::vector<Vertex> vertices;
    std::vector<uint32_t> indices;
    for (const glm::vec3 normal : normals) {
        const glm::vec3 down = normal.y == 0 ? glm::vec3(0, -1, 0) : glm::vec3(0, 0, normal.y);
        const glm::vec3 right = glm::cross(normal, down);
        for (uint32_t row = 0; row <= cells; ++row) {
            for (uint32_t column = 0; column <= cells; ++column) {
                const glm::vec2 uv = glm::vec2(column, row) / static_cast<float>(cells);
                const glm::vec3 position = normal + (2 * uv.x - 1) * right + (2 * uv.y - 1) * down;
                const glm::vec3 outward = glm::normalize(position);
                const auto here = static_cast<uint32_t>(vertices.size());
                const uint32_t below = here + cells + 1;
                vertices.push_back(round ? Vertex{outward, outward, uv} : Vertex{position, normal, uv});
                if (row < cells && column < cells) {
                    indices.insert(indices.end(), {here, below, here + 1, here + 1, below, below + 1});
                }
            }
        }
    }
    return {device.create_buffer({.usage = PGFX_BUFFER_VERTEX, .label = "vertices"}, vertices),
            device.create_buffer({.usage = PGFX_BUFFER_INDEX, .label = "indices"}, indices),
            static_cast<uint32_t>(indices.size())};
}

} // namespace

Mesh create_cube(const pgfx::Device& device) {
    return create_box(device, 1, false);
}

Mesh create_sphere(const pgfx::Device& device) {
    return create_box(device, 24, true);
}

} // namespace example
