#include "bench/model.hpp"

#include "renderer/scene_renderer.hpp"

namespace pgfx::tools::bench {
namespace {

class Model final : public DrawingWorkload {
public:
    Model(const Device& device, const Scene& scene, Size size, uint32_t samples)
        : DrawingWorkload(device, size, samples, scene_color_format), pipelines_(device, samples),
          renderer_(device, pipelines_, scene, {}) {
        renderer_.set_camera(choose_cameras(scene, {}, size.aspect())[0]);
    }

private:
    size_t draw(RenderPass& pass) const override {
        renderer_.draw(pass);
        return renderer_.draw_count();
    }

    ScenePipelines pipelines_;
    SceneRenderer renderer_;
};

} // namespace

std::unique_ptr<Workload> make_model(const Device& device, const Scene& scene, Size size, uint32_t samples) {
    return std::make_unique<Model>(device, scene, size, samples);
}

} // namespace pgfx::tools::bench
