// An island: a flat grid of patches, which the tessellation stages cut up by distance and lift to a height map.
#include "common/example.hpp"
#include "land.frag.h"
#include "land.tesc.h"
#include "land.tese.h"
#include "land.vert.h"
#include "screen.vert.h"
#include "sky.frag.h"

#include <glm/gtc/noise.hpp>

using namespace example;

namespace {

// An odd number, which puts the summit in the middle of a patch.
constexpr uint32_t patches_a_side = 9;

struct Camera {
    glm::mat4 world_to_clip;
    glm::vec3 eye;
};

// A mountain in the middle and ridges around it, in the units of land.glsl.
float height_at(glm::vec2 place) {
    float ridges = 0;
    float weight = 1;
    for (int octave = 0; octave < 7; ++octave) {
        const auto scale = static_cast<float>(1 << octave);
        const float ridge = 1 - std::abs(glm::simplex(place * 0.085F * scale + 3.0F * scale));
        ridges += weight * ridge * ridge / scale;
        weight = std::min(0.25F + weight * ridge * ridge, 1.0F);
    }
    const float distance = glm::length(place);
    const float roughness = glm::smoothstep(0.0F, 1.5F, distance) - glm::smoothstep(6.0F, 19.0F, distance);
    return 5.5F * std::exp(-distance / 2.4F) + 1.5F * ridges * roughness - 1.1F;
}

pgfx::Texture create_heights(const pgfx::Device& device) {
    constexpr uint32_t side = 1024;
    std::vector<uint16_t> texels;
    for (uint32_t y = 0; y < side; ++y) {
        for (uint32_t x = 0; x < side; ++x) {
            const glm::vec2 place = ((glm::vec2(x, y) + 0.5F) / float{side} - 0.5F) * 40.0F;
            texels.push_back(static_cast<uint16_t>((height_at(place) + 2) / 10 * UINT16_MAX));
        }
    }
    return device.create_texture({.width = side, .height = side, .format = PGFX_FORMAT_R16_UNORM}, texels);
}

pgfx::Texture draw(const pgfx::Device& device) {
    const pgfx_constant grid{.id = 0, .value = {patches_a_side}};
    auto land = device.create_render_pipeline({
        .vertex = {.module = device.create_shader_module(land_vert), .constants = &grid, .constant_count = 1},
        .tess_control = {device.create_shader_module(land_tesc)},
        .tess_evaluation = {device.create_shader_module(land_tese)},
        .fragment = {device.create_shader_module(land_frag)},
        .primitive = {.patch_control_points = 4},
        .colors = {{color_format}},
        .depth = {depth_format},
        .samples = 4,
    });
    auto sky = device.create_render_pipeline({
        .vertex = {device.create_shader_module(screen_vert)},
        .fragment = {device.create_shader_module(sky_frag)},
        .colors = {{color_format}},
        .depth = {.format = depth_format, .read_only = true},
        .samples = 4,
    });
    auto clamping = device.create_sampler({.address_u = PGFX_ADDRESS_CLAMP, .address_v = PGFX_ADDRESS_CLAMP});
    auto heights = device.create_bind_group(land.layout(), {{.texture = create_heights(device), .sampler = clamping}});

    auto samples = create_target(device, color_format, 4);
    auto depth = create_target(device, depth_format, 4);
    auto picture = create_target(device, color_format);
    const glm::vec3 eye(0, 4.5F, 19.5F);

    auto frame = device.begin_frame();
    auto pass =
        frame.begin_render_pass({.colors = {{.texture = samples, .store = PGFX_STORE_DISCARD, .resolve = picture}},
                                 .depth = {.texture = depth, .store = PGFX_STORE_DISCARD}});
    pass.set_pipeline(sky);
    pass.draw(3);
    pass.set_pipeline(land);
    pass.set_bind_group(0, heights);
    pass.set_push_constants(Camera{camera(eye, {0, 0.8F, 0}), eye});
    pass.draw(4, patches_a_side * patches_a_side);
    pass.end();
    frame.end();
    return picture;
}

} // namespace

int main(int argc, char** argv) {
    return run(argc > 1 ? argv[1] : "terrain.png", draw);
}
