#pragma once

#include "renderer/geometry.hpp"
#include "renderer/pipelines.hpp"
#include "scene/camera.hpp"

#include <glm/mat3x4.hpp>

namespace pgfx::tools {

enum class Lights {
    automatic, // The studio's dome; and the scene's lights, dimmed if they would dazzle, or else the studio's lamps.
    studio,
    scene, // Its own alone, as they are.
};

struct Look {
    Lights lights = Lights::automatic;
    double exposure = 1;
    bool backdrop = true; // Without it, the pass's clear colour shows.
    bool data = false;    // draw_data will be called.
};

// One scene on one device. It keeps no reference to the scene.
class SceneRenderer {
public:
    static constexpr size_t most_lights = 32;

    SceneRenderer(const Device& device, ScenePipelines& pipelines, const Scene& scene, const Look& look);

    // These two go outside a pass. The scene is the first one, in any pose; a camera must be set after each.
    void set_pose(const Scene& scene);
    void set_camera(const Camera& camera);

    // Into a pass of the pipelines' colour format and samples, and of depth_format.
    void draw(RenderEncoder& encoder) const;

    // Into the pass of a DataTarget. An id is one more than the instance's node.
    void draw_data(RenderEncoder& encoder) const;

    // Of the scene alone, without the backdrop.
    uint64_t triangle_count() const { return triangle_count_; }
    size_t draw_count() const { return opaque_.size() + blended_.size(); }

private:
    // The push constants of surface.glsl.
    struct Placement {
        glm::mat3x4 to_view;
        glm::mat3x4 normal_to_view;
    };

    struct Draw {
        pgfx_render_pipeline color_pipeline;
        pgfx_render_pipeline data_pipeline; // Zero if it has no data to draw.
        uint32_t material;
        uint32_t primitive;
        uint32_t node;
        glm::dmat4 transform;
        Placement placement = {};
        double distance = 0; // Of its centre, along the view axis.
    };

    struct PlacedLight {
        Light light;
        glm::dmat4 transform;
    };

    void list_draws(const Scene& scene);
    void place(Draw& draw, const glm::dmat4& view) const;
    void record(RenderEncoder& encoder, const std::vector<Draw>& draws, pgfx_render_pipeline Draw::* pipeline) const;

    ScenePipelines& pipelines_;
    Look look_;
    Lighting lighting_;
    double light_scale_ = 1;
    SceneGeometry geometry_;
    std::vector<BindGroup> materials_;
    Buffer view_uniforms_;
    BindGroup view_group_;
    std::vector<PlacedLight> lights_;
    std::vector<Draw> opaque_;  // Front to back.
    std::vector<Draw> blended_; // Back to front.
    uint64_t triangle_count_ = 0;
};

} // namespace pgfx::tools
