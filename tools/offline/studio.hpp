#pragma once

#include "offline/job.hpp"
#include "renderer/target.hpp"
#include "support/json.hpp"

#include <functional>

namespace pgfx::tools {

using Warn = std::function<void(const std::string&)>;

// The job's model, posed as the settings say.
Scene load_scene(const RenderSettings& settings, const Job& job, const Warn& warn);

struct JobReport {
    std::string backend;
    std::string adapter;
    bool degraded = false;
    uint64_t triangles = 0;
    size_t draws = 0;
    size_t pipelines_compiled = 0;
    double first_frame_ms = 0; // From the start of the process.
    double frame_ms = 0;       // The median.
    double setup_ms = 0;       // Framing, uploading and compiling.
    double draw_ms = 0;
    double write_ms = 0;     // Reading back, encoding and writing.
    std::vector<Json> views; // Each with its files and its camera.
    Json camera;             // The first view's.
    Json ids;

    Json::Members members(const RenderSettings& settings, const Job& job) const;
};

// A device with its targets and pipelines, which serve one model after another.
class Studio {
public:
    explicit Studio(const RenderSettings& settings);

    // Writes the job's files. If the device is lost and its list has another backend, the job starts again on that.
    JobReport render(const Job& job, Scene scene);

    bool is_lost() const { return device_.info().lost != 0; }

private:
    struct Equipment {
        Equipment(const Device& device, const RenderSettings& settings);

        Target target;
        std::optional<DataTarget> data_target;
        ScenePipelines pipelines;
    };

    JobReport render_once(const Job& job, Scene scene);
    double draw_frame(const SceneRenderer& renderer) const;
    void save_view(const ViewFiles& files, const Camera& camera, JobReport& report) const;
    bool has_recovered() const;

    const RenderSettings& settings_;
    Device device_;
    std::optional<Equipment> equipment_; // Made within the first job, where a loss can be recovered from.
};

} // namespace pgfx::tools
