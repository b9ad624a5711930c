#include "renderer/scene_renderer.hpp"

#include "renderer/materials.hpp"
#include "scene/bounds.hpp"
#include "scene/pose.hpp"
#include "support/angles.hpp"

#include <glm/matrix.hpp>

#include <algorithm>

namespace pgfx::tools {
namespace {

// These two are Light and View of surface.glsl.
struct LightUniforms {
    glm::vec4 position;
    glm::vec4 intensity;
    glm::vec4 cone;
};

struct ViewUniforms {
    glm::vec4 projection;
    glm::vec3 up;
    float perspective;
    float exposure;
    uint32_t light_count;
    alignas(16) std::array<LightUniforms, SceneRenderer::most_lights> lights;
};

Lighting choose_lighting(const Scene& scene, Lights choice) {
    const bool own = choice == Lights::scene || (choice == Lights::automatic && !scene.lights.empty());
    return {.dome = choice != Lights::scene, .studio_lamps = !own, .scene_lights = own};
}

// Exporters disagree about the units of light by factors of hundreds. This is what keeps the scene's lights together no
// brighter, at its centre, than would show a white surface as white.
double dimming_of(const Scene& scene) {
    const Bounds bounds = subject_bounds(scene);
    double lux = 0;
    for (const Light& light : scene.lights) {
        const double distance = glm::distance(glm::dvec3(scene.nodes[light.node].world[3]), bounds.center());
        const double spread = light.kind == Light::Kind::directional ? 1 : std::max(distance, bounds.radius() / 2);
        lux += std::max({light.intensity.r, light.intensity.g, light.intensity.b}) / (spread * spread);
    }
    return lux > std::numbers::pi ? std::numbers::pi / lux : 1;
}

// `unit` is the length, in the scene, of view space's unit.
LightUniforms uniforms_of(const Light& light, const glm::dmat4& to_view, double unit, double scale) {
    const double axis_length = glm::length(to_view[2]);
    const glm::dvec3 backward = axis_length > 0 ? glm::dvec3(to_view[2]) / axis_length : glm::dvec3(0, 0, 1);
    const glm::dvec3 intensity = light.intensity * scale / std::numbers::pi;
    if (light.kind == Light::Kind::directional) {
        return {{backward, 0}, {intensity, 0}, {0, 0, 0, 1}};
    }
    const double inverse_range = light.range > 0 ? unit / light.range : 0;
    LightUniforms uniforms = {to_view[3], {intensity / (unit * unit), inverse_range * inverse_range}, {0, 0, 0, 1}};
    if (light.kind == Light::Kind::spot) {
        const double edge = cosine(light.outer_angle);
        uniforms.cone = glm::dvec4(backward, -edge) / std::max(cosine(light.inner_angle) - edge, 1e-3);
    }
    return uniforms;
}

} // namespace

SceneRenderer::SceneRenderer(const Device& device, ScenePipelines& pipelines, const Scene& scene, const Look& look)
    : pipelines_(pipelines), look_(look), lighting_(choose_lighting(scene, look.lights)),
      light_scale_(lighting_.scene_lights && lighting_.dome ? dimming_of(scene) : 1), geometry_(device, scene),
      materials_(upload_materials(device, scene, pipelines.material_layout())),
      view_uniforms_(device.create_buffer({.size = sizeof(ViewUniforms),
                                           .usage = PGFX_BUFFER_UNIFORM,
                                           .memory = PGFX_MEMORY_DYNAMIC,
                                           .label = "view"})),
      view_group_(device.create_bind_group(pipelines.view_layout(), {{.buffer = view_uniforms_}}, "view")) {
    set_pose(scene);
}

void SceneRenderer::set_pose(const Scene& scene) {
    geometry_.update(scene);
    list_draws(scene);
    lights_.clear();
    for (size_t index = 0; index < std::min(scene.lights.size(), most_lights); ++index) {
        lights_.push_back({scene.lights[index], scene.nodes[scene.lights[index].node].world});
    }
}

void SceneRenderer::list_draws(const Scene& scene) {
    const auto key_of = [&](const Instance& instance) {
        const Primitive& primitive = scene.primitives[instance.primitive];
        return PipelineKey(primitive, scene.materials[primitive.material], mirrors(instance.transform), lighting_);
    };
    const auto has_data = [&](const Instance& instance) { return look_.data && !instance.scenery; };
    std::vector<PipelineKey> keys;
    for (const Instance& instance : scene.instances) {
        keys.push_back(key_of(instance));
        if (has_data(instance)) {
            keys.push_back(keys.back().for_data());
        }
    }
    pipelines_.prepare(keys);

    opaque_.clear();
    blended_.clear();
    triangle_count_ = 0;
    for (const Instance& instance : scene.instances) {
        const Primitive& primitive = scene.primitives[instance.primitive];
        const PipelineKey key = key_of(instance);
        const pgfx_render_pipeline data =
            has_data(instance) ? pipelines_.surface(key.for_data()) : pgfx_render_pipeline();
        std::vector<Draw>& draws = key.blends() ? blended_ : opaque_;
        draws.push_back(
            {pipelines_.surface(key), data, primitive.material, instance.primitive, instance.node, instance.transform});
        triangle_count_ += primitive.topology == PGFX_TOPOLOGY_TRIANGLES ? primitive.indices.size() / 3 : 0;
    }
}

void SceneRenderer::set_camera(const Camera& camera) {
    // Measuring from the eye, in units of the far plane, leaves floats nothing large or small to deal with.
    glm::dmat4 view = camera.view_matrix() / camera.far;
    view[3].w = 1;
    Camera scaled = camera;
    scaled.half_size /= camera.orthographic ? camera.far : 1;
    scaled.near /= camera.far;
    scaled.far = 1;
    const glm::dmat4 projection = scaled.projection_matrix();
    ViewUniforms uniforms = {.projection = {projection[0].x, projection[1].y, projection[2].z, projection[3].z},
                             .up = {camera.right.y, camera.up.y, camera.back.y},
                             .perspective = camera.orthographic ? 0.0F : 1.0F,
                             .exposure = static_cast<float>(look_.exposure)};
    for (const auto& [light, transform] : lights_) {
        uniforms.lights[uniforms.light_count++] = uniforms_of(light, view * transform, camera.far, light_scale_);
    }
    view_uniforms_.write(bytes_of(uniforms));

    for (std::vector<Draw>* draws : {&opaque_, &blended_}) {
        for (Draw& draw : *draws) {
            place(draw, view);
        }
        const double direction = draws == &opaque_ ? 1 : -1;
        std::ranges::stable_sort(*draws, {}, [direction](const Draw& draw) { return direction * draw.distance; });
    }
}

void SceneRenderer::place(Draw& draw, const glm::dmat4& view) const {
    const SceneGeometry::Part& part = geometry_[draw.primitive];
    glm::dmat4 to_view = view * draw.transform;
    draw.distance = -(to_view * glm::dvec4(part.center, 1)).z;
    to_view[3] = to_view * glm::dvec4(part.origin, 1);
    draw.placement = {glm::dmat3x4(glm::transpose(to_view)), glm::dmat3x4(glm::transpose(normal_transform(to_view)))};
    draw.placement.normal_to_view[0].w = mirrors(draw.transform) ? -1 : 1;
    draw.placement.normal_to_view[1].w = static_cast<float>(draw.node + 1);
}

void SceneRenderer::draw(RenderEncoder& encoder) const {
    encoder.set_bind_group(0, view_group_);
    record(encoder, opaque_, &Draw::color_pipeline);
    if (look_.backdrop) {
        encoder.set_pipeline(pipelines_.backdrop());
        encoder.draw(3);
    }
    record(encoder, blended_, &Draw::color_pipeline);
}

void SceneRenderer::draw_data(RenderEncoder& encoder) const {
    encoder.set_bind_group(0, view_group_);
    record(encoder, blended_, &Draw::data_pipeline); // First, so that a decal wins over the face that it lies on.
    record(encoder, opaque_, &Draw::data_pipeline);
}

// The frontend drops what is set twice over.
void SceneRenderer::record(RenderEncoder& encoder, const std::vector<Draw>& draws,
                           pgfx_render_pipeline Draw::* pipeline) const {
    for (const Draw& draw : draws) {
        if ((draw.*pipeline).id != 0) {
            encoder.set_pipeline(draw.*pipeline);
            encoder.set_bind_group(1, materials_[draw.material]);
            geometry_[draw.primitive].bind(encoder);
            encoder.set_push_constants(draw.placement);
            encoder.draw_indexed(geometry_[draw.primitive].index_count);
        }
    }
}

} // namespace pgfx::tools
