#include "commands/commands.hpp"
#include "gltf/reader.hpp"
#include "renderer/scene_renderer.hpp"
#include "renderer/target.hpp"
#include "scene/showcase.hpp"
#include "support/devices.hpp"
#include "support/failure.hpp"
#include "support/json.hpp"
#include "support/process.hpp"
#include "support/statistics.hpp"

#include <filesystem>
#include <future>

namespace pgfx::tools {
namespace {

struct Options {
    std::string model;
    std::string output;
    std::string backend;
    Size size = {1280, 720};
    uint32_t samples = 4;
    uint32_t repeat = 1;
    bool allow_outside_files = false;
    bool json = false;
};

struct Outcome {
    Image picture;
    uint64_t triangles = 0;
    size_t draws = 0;
    double first_frame_ms = 0;
    double frame_ms = 0;
};

Options parse_options(CommandLine& line) {
    Options options;
    line.text("MODEL", options.model, "A .gltf or .glb file (default: the built-in scene)");
    line.required_text("-o,--output", options.output, "The PNG file to write");
    line.size(options.size);
    line.samples(options.samples);
    line.backend(options.backend);
    line.count("--repeat", options.repeat, 1'000'000, "Draw the frame this many times, to time it");
    line.allow_outside_files(options.allow_outside_files);
    line.json(options.json);
    line.parse();
    if (std::error_code absent; std::filesystem::equivalent(options.model, options.output, absent)) {
        throw UsageError(fmt::format("the output would replace the model, {}", options.model));
    }
    return options;
}

Scene load_scene(const Options& options) {
    if (options.model.empty()) {
        return make_showcase();
    }
    return read_gltf(options.model, {.allow_outside_files = options.allow_outside_files,
                                     .warn = [](const std::string& text) { complain("warning: " + text); }});
}

Outcome render(const Device& device, Scene scene, const Options& options) {
    const Target target(device, options.size, scene_color_format, options.samples);
    ScenePipelines pipelines(device, options.samples);
    const SceneRenderer renderer(device, pipelines, scene, frame_scene(scene, options.size.aspect()));
    scene = {};

    Outcome outcome = {.triangles = renderer.triangle_count(), .draws = renderer.draw_count()};
    std::vector<double> times;
    for (uint32_t index = 0; index < options.repeat; ++index) {
        show_progress(fmt::format("Frame {} of {}", index + 1, options.repeat));
        const double start = process_ms();
        Frame frame = device.begin_frame();
        RenderPass pass = target.begin_pass(frame);
        renderer.draw(pass);
        pass.end();
        device.wait_frame(frame.end());
        times.push_back(process_ms() - start);
        outcome.first_frame_ms = index == 0 ? process_ms() : outcome.first_frame_ms;
    }
    show_progress("");
    outcome.frame_ms = median(times);
    outcome.picture = target.read();
    return outcome;
}

void report(const Outcome& outcome, const pgfx_device_info& device, const Options& options) {
    if (options.json) {
        Json::object({{"backend", device.backend},
                      {"adapter", device.adapter.name},
                      {"output", options.output},
                      {"width", options.size.width},
                      {"height", options.size.height},
                      {"samples", options.samples},
                      {"triangles", outcome.triangles},
                      {"draws", outcome.draws},
                      {"first_frame_ms", outcome.first_frame_ms},
                      {"frame_ms", outcome.frame_ms},
                      {"peak_memory_mib", peak_memory_mib()}})
            .print();
    } else {
        fmt::print("{}: {}x{}, {} triangles in {} draws, {:.1f} ms a frame on {} ({})\n", printable(options.output),
                   options.size.width, options.size.height, outcome.triangles, outcome.draws, outcome.frame_ms,
                   printable(device.backend), printable(device.adapter.name));
    }
}

} // namespace

void render_command(CommandLine& line) {
    const Options options = parse_options(line);
    // A driver takes about as long to load as a model does. If both fail, the model's fault is the one reported.
    std::future<Device> opening = std::async(std::launch::async, open_device, options.backend, PGFX_FEATURE_DRAW);
    Scene scene = load_scene(options);
    const Device device = opening.get();
    const Outcome outcome = concerning(options.model.empty() ? "the built-in scene" : options.model,
                                       [&] { return render(device, std::move(scene), options); });
    save_png(options.output, outcome.picture);
    if (options.output != "/dev/stdout") {
        report(outcome, device.info(), options);
    }
}

} // namespace pgfx::tools
