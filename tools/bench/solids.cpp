// The scenes that draw copies of one lit mesh: geometry, draws and multisample.
#include "bench/workload.hpp"
#include "support/angles.hpp"

#include "solid.frag.h"
#include "solid.vert.h"

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

namespace pgfx::tools::bench {
namespace {

struct Vertex {
    glm::vec3 position;
    glm::vec3 normal;
};

// The push constants of solid.vert.
struct Solid {
    glm::mat4 to_clip;
    glm::vec4 paint;
};

struct Mesh {
    Buffer vertices;
    Buffer indices;
    uint32_t index_count = 0;
};

// A sine and cosine.
struct Angle {
    explicit Angle(double radians) : sin(sine(radians)), cos(cosine(radians)) {}

    double sin;
    double cos;
};

std::vector<Angle> angle_steps(uint32_t steps, double radians) {
    std::vector<Angle> angles;
    for (uint32_t step = 0; step <= steps; ++step) {
        angles.emplace_back(radians * step / steps);
    }
    return angles;
}

// `sheets` grids of quads, whose corners come from vertex_at(sheet, column, row). It is written some rows at a time,
// so that the scene's peak memory is the backend's.
template <typename VertexAt>
Mesh make_grids(const Device& device, uint32_t sheets, uint32_t columns, uint32_t rows, const VertexAt& vertex_at) {
    constexpr size_t vertices_per_write = 1U << 15;
    const uint64_t lines = uint64_t{sheets} * (rows + 1);
    const uint64_t index_count = uint64_t{6} * sheets * columns * rows;
    Mesh mesh = {device.create_buffer({.size = lines * (columns + 1) * sizeof(Vertex), .usage = PGFX_BUFFER_VERTEX}),
                 device.create_buffer({.size = index_count * sizeof(uint32_t), .usage = PGFX_BUFFER_INDEX})};
    std::vector<Vertex> vertices;
    std::vector<uint32_t> indices;
    uint32_t next = 0;
    for (uint32_t line = 0; line < lines; ++line) {
        const uint32_t row = line % (rows + 1);
        for (uint32_t column = 0; column <= columns; ++column, ++next) {
            vertices.push_back(vertex_at(line / (rows + 1), column, row));
            if (const uint32_t below = next + columns + 1; column < columns && row < rows) {
                indices.insert(indices.end(), {next, below, next + 1, next + 1, below, below + 1});
            }
        }
        if (vertices.size() >= vertices_per_write || line + 1 == lines) {
            mesh.vertices.write(vertices, (next - vertices.size()) * sizeof(Vertex));
            mesh.indices.write(indices, mesh.index_count * sizeof(uint32_t));
            mesh.index_count += indices.size();
            vertices.clear();
            indices.clear();
        }
    }
    return mesh;
}

// An egg box over the square from -1 to 1, with every triangle facing the front.
Mesh make_egg_box(const Device& device, uint32_t columns, uint32_t rows) {
    const std::vector<Angle> across = angle_steps(columns, 50);
    const std::vector<Angle> down = angle_steps(rows, 25);
    return make_grids(device, 1, columns, rows, [&](uint32_t /*sheet*/, uint32_t column, uint32_t row) {
        const Angle& x = across[column];
        const Angle& y = down[row];
        return Vertex{{2.0 * column / columns - 1, 2.0 * row / rows - 1, x.sin * y.sin},
                      {x.cos * y.sin, x.sin * y.cos, -1}};
    });
}

Mesh make_cube(const Device& device) {
    return make_grids(device, 6, 1, 1, [](uint32_t face, uint32_t column, uint32_t row) {
        const auto axis = static_cast<int>(face / 2);
        const float outward = face % 2 == 0 ? -1 : 1;
        Vertex vertex = {glm::vec3(0), glm::vec3(0)};
        vertex.normal[axis] = outward;
        vertex.position[axis] = outward;
        vertex.position[(axis + 1) % 3] = row == 0 ? -outward : outward;
        vertex.position[(axis + 2) % 3] = column == 0 ? -1 : 1;
        return vertex;
    });
}

Mesh make_ring(const Device& device) {
    constexpr double thickness = 0.22;
    const std::vector<Angle> along = angle_steps(32, full_turn);
    const std::vector<Angle> round = angle_steps(10, -full_turn);
    return make_grids(device, 1, 32, 10, [&](uint32_t /*sheet*/, uint32_t column, uint32_t row) {
        const glm::dvec3 center = {along[column % 32].cos, along[column % 32].sin, 0};
        const glm::dvec3 normal = center * round[row % 10].cos + glm::dvec3(0, 0, round[row % 10].sin);
        return Vertex{center + thickness * normal, normal};
    });
}

// A grid of copies over the target, each turned a little further about y and all tilted about x. `reach` is a copy's
// unit of length: in cells along x and y, and in depth along z.
std::vector<Solid> arrange(uint32_t columns, uint32_t rows, const glm::dvec3& reach) {
    const Angle tilt(0.5);
    const glm::dmat3 about_x = {{1, 0, 0}, {0, tilt.cos, tilt.sin}, {0, -tilt.sin, tilt.cos}};
    const glm::dmat3 shrink = {{2 * reach.x / columns, 0, 0}, {0, 2 * reach.y / rows, 0}, {0, 0, reach.z}};
    std::vector<Solid> solids;
    solids.reserve(size_t{columns} * rows);
    for (uint32_t row = 0; row < rows; ++row) {
        for (uint32_t column = 0; column < columns; ++column) {
            const Angle turn(0.37 * static_cast<double>(solids.size()));
            const glm::dmat3 about_y = {{turn.cos, 0, -turn.sin}, {0, 1, 0}, {turn.sin, 0, turn.cos}};
            const glm::dvec2 center = {(2 * column + 1.0) / columns - 1, (2 * row + 1.0) / rows - 1};
            glm::dmat4 to_clip(shrink * about_x * about_y);
            to_clip[3] = {center, 0.5, 1};
            solids.push_back({to_clip, glm::dvec4(0.6 + 0.4 * center, 0.8, 1)});
        }
    }
    return solids;
}

class Solids final : public DrawingWorkload {
public:
    Solids(const Device& device, Size size, uint32_t samples, Mesh mesh, std::vector<Solid> solids)
        : DrawingWorkload(device, size, samples), mesh_(std::move(mesh)), solids_(std::move(solids)) {
        const ShaderModule vertex = device.create_shader_module(solid_vert, "solid.vert");
        const ShaderModule fragment = device.create_shader_module(solid_frag, "solid.frag");
        pipeline_ = device.create_render_pipeline({
            .vertex = {vertex},
            .fragment = {fragment},
            .attributes = {{PGFX_FORMAT_RGB32_FLOAT, offsetof(Vertex, position)},
                           {PGFX_FORMAT_RGB32_FLOAT, offsetof(Vertex, normal)}},
            .primitive = {.cull = PGFX_CULL_BACK},
            .colors = {{color_format}},
            .depth = depth_tested,
            .samples = samples,
            .label = "solids",
        });
    }

private:
    size_t draw(RenderPass& pass) const override {
        pass.set_pipeline(pipeline_);
        pass.set_vertex_buffer(0, mesh_.vertices);
        pass.set_index_buffer(mesh_.indices);
        for (const Solid& solid : solids_) {
            pass.set_push_constants(solid);
            pass.draw_indexed(mesh_.index_count);
        }
        return solids_.size();
    }

