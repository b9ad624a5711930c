// A program on the C++ header. It squares four numbers in a compute shader, and prints them.
#include <polygfx/glsl.hpp>
#include <polygfx/polygfx.hpp>

#include <cstdio>

int main() {
    const char* source = R"(#version 450
        layout(binding = 0) buffer Numbers { uint numbers[]; };
        void main() { numbers[gl_WorkGroupID.x] *= numbers[gl_WorkGroupID.x]; })";
    const auto device = pgfx::Device::open();
    const auto shader = pgfx::glsl::compile({.source = source, .stage = PGFX_STAGE_COMPUTE});
    const auto pipeline = device.create_compute_pipeline({.compute = {device.create_shader_module(shader.code)}});
    const auto buffer = device.create_buffer({.usage = PGFX_BUFFER_STORAGE}, std::vector<uint32_t>{0, 1, 2, 3});
    const auto group = device.create_bind_group(pipeline.layout(0), {{.buffer = buffer}});

    auto frame = device.begin_frame();
    auto pass = frame.begin_compute_pass();
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, group);
    pass.dispatch(4);
    pass.end();
    frame.end();

    const std::vector<uint32_t> squares = buffer.read<uint32_t>();
    std::printf("%u %u %u %u\n", squares[0], squares[1], squares[2], squares[3]);
}
