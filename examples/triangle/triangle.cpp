// A triangle, in C++. The descriptors are those of the C API; the objects own their handles, and errors are exceptions.
#include <polygfx/polygfx.hpp>

#include "common/picture.h"
#include "triangle.frag.h"
#include "triangle.vert.h"

#include <cstdio>

int main(int argc, char** argv) try {
    auto device = pgfx::Device::open();
    auto target = device.create_texture(
        {.width = 512, .height = 512, .format = PGFX_FORMAT_RGBA8_SRGB, .usage = PGFX_TEXTURE_ATTACHMENT});
    auto pipeline = device.create_render_pipeline({.vertex = {device.create_shader_module(triangle_vert)},
                                                   .fragment = {device.create_shader_module(triangle_frag)},
                                                   .colors = {{.format = PGFX_FORMAT_RGBA8_SRGB}}});

    auto frame = device.begin_frame();
    auto pass = frame.begin_render_pass({.colors = {{.texture = target, .clear = {0.01F, 0.01F, 0.02F, 1}}}});
    pass.set_pipeline(pipeline);
    pass.draw(3);
    pass.end();
    frame.end();

    return save_png(device, target, argc > 1 ? argv[1] : "triangle.png");
} catch (const pgfx::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