    Mesh mesh_;
    std::vector<Solid> solids_;
    RenderPipeline pipeline_;
};

} // namespace

std::unique_ptr<Workload> make_geometry(const Device& device, const Settings& settings) {
    const Solid whole = {.to_clip = {{0.98, 0, 0, 0}, {0, 0.98, 0, 0}, {0, 0.005, 0.2, 0}, {0, 0, 0.5, 1}},
                         .paint = {0.9, 0.7, 0.5, 1}};
    Mesh mesh = make_egg_box(device, settings.scaled_side(1000), settings.scaled_side(500));
    return std::make_unique<Solids>(device, settings.size, 1, std::move(mesh), std::vector{whole});
}

std::unique_ptr<Workload> make_draws(const Device& device, const Settings& settings) {
    // At the default size and scale, a cell is 9.6 by 10.8 pixels and a cube's edge is 6.
    return std::make_unique<Solids>(
        device, settings.size, 1, make_cube(device),
        arrange(settings.scaled_side(200), settings.scaled_side(100), {3 / 9.6, 3 / 10.8, 0.01}));
}

std::unique_ptr<Workload> make_multisample(const Device& device, const Settings& settings) {
    // Each ring reaches into its neighbours' cells, so edges cross and surfaces cut through each other.
    return std::make_unique<Solids>(device, settings.size, 4, make_ring(device),
                                    arrange(settings.scaled_side(25), settings.scaled_side(14), {0.9, 0.9, 0.1}));
}

} // namespace pgfx::tools::bench
