// A galaxy: a compute shader moves the stars in a buffer, which is then drawn as instances with additive blending.
#include "common/example.hpp"
#include "expose.frag.h"
#include "orbit.comp.h"
#include "screen.vert.h"
#include "star.frag.h"
#include "star.vert.h"

#include <glm/glm.hpp>

#include <random>

using namespace example;

namespace {

constexpr uint32_t star_count = 1 << 18;
constexpr uint32_t workgroup_size = 64;
constexpr uint32_t step_count = 200;
constexpr float step_duration = 0.015F;
constexpr pgfx_format light_format = PGFX_FORMAT_RGBA16_FLOAT;

struct Star {
    glm::vec2 position;
    glm::vec2 velocity;
};

// Stars on nearly circular orbits. Most start in a bar along the x axis.
pgfx::Buffer create_stars(const pgfx::Device& device) {
    std::mt19937 random(7);
    std::normal_distribution<float> normal;
    std::vector<Star> stars(star_count);
    for (uint32_t index = 0; index < star_count; ++index) {
        const float radius = 0.001F + std::abs(0.6F * normal(random));
        const float spread = index % 3 == 0 ? 2.0F : 0.3F;
        const float angle = glm::radians(index % 2 == 0 ? 0.0F : 180.0F) + spread * normal(random);
        const glm::vec2 outward(std::cos(angle), std::sin(angle));
        stars[index] = {radius * outward, glm::vec2(-outward.y, outward.x) + 0.05F * normal(random) * outward};
    }
    return device.create_buffer({.usage = PGFX_BUFFER_STORAGE | PGFX_BUFFER_VERTEX, .label = "stars"}, stars);
}

pgfx::Texture draw(const pgfx::Device& device) {
    auto orbit = device.create_compute_pipeline({.compute = {device.create_shader_module(orbit_comp)}});
    auto shine = device.create_render_pipeline({
        .vertex = {device.create_shader_module(star_vert)},
        .fragment = {device.create_shader_module(star_frag)},
        .vertex_buffers = {{.stride = sizeof(Star), .step = PGFX_STEP_INSTANCE}},
        .attributes = {{PGFX_FORMAT_RG32_FLOAT, offsetof(Star, position)}},
        .primitive = {.topology = PGFX_TOPOLOGY_TRIANGLE_STRIP},
        .colors = {{.format = light_format, .blend = true, .color = {.destination = PGFX_FACTOR_ONE}}},
    });
    auto expose = device.create_render_pipeline({.vertex = {device.create_shader_module(screen_vert)},
                                                 .fragment = {device.create_shader_module(expose_frag)},
                                                 .colors = {{color_format}}});
    auto stars = create_stars(device);
    auto light = create_target(device, light_format);
    auto picture = create_target(device, color_format);
    auto stars_group = device.create_bind_group(orbit.layout(), {{.buffer = stars}});
    auto light_group =
        device.create_bind_group(expose.layout(), {{.texture = light, .sampler = device.create_sampler()}});

    auto frame = device.begin_frame();
    auto steps = frame.begin_compute_pass();
    steps.set_pipeline(orbit);
    steps.set_bind_group(0, stars_group);
    steps.set_push_constants(step_duration);
    for (uint32_t step = 0; step < step_count; ++step) {
        steps.dispatch(star_count / workgroup_size); // Each sees what the one before wrote.
    }
    steps.end();

    auto pass = frame.begin_render_pass({.colors = {{light}}});
    pass.set_pipeline(shine);
    pass.set_push_constants(camera({0, 2.3F, 2.6F}, {0, -0.15F, 0}));
    pass.set_vertex_buffer(0, stars);
    pass.draw(4, star_count);
    pass.end();

    pass = frame.begin_render_pass({.colors = {{picture}}});
    pass.set_pipeline(expose);
    pass.set_bind_group(0, light_group);
    pass.draw(3);
    pass.end();
    frame.end();
    return picture;
}

} // namespace

int main(int argc, char** argv) {
    return run(argc > 1 ? argv[1] : "particles.png", draw);
}
