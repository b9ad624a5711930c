// A lit, textured, spinning cube on the immediate layer. It saves the last of 40 frames.
#include <polygfx/immediate.hpp>

#include "common/picture.h"

#include <glm/ext/matrix_transform.hpp>

using namespace pgfx::immediate;

const char* const vertex_shader = R"(#version 330
    in vec3 position; in vec3 normal; in vec2 corner; out vec3 facing; out vec2 uv;
    uniform mat4 model, view, projection; uniform mat3 normalMatrix;
    void main() { gl_Position = projection * view * model * vec4(position, 1);
                  facing = normalMatrix * normal; uv = corner; })";
const char* const fragment_shader = R"(#version 330
    in vec3 facing; in vec2 uv; out vec4 color; uniform sampler2D checks; uniform vec3 to_sun;
    void main() { color = vec4(texture(checks, uv).rgb * (0.4 + 0.7 * max(dot(facing, to_sun), 0)), 1); })";

int main(int argc, char** argv) {
    const auto device = pgfx::Device::open();
    MeshBuilder builder;
    for (const glm::vec3 out : {glm::vec3(1, 0, 0), {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}) {
        const glm::vec3 across(out.z, out.x, out.y), up = glm::cross(out, across);
        const auto corner = [&](float u, float v) { return builder.vertex(out + u * across + v * up, out, {u, v}); };
        builder.quad(corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1));
    }
    const Mesh cube = builder.finish(device);
    const uint32_t checks[] = {0xFF2878F0, 0xFFE6F0FA, 0xFFE6F0FA, 0xFF2878F0};

    Context context(device);
    const Target target = context.create_target({960, 540});
    context.use(context.create_program(vertex_shader, fragment_shader));
    context.bind_texture(
        0, Texture(device, {.width = 2, .height = 2, .sampler = {.mag_filter = PGFX_FILTER_NEAREST}}, checks));
    context.set_uniform("to_sun", glm::normalize(glm::vec3(-1, 3, 2)));
    context.camera({.eye = {0, 3, 6}, .fov_degrees = 35});
    for (int degrees = 1; degrees <= 40; ++degrees) {
        context.begin(target);
        context.clear({0.1F, 0.1F, 0.15F, 1});
        context.model(glm::rotate(glm::mat4(1), glm::radians(static_cast<float>(degrees)), {0, 1, 0}));
        context.draw(cube);
        context.end(); // With a window, context.present(target, surface) follows.
    }
    return write_png(target.read().data(), 960, 540, argc > 1 ? argv[1] : "spinning-cube.png");
}
