// Deferred shading with a shadow map, in three passes: depth as the sun sees it, the surfaces that the camera sees, and
// their lighting. Each pass reads what the earlier ones wrote, and nothing here has to say so.
#include "common/example.hpp"
#include "common/shapes.hpp"
#include "light.frag.h"
#include "object.vert.h"
#include "screen.vert.h"
#include "surface.frag.h"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

using namespace example;

namespace {

constexpr uint32_t ring_count = 12;
constexpr pgfx_format normal_format = PGFX_FORMAT_RGB10A2_UNORM;

struct Object {
    glm::vec3 center;
    glm::vec3 scale;
    glm::vec4 color; // Alpha is how much it glows.
};

// As in light.frag, where each vec3 takes the room of a vec4.
struct Lighting {
    glm::mat4 clip_to_world;
    glm::mat4 world_to_shadow;
    glm::vec4 eye;
    glm::vec4 to_sun;
    struct {
        glm::vec4 position;
        glm::vec4 color;
    } lamps[ring_count];
};

// A floor with a ball in the middle, inside a ring of pillars with a lamp in each gap.
struct Scene {
    explicit Scene(const pgfx::Device& device) : cube(create_cube(device)), sphere(create_sphere(device)) {
        std::vector<Object> boxes{{{0, -1, 0}, {20, 1, 20}, {0.35F, 0.35F, 0.38F, 0}}};
        std::vector<Object> balls{{{0, 1.2F, 0}, glm::vec3(1.2F), {0.85F, 0.85F, 0.85F, 0}}};
        for (uint32_t index = 0; index < ring_count; ++index) {
            const float angle = glm::radians(360.0F) * static_cast<float>(index) / ring_count;
            const float between = angle + glm::radians(180.0F) / ring_count;
            const float rise = 0.75F - 0.45F * std::sin(between);
            const glm::vec3 lamp(4 * std::cos(angle), 0.4F, 4 * std::sin(angle));
            const glm::vec3 hue = 0.5F + 0.5F * glm::cos(angle - glm::radians(glm::vec3(0, 120, 240)));
            boxes.push_back(
                {{4 * std::cos(between), rise, 4 * std::sin(between)}, {0.22F, rise, 0.22F}, {0.7F, 0.7F, 0.7F, 0}});
            balls.push_back({lamp, glm::vec3(0.12F), {hue * hue + 0.1F, 1}});
            lighting.lamps[index] = {{lamp, 1}, {hue * hue, 1}};
        }
        boxes.insert(boxes.end(), balls.begin(), balls.end());
        objects = device.create_buffer({.usage = PGFX_BUFFER_VERTEX, .label = "objects"}, boxes);
    }

    void draw(pgfx::RenderPass pass, const pgfx::RenderPipeline& pipeline, const glm::mat4& world_to_clip) const {
        constexpr uint32_t of_each_shape = 1 + ring_count;
        pass.set_pipeline(pipeline);
        pass.set_push_constants(world_to_clip);
        pass.set_vertex_buffer(1, objects);
        cube.draw(pass, of_each_shape);
        sphere.draw(pass, of_each_shape, of_each_shape);
        pass.end();
    }

    Mesh cube;
    Mesh sphere;
    pgfx::Buffer objects;
    Lighting lighting{};
};

struct Pipelines {
    explicit Pipelines(const pgfx::Device& device) {
        const auto object_shader = device.create_shader_module(object_vert);
        const auto surface_shader = device.create_shader_module(surface_frag);
        pgfx_render_pipeline_desc desc{
            .vertex = {object_shader},
            .vertex_buffers = {{.stride = sizeof(Vertex)}, {.step = PGFX_STEP_INSTANCE}},
            .attributes = {{PGFX_FORMAT_RGB32_FLOAT, offsetof(Vertex, position), 0},
                           {PGFX_FORMAT_RGB32_FLOAT, offsetof(Vertex, normal), 0},
                           {PGFX_FORMAT_RGB32_FLOAT, offsetof(Object, center), 1},
                           {PGFX_FORMAT_RGB32_FLOAT, offsetof(Object, scale), 1},
                           {PGFX_FORMAT_RGBA32_FLOAT, offsetof(Object, color), 1}},
            .primitive = {.cull = PGFX_CULL_BACK},
            .depth = {.format = depth_format, .bias_slope = 2},
        };
        shadow = device.create_render_pipeline(desc);

        desc.fragment = {surface_shader};
        desc.colors[0] = {color_format};
        desc.colors[1] = {normal_format};
        desc.depth.bias_slope = 0;
        surface = device.create_render_pipeline(desc);

        light = device.create_render_pipeline({.vertex = {device.create_shader_module(screen_vert)},
                                               .fragment = {device.create_shader_module(light_frag)},
                                               .colors = {{color_format}}});
    }

