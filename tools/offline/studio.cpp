#include "offline/studio.hpp"

#include "gltf/reader.hpp"
#include "offline/outputs.hpp"
#include "scene/pose.hpp"
#include "scene/showcase.hpp"
#include "support/devices.hpp"
#include "support/failure.hpp"
#include "support/process.hpp"
#include "support/statistics.hpp"

#include <algorithm>

namespace pgfx::tools {
namespace {

constexpr int most_attempts = 8;

std::string subject_of(const Job& job) {
    return job.model.empty() ? "the built-in scene" : job.model;
}

Json path_json(const std::string& path) {
    return path.empty() ? Json() : Json(path);
}

} // namespace

Scene load_scene(const RenderSettings& settings, const Job& job, const Warn& warn) {
    Scene scene = job.model.empty() ? make_showcase()
                                    : read_gltf(job.model, {.allow_outside_files = settings.allow_outside_files,
                                                            .warn = warn,
                                                            .animations = settings.time.has_value()});
    if (warn && scene.lights.size() > SceneRenderer::most_lights && settings.look.lights != Lights::studio) {
        warn(fmt::format("{}: is drawn with the first {} of its {} lights", job.model, SceneRenderer::most_lights,
                         scene.lights.size()));
    }
    concerning(subject_of(job), [&] {
        if (!settings.animation.empty()) {
            apply_pose(scene, &find_animation(scene, settings.animation), *settings.time);
        } else if (!scene.animations.empty()) {
            apply_pose(scene, scene.animations.data(), *settings.time);
        }
    });
    return scene;
}

Json::Members JobReport::members(const RenderSettings& settings, const Job& job) const {
    Json::Members list = {{"model", path_json(job.model)},
                          {"output", job.output},
                          {"backend", backend},
                          {"adapter", adapter},
                          {"degraded", degraded},
                          {"width", settings.size.width},
                          {"height", settings.size.height},
                          {"samples", settings.samples},
                          {"triangles", triangles},
                          {"draws", draws},
                          {"pipelines_compiled", pipelines_compiled},
                          {"frame_ms", frame_ms},
                          {"setup_ms", setup_ms},
                          {"draw_ms", draw_ms},
                          {"write_ms", write_ms},
                          {"peak_memory_mib", peak_memory_mib()},
                          {"camera", camera}};
    if (settings.numbered) {
        list.emplace_back("views", views);
    }
    if (!settings.ids.empty()) {
        list.emplace_back("ids", ids);
    }
    return list;
}

Studio::Equipment::Equipment(const Device& device, const RenderSettings& settings)
    : target(device, settings.size, scene_color_format, settings.samples), pipelines(device, settings.samples) {
    if (settings.look.data) {
        data_target.emplace(device, settings.size);
    }
}

Studio::Studio(const RenderSettings& settings)
    : settings_(settings), device_(open_device(settings.backend, {.required_features = PGFX_FEATURE_DRAW})) {}

JobReport Studio::render(const Job& job, Scene scene) {
    return concerning(subject_of(job), [&] {
        for (int attempt = 1;; ++attempt, scene = load_scene(settings_, job, {})) {
            try {
                return render_once(job, std::exchange(scene, {}));
            } catch (const Error& error) {
                if (error.code() != PGFX_ERROR_DEVICE_LOST) {
                    throw;
                }
                if (attempt == most_attempts || !has_recovered()) {
                    fail("the device was lost ({})", error.what());
                }
                print_warning(
                    fmt::format("the device was lost ({}); drawing again on {}", error.what(), device_.info().backend));
            }
        }
    });
}

// The move to the next backend happens at a call outside a frame.
bool Studio::has_recovered() const {
    try {
        device_.wait_frame(device_.begin_frame().end());
    } catch (const Error&) {
        return false;
    }
    return !is_lost();
}

JobReport Studio::render_once(const Job& job, Scene scene) {
    const double start = process_ms();
    if (!equipment_) {
        equipment_.emplace(device_, settings_);
    }
    const std::vector<Camera> cameras = choose_cameras(scene, settings_.camera, settings_.size.aspect());
    const size_t pipelines_before = equipment_->pipelines.surface_count();
    SceneRenderer renderer(device_, equipment_->pipelines, scene, settings_.look);
    JobReport report = {.triangles = renderer.triangle_count(),
                        .draws = renderer.draw_count(),
                        .pipelines_compiled = equipment_->pipelines.surface_count() - pipelines_before,
                        .camera = camera_json(cameras[0], settings_.size),
                        .ids = settings_.ids.empty() ? Json() : ids_json(scene)};
    scene = {};
    report.setup_ms = process_ms() - start;

    std::vector<double> times;
    for (uint32_t view = 0; view < cameras.size(); ++view) {
        renderer.set_camera(cameras[view]);
        for (uint32_t index = 0; index < settings_.repeat; ++index) {
            show_progress(fmt::format("Frame {} of {}", times.size() + 1, cameras.size() * settings_.repeat));
            report.draw_ms += times.emplace_back(draw_frame(renderer));
            report.first_frame_ms = times.size() == 1 ? process_ms() : report.first_frame_ms;
        }
        show_progress("");
        save_view(ViewFiles(settings_, job, view), cameras[view], report);
    }
    report.frame_ms = median(times);
    const pgfx_device_info info = device_.info();
    report.backend = info.backend;
    report.degraded = info.degraded != 0;
    report.adapter = info.adapter.name;
    return report;
}

double Studio::draw_frame(const SceneRenderer& renderer) const {
    const double start = process_ms();
    Frame frame = device_.begin_frame();
    RenderPass pass = equipment_->target.begin_pass(frame, settings_.background);
    renderer.draw(pass);
    pass.end();
    if (equipment_->data_target) {
        pass = equipment_->data_target->begin_pass(frame);
        renderer.draw_data(pass);
        pass.end();
    }
    device_.wait_frame(frame.end());
    return process_ms() - start;
}

void Studio::save_view(const ViewFiles& files, const Camera& camera, JobReport& report) const {
    const double start = process_ms();
    if (equipment_->data_target) {
        save_data(files, *equipment_->data_target, settings_.size, camera);
    }
    Image picture = equipment_->target.read();
    unpremultiply(picture);
    save_png(files.picture, picture);
    report.write_ms += process_ms() - start;
    report.views.push_back(Json::object({{"output", files.picture},
                                         {"depth", path_json(files.depth)},
                                         {"normals", path_json(files.normals)},
                                         {"ids", path_json(files.ids)},
                                         {"camera", camera_json(camera, settings_.size)}}));
}

} // namespace pgfx::tools
