#include "renderer/scene_renderer.hpp"

#include "renderer/materials.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>

namespace pgfx::tools {
namespace {

// The block View of surface.glsl.
struct ViewUniforms {
    glm::vec4 projection;
    glm::vec4 up;
};

bool mirrors(const glm::dmat4& transform) {
    return glm::determinant(glm::dmat3(transform)) < 0;
}

// The inverse transpose, up to a positive factor. Cofactors need no division, so a flattened node is still lit.
glm::dmat3 normal_transform(const glm::dmat4& transform) {
    const glm::dmat3 axes(transform);
    const glm::dmat3 cofactors = {glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]),
                                  glm::cross(axes[0], axes[1])};
    const double size = glm::length(cofactors[0]) + glm::length(cofactors[1]) + glm::length(cofactors[2]);
    return size > 0 ? cofactors / (mirrors(transform) ? -size : size) : cofactors;
}

} // namespace

SceneRenderer::SceneRenderer(const Device& device, ScenePipelines& pipelines, const Scene& scene, const Camera& camera)
    : geometry_(device, scene), materials_(upload_materials(device, scene, pipelines.material_layout())),
      view_uniforms_(device.create_buffer({.size = sizeof(ViewUniforms),
                                           .usage = PGFX_BUFFER_UNIFORM,
                                           .memory = PGFX_MEMORY_DYNAMIC,
                                           .label = "view"})),
      view_group_(device.create_bind_group(pipelines.view_layout(), {{.buffer = view_uniforms_}}, "view")) {
    list_draws(pipelines, scene);
    set_camera(camera);
}

void SceneRenderer::list_draws(ScenePipelines& pipelines, const Scene& scene) {
    std::vector<PipelineKey> keys;
    for (const Instance& instance : scene.instances) {
        const Primitive& primitive = scene.primitives[instance.primitive];
        keys.emplace_back(primitive, scene.materials[primitive.material], mirrors(instance.transform));
        triangle_count_ += primitive.topology == PGFX_TOPOLOGY_TRIANGLES ? primitive.indices.size() / 3 : 0;
    }
    pipelines.prepare(keys);
    backdrop_ = pipelines.backdrop();
    for (size_t index = 0; index < keys.size(); ++index) {
        const Instance& instance = scene.instances[index];
        std::vector<Draw>& draws = keys[index].blends() ? blended_ : opaque_;
        draws.push_back({pipelines.surface(keys[index]), scene.primitives[instance.primitive].material,
                         instance.primitive, instance.transform});
    }
}

void SceneRenderer::set_camera(const Camera& camera) {
    // Measuring from the eye, in units of the far plane, leaves floats nothing large or small to deal with.
    const glm::dmat3 rotation = glm::transpose(glm::dmat3(camera.right, camera.up, camera.back)) / camera.far;
    glm::dmat4 view(rotation);
    view[3] = {rotation * -camera.eye, 1};
    const double near = camera.near / camera.far;
    view_uniforms_.write(bytes_of(ViewUniforms{
        .projection = {1 / camera.slopes.x, -1 / camera.slopes.y, -1 / (1 - near), -near / (1 - near)},
        .up = {camera.right.y, camera.up.y, camera.back.y, 0},
    }));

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
}

void SceneRenderer::draw(RenderEncoder& encoder) const {
    encoder.set_bind_group(0, view_group_);
    record(encoder, opaque_);
    encoder.set_pipeline(backdrop_);
    encoder.draw(3);
    record(encoder, blended_);
}

void SceneRenderer::record(RenderEncoder& encoder, const std::vector<Draw>& draws) const {
    const Draw* previous = nullptr;
    for (const Draw& draw : draws) {
        if (previous == nullptr || draw.pipeline.id != previous->pipeline.id) {
            encoder.set_pipeline(draw.pipeline);
        }
        if (previous == nullptr || draw.material != previous->material) {
            encoder.set_bind_group(1, materials_[draw.material]);
        }
        if (previous == nullptr || draw.primitive != previous->primitive) {
            geometry_[draw.primitive].bind(encoder);
        }
        encoder.set_push_constants(draw.placement);
        encoder.draw_indexed(geometry_[draw.primitive].index_count);
        previous = &draw;
    }
}

} // namespace pgfx::tools
