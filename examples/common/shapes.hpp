// A cube and a sphere in vertex and index buffers. Both reach from -1 to 1, and wind counter-clockwise from outside.
#pragma once

#include <polygfx/polygfx.hpp>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace example {

struct Vertex {
    glm::vec3 position;
    glm::vec3 normal;
    glm::vec2 uv;
};

struct Mesh {
    pgfx::Buffer vertices;
    pgfx::Buffer indices;
    uint32_t index_count;

    void draw(pgfx::RenderEncoder& pass, uint32_t instance_count = 1, uint32_t first_instance = 0) const {
        pass.set_vertex_buffer(0, vertices);
        pass.set_index_buffer(indices);
        pass.draw_indexed(index_count, instance_count, 0, 0, first_instance);
    }
};

Mesh create_cube(const pgfx::Device& device);
Mesh create_sphere(const pgfx::Device& device);

} // namespace example
