// A textured cube, with depth, mipmaps and 4 samples.
#include "common/example.hpp"
#include "common/shapes.hpp"
#include "cube.frag.h"
#include "cube.vert.h"

#include <glm/glm.hpp>

using namespace example;

namespace {

// Four by four rounded tiles, which grow redder to the right and greener downwards.
pgfx::Texture create_tiles(const pgfx::Device& device) {
    constexpr int side = 512;
    constexpr int tile_side = side / 4;
    std::vector<glm::u8vec4> texels;
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const glm::vec3 tile(45 + 70 * (x / tile_side), 80 + 45 * (y / tile_side), 240 - 55 * (x / tile_side));
            const glm::vec2 from_middle = glm::abs(glm::vec2(x % tile_side, y % tile_side) - (tile_side - 1) / 2.0F);
            const float grout = glm::smoothstep(17.0F, 19.0F, glm::length(glm::max(from_middle - 40.0F, 0.0F)));
            texels.emplace_back(glm::mix(tile, glm::vec3(250, 246, 238), grout), 255);
        }
    }
    auto texture = device.create_texture({.width = side,
                                          .height = side,
                                          .levels = PGFX_ALL_LEVELS,
                                          .format = PGFX_FORMAT_RGBA8_SRGB,
                                          .usage = PGFX_TEXTURE_SAMPLED | PGFX_TEXTURE_MIPMAPS,
                                          .label = "tiles"},
                                         texels);
    texture.generate_mipmaps();
    return texture;
}

pgfx::Texture draw(const pgfx::Device& device) {
    auto pipeline = device.create_render_pipeline({
        .vertex = {device.create_shader_module(cube_vert)},
        .fragment = {device.create_shader_module(cube_frag)},
        .attributes = {{PGFX_FORMAT_RGB32_FLOAT, offsetof(Vertex, position)},
                       {PGFX_FORMAT_RGB32_FLOAT, offsetof(Vertex, normal)},
                       {PGFX_FORMAT_RG32_FLOAT, offsetof(Vertex, uv)}},
        .primitive = {.cull = PGFX_CULL_BACK},
        .colors = {{.format = color_format}},
        .depth = {.format = depth_format},
        .samples = 4,
    });
    // The layout is derived from the shaders. The group keeps the texture and the sampler alive.
    auto material = device.create_bind_group(
        pipeline.layout(), {{.binding = 0, .texture = create_tiles(device), .sampler = device.create_sampler()}});
    const Mesh cube = create_cube(device);

    auto samples = create_target(device, color_format, 4);
    auto depth = create_target(device, depth_format, 4);
    auto picture = create_target(device, color_format);

    auto frame = device.begin_frame();
    auto pass = frame.begin_render_pass({
        .colors =
            {{.texture = samples, .store = PGFX_STORE_DISCARD, .clear = {0.01F, 0.01F, 0.02F, 1}, .resolve = picture}},
        .depth = {.texture = depth, .store = PGFX_STORE_DISCARD},
    });
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, material);
    pass.set_push_constants(camera({3.2F, 2.9F, 4.8F}, {0, -0.15F, 0}));
    cube.draw(pass);
    pass.end();
    frame.end();
    return picture;
}

} // namespace

int main(int argc, char** argv) {
    return run(argc > 1 ? argv[1] : "cube.png", draw);
}