    pgfx::RenderPipeline shadow;
    pgfx::RenderPipeline surface;
    pgfx::RenderPipeline light;
};

// Deferred shading has no use for multisampling, so it is drawn twice as large, and the picture is mip level 1.
pgfx::Texture create_large_target(const pgfx::Device& device, pgfx_format format, uint32_t levels = 1) {
    return device.create_texture(
        {.width = 2 * width,
         .height = 2 * height,
         .levels = levels,
         .format = format,
         .usage = PGFX_TEXTURE_ATTACHMENT | (levels > 1 ? PGFX_TEXTURE_MIPMAPS : PGFX_TEXTURE_SAMPLED)});
}

pgfx::Texture draw(const pgfx::Device& device) {
    const glm::vec3 eye(0, 7.5F, 11);
    const glm::vec3 to_sun = glm::normalize(glm::vec3(-3, 2, 1));
    const glm::mat4 view = camera(eye, {0, 0.1F, 0.5F});
    const glm::mat4 sun_view =
        glm::orthoRH_ZO(-9.0F, 9.0F, 9.0F, -9.0F, -20.0F, 20.0F) * glm::lookAt(to_sun, {0, 0, 0}, {0, 1, 0});

    const Pipelines pipelines(device);
    Scene scene(device);
    scene.lighting.clip_to_world = glm::inverse(view);
    scene.lighting.world_to_shadow = sun_view;
    scene.lighting.eye = {eye, 1};
    scene.lighting.to_sun = {to_sun, 0};

    auto shadow_map = device.create_texture({.width = 2048,
                                             .height = 2048,
                                             .format = depth_format,
                                             .usage = PGFX_TEXTURE_ATTACHMENT | PGFX_TEXTURE_SAMPLED});
    auto colors = create_large_target(device, color_format);
    auto normals = create_large_target(device, normal_format);
    auto depths = create_large_target(device, depth_format);
    auto picture = create_large_target(device, color_format, 2);

    auto lighting = device.create_buffer({.usage = PGFX_BUFFER_UNIFORM}, pgfx::bytes_of(scene.lighting));
    auto nearest = device.create_sampler({PGFX_FILTER_NEAREST, PGFX_FILTER_NEAREST, PGFX_FILTER_NEAREST});
    auto comparing = device.create_sampler({.address_u = PGFX_ADDRESS_BORDER,
                                            .address_v = PGFX_ADDRESS_BORDER,
                                            .border = PGFX_BORDER_WHITE,
                                            .compare = PGFX_COMPARE_LESS});
    auto inputs = device.create_bind_group(pipelines.light.layout(),
                                           {
                                               {.binding = 0, .buffer = lighting},
                                               {.binding = 1, .texture = colors, .sampler = nearest},
                                               {.binding = 2, .texture = normals, .sampler = nearest},
                                               {.binding = 3, .texture = depths, .sampler = nearest},
                                               {.binding = 4, .texture = shadow_map, .sampler = comparing},
                                           });

    auto frame = device.begin_frame();
    scene.draw(frame.begin_render_pass({.depth = {shadow_map}}), pipelines.shadow, sun_view);
    scene.draw(frame.begin_render_pass({.colors = {{colors}, {normals}}, .depth = {depths}}), pipelines.surface, view);
    auto pass = frame.begin_render_pass({.colors = {{picture}}});
    pass.set_pipeline(pipelines.light);
    pass.set_bind_group(0, inputs);
    pass.draw(3);
    pass.end();
    picture.generate_mipmaps();
    frame.end();
    return picture;
}

} // namespace

int main(int argc, char** argv) {
    return run(argc > 1 ? argv[1] : "deferred.png", draw);
}
