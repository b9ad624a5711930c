#include "canvas.hpp"

#include <polygfx/glsl.hpp>

Canvas::Canvas(const pgfx_device_desc& desc, uint32_t width, uint32_t height, uint32_t samples)
    : width(width), height(height), samples(samples), device(pgfx::Device::open(desc)) {
    pgfx_texture_desc target{
        .width = width, .height = height, .format = PGFX_FORMAT_R32_FLOAT, .usage = PGFX_TEXTURE_ATTACHMENT};
    picture = device.create_texture(target);
    if (samples > 1) {
        target.samples = samples;
        multisampled = device.create_texture(target);
    }
}

pgfx::ShaderModule Canvas::shader(pgfx_stages stage, const std::string& body) const {
    const std::string source = "#version 450\n" + body;
    return device.create_shader_module(pgfx::glsl::compile({.source = source.c_str(), .stage = stage}).code);
}

pgfx::RenderPipeline Canvas::pipeline(bool adds, const std::string& statements) const {
    const auto vertex = shader(PGFX_STAGE_VERTEX, R"(
        layout(location = 0) in vec4 position;
        layout(location = 1) in float given;
        layout(location = 0) flat out float value;
        void main() { gl_Position = position; value = given; })");
    const auto fragment = shader(PGFX_STAGE_FRAGMENT, R"(
        layout(push_constant) uniform Push { float pushed; };
        layout(location = 0) flat in float value;
        layout(location = 0) out float result;
        void main() {)" + statements + "}");
    return device.create_render_pipeline(
        {.vertex = {vertex},
         .fragment = {fragment},
         .attributes = {{PGFX_FORMAT_RGBA32_FLOAT}, {PGFX_FORMAT_R32_FLOAT, offsetof(Corner, value)}},
         .colors = {{.format = PGFX_FORMAT_R32_FLOAT,
                     .blend = adds,
                     .color = {.destination = adds ? PGFX_FACTOR_ONE : PGFX_FACTOR_DEFAULT}}},
         .samples = samples});
}

void Canvas::run_pass(const std::function<void(pgfx::RenderPass&)>& record) const {
    pgfx_color_attachment color{.texture = picture};
    if (samples > 1) {
        color = {.texture = multisampled, .store = PGFX_STORE_DISCARD, .resolve = picture};
    }
    auto frame = device.begin_frame();
    auto pass = frame.begin_render_pass({.colors = {color}});
    record(pass);
    pass.end();
    device.wait_frame(frame.end());
}

std::vector<float> Canvas::draw(pgfx_render_pipeline pipeline, const std::vector<Corner>& corners,
                                uint32_t instances) const {
    const auto buffer = device.create_buffer({.usage = PGFX_BUFFER_VERTEX}, corners);
    run_pass([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(0, buffer);
        pass.draw(static_cast<uint32_t>(corners.size()), instances);
    });
    return picture.read<float>();
}

uint64_t Canvas::counter(const std::string& name) const {
    for (const pgfx::Counter& counter : device.counters()) {
        if (counter.name == name) {
            return counter.value;
        }
    }
    throw std::runtime_error("no counter is named " + name);
}
