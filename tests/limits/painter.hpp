// One textured triangle, from GLSL to pixels: a little of everything that compiles, maps memory or prints a number.
#pragma once

#include <polygfx/glsl.hpp>
#include <polygfx/polygfx.hpp>

namespace pgfx::test {

inline ShaderModule compile(const Device& device, pgfx_stages stage, const char* source) {
    return device.create_shader_module(glsl::compile({.source = source, .stage = stage}).code);
}

// Gives "right", or the wrong pixel.
inline std::string paint(const Device& device) {
    const RenderPipeline pipeline =
        device.create_render_pipeline({.vertex = {compile(device, PGFX_STAGE_VERTEX, R"(#version 450
            void main() { gl_Position = vec4((gl_VertexIndex & 1) * 4.5 - 1.25, (gl_VertexIndex & 2) * 2.5 - 1.25, 0.5, 1); })")},
                                       .fragment = {compile(device, PGFX_STAGE_FRAGMENT, R"(#version 450
            layout(binding = 0) uniform sampler2D image;
            layout(location = 0) out vec4 result;
            void main() { result = texture(image, vec2(0.5)) * vec4(0.2, 0.4, 0.6, 1234.5); })")},
                                       .colors = {{PGFX_FORMAT_RGBA8_UNORM}}});
    const uint32_t white = 0xFFFFFFFF;
    const BindGroup group = device.create_bind_group(
        pipeline.layout(),
        {{.texture = device.create_texture({.width = 1, .data = &white}), .sampler = device.create_sampler()}});
    const Texture target = device.create_texture({.width = 256, .height = 256, .usage = PGFX_TEXTURE_ATTACHMENT});
    Frame frame = device.begin_frame();
    RenderPass pass = frame.begin_render_pass({.colors = {{target}}});
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, group);
    pass.draw(3);
    pass.end();
    frame.end();
    const uint32_t pixel = target.read<uint32_t>().at(1000);
    return pixel == 0xFF996633 ? "right" : std::to_string(pixel);
}

} // namespace pgfx::test
