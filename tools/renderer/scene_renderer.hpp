#pragma once

#include "renderer/geometry.hpp"
#include "renderer/pipelines.hpp"
#include "scene/camera.hpp"

#include <glm/mat3x4.hpp>

namespace pgfx::tools {

// One scene on one device, lit as in a studio. It keeps no reference to the scene.
class SceneRenderer {
public:
    SceneRenderer(const Device& device, ScenePipelines& pipelines, const Scene& scene, const Camera& camera);

    // Outside a pass.
    void set_camera(const Camera& camera);

    // Into a pass of scene_color_format and depth_format, with the pipelines' number of samples.
    void draw(RenderEncoder& encoder) const;

    // Of the scene alone, without the backdrop.
    uint64_t triangle_count() const { return triangle_count_; }
    size_t draw_count() const { return opaque_.size() + blended_.size(); }

private:
    // The push constants of surface.vert.
    struct Placement {
        glm::mat3x4 to_view;
        glm::mat3x4 normal_to_view;
    };

    struct Draw {
        pgfx_render_pipeline pipeline;
        uint32_t material;
        uint32_t primitive;
        glm::dmat4 transform;
        Placement placement = {};
        double distance = 0; // Of its centre, along the view axis.
    };

    void list_draws(ScenePipelines& pipelines, const Scene& scene);
    void place(Draw& draw, const glm::dmat4& view) const;
    void record(RenderEncoder& encoder, const std::vector<Draw>& draws) const;

    SceneGeometry geometry_;
    std::vector<BindGroup> materials_;
    Buffer view_uniforms_;
    BindGroup view_group_;
    pgfx_render_pipeline backdrop_ = {};
    std::vector<Draw> opaque_;  // Front to back.
    std::vector<Draw> blended_; // Back to front.
    uint64_t triangle_count_ = 0;
};

} // namespace pgfx::tools
