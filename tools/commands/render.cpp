#include "commands/commands.hpp"
#include "offline/batch.hpp"
#include "offline/studio.hpp"
#include "support/failure.hpp"
#include "support/process.hpp"

#include <charconv>
#include <cmath>
#include <filesystem>
#include <future>
#include <set>

namespace pgfx::tools {
namespace {

struct Options {
    Job job;
    RenderSettings settings;
    BatchSettings batch;
    bool json = false;

    // These become settings once they have been checked.
    std::string background = "studio";
    std::string lights = "auto";
    std::vector<double> eye;
    std::vector<double> target;
    std::vector<double> up;
    std::vector<double> angles;
    double stops = 0;
    double time = 0;
};

using OptionPair = std::pair<const char*, const char*>;

constexpr std::array<OptionPair, 5> needs = {{{"--target", "--eye"},
                                              {"--up", "--eye"},
                                              {"--jobs", "--list"},
                                              {"--timeout", "--list"},
                                              {"--skip-existing", "--list"}}};

constexpr std::array<OptionPair, 8> clashes = {{{"--list", "MODEL"},
                                                {"--list", "--output"},
                                                {"--eye", "--angles"},
                                                {"--camera", "--eye"},
                                                {"--camera", "--angles"},
                                                {"--camera", "--fov"},
                                                {"--camera", "--orthographic"},
                                                {"--camera", "--orbit"}}};

void declare_options(CommandLine& line, Options& options) {
    RenderSettings& settings = options.settings;
    line.text("MODEL", options.job.model, "A .gltf or .glb file (default: the built-in scene)");
    line.text("-o,--output", options.job.output, "The PNG file to write");
    line.text("--depth", settings.depth, "Also write depths, to a .npy file; {} stands for the output without .png");
    line.text("--normals", settings.normals, "Also write normals, to a .npy or .png file");
    line.text("--ids", settings.ids, "Also write the ids of nodes, to a .npy or .png file");
    line.size(settings.size);
    line.samples(settings.samples);
    line.text("--background", options.background, "studio (the default), transparent, white, black or RRGGBB");
    line.text("--lights", options.lights, "auto (the default), studio, or model for the model's own alone");
    line.number("--exposure", options.stops, -40, 40, "Brighten by this many stops");

    line.text("--camera", settings.camera.model_camera, "One of the model's cameras, by name or number");
    line.numbers("--angles", options.angles, "AZIMUTH,ELEVATION", "Frame the model from this direction, in degrees");
    line.numbers("--eye", options.eye, "X,Y,Z", "Put the camera here");
    line.numbers("--target", options.target, "X,Y,Z", "Look at this point (default: the model's centre)");
    line.numbers("--up", options.up, "X,Y,Z", "The direction that is up (default: 0,1,0)");
    line.number("--fov", settings.camera.field_of_view, 0.01, 179, "The vertical field of view, in degrees");
    line.flag("--orthographic", settings.camera.orthographic, "Project without perspective");
    line.count("--orbit", settings.camera.views, 100'000, "Render this many views round the model, to numbered files");
    line.number("--time", options.time, -1e9, 1e9, "Pose the model at this second of its animation");
    line.text("--animation", settings.animation, "That animation, by name or number (default: the first)");

    line.text("--list", options.batch.list, "Render a batch: a file, or -, with a model and an output on each line");
    line.count("--jobs", options.batch.jobs, 1024, "Worker processes for the batch");
    line.number("--timeout", options.batch.timeout_seconds, 0.001, 1e6, "Seconds that one model of the batch may take");
    line.flag("--skip-existing", options.batch.skip_existing, "Pass over the models whose files are all there");

    line.backend(settings.backend);
    line.count("--repeat", settings.repeat, 1'000'000, "Draw each frame this many times, to time it");
    line.allow_outside_files(settings.allow_outside_files);
    line.json(options.json);
}

void require(bool condition, const std::string& otherwise) {
    if (!condition) {
        throw UsageError(otherwise);
    }
}

pgfx_clear_color parse_background(const std::string& text) {
    if (text == "transparent") {
        return {{0, 0, 0, 0}};
    }
    std::string_view digits = text == "white"                       ? "FFFFFF"
                              : text == "black" || text == "studio" ? "000000"
                                                                    : text.c_str();
    digits.remove_prefix(digits.starts_with('#') ? 1 : 0);
    uint32_t code = 0;
    const char* end = std::to_address(digits.end());
    require(digits.size() == 6 && std::from_chars(std::to_address(digits.begin()), end, code, 16).ptr == end,
            "--background must be studio, transparent, white, black or RRGGBB, not " + excerpt(text));
    const auto channel = [code](int shift) { return static_cast<float>(srgb_to_linear(code >> shift & 0xFF)); };
    return {{channel(16), channel(8), channel(0), 1}};
}

void resolve_look(Options& options) {
    RenderSettings& settings = options.settings;
    const std::string& lights = options.lights;
    require(lights == "auto" || lights == "studio" || lights == "model",
            "--lights must be auto, studio or model, not " + excerpt(lights));
    settings.background = parse_background(options.background);
    settings.look = {.lights = lights == "auto"     ? Lights::automatic
                               : lights == "studio" ? Lights::studio
                                                    : Lights::scene,
                     .exposure = std::exp2(options.stops),
                     .backdrop = options.background == "studio",
                     .data = !settings.depth.empty() || !settings.normals.empty() || !settings.ids.empty()};
}

void resolve_camera(Options& options) {
    const auto point = [](const std::vector<double>& values) {
        return values.empty() ? std::nullopt : std::optional(glm::dvec3(values[0], values[1], values[2]));
    };
    CameraRequest& camera = options.settings.camera;
    camera.eye = point(options.eye);
    camera.target = point(options.target);
    camera.up = point(options.up);
    if (!options.angles.empty()) {
        camera.angles = {options.angles[0], options.angles[1]};
        require(std::abs(camera.angles->y) <= 90, "the elevation of --angles must be from -90 to 90");
    }
    require(!camera.eye || camera.eye != camera.target, "--eye and --target must differ");
    require(camera.up != glm::dvec3(0), "--up must not be zero");
}

void check_files(const Options& options) {
    const RenderSettings& settings = options.settings;
    const bool is_batch = !options.batch.list.empty();
    require(is_batch || !options.job.output.empty(), "--output is required");
    require(settings.depth.empty() || has_extension(settings.depth, ".npy"), "--depth must be a .npy file");
    for (const std::string& path : {settings.depth, settings.normals, settings.ids}) {
        require(path.empty() || has_extension(path, ".npy") || has_extension(path, ".png"),
                excerpt(path) + " must be a .npy or .png file");
        require(path.empty() || !is_batch || path.find("{}") != std::string::npos,
                "in a batch, " + excerpt(path) + " needs {} to stand for each output, as in {}.depth.npy");
    }
    std::set<std::filesystem::path> seen;
    for (const std::filesystem::path file : files_of(settings, is_batch ? Job{.output = "OUTPUT.png"} : options.job)) {
        check_spares_input(file, options.job.model);
        require(seen.insert(file.lexically_normal()).second, "two outputs would both be " + file.string());
    }
}

Options parse_options(CommandLine& line) {
    Options options;
    declare_options(line, options);
    line.parse();
    for (const auto& [option, needed] : needs) {
        line.check_needs(option, needed);
    }
    for (const auto& [option, other] : clashes) {
        line.check_excludes(option, other);
    }
    options.settings.numbered = line.has("--orbit");
    if (line.has("--time") || line.has("--animation")) {
        options.settings.time = options.time;
    }
    resolve_look(options);
    resolve_camera(options);
    check_files(options);
    return options;
}

void print_summary(const JobReport& report, const Options& options) {
    const RenderSettings& settings = options.settings;
    std::string files = ViewFiles(settings, options.job, 0).picture;
    if (settings.camera.views > 1) {
        files += " to " + ViewFiles(settings, options.job, settings.camera.views - 1).picture;
    }
    const std::string summary = fmt::format("{}: {}x{}, {} triangles in {} draws, {:.1f} ms a frame on {} ({})", files,
                                            settings.size.width, settings.size.height, report.triangles, report.draws,
                                            report.frame_ms, report.backend, report.adapter);
    fmt::print("{}\n", printable(summary));
}

void render_one(const Options& options) {
    // A driver takes about as long to load as a model does. If both fail, the model's fault is the one reported.
    auto opening = std::async(std::launch::async | std::launch::deferred,
                              [&] { return std::make_unique<Studio>(options.settings); });
    const double start = process_ms();
    Scene scene = load_scene(options.settings, options.job, print_warning);
    const double load_ms = process_ms() - start;
    const JobReport report = opening.get()->render(options.job, std::move(scene));
    if (is_standard_output(options.job.output)) {
        return;
    }
    if (options.json) {
        Json::Members members = report.members(options.settings, options.job);
        members.insert(members.end(), {{"load_ms", load_ms}, {"first_frame_ms", report.first_frame_ms}});
        Json::object(members).print();
    } else {
        print_summary(report, options);
    }
}

} // namespace

void render_command(CommandLine& line) {
    const Options options = parse_options(line);
    if (options.batch.list.empty()) {
        render_one(options);
    } else {
        run_batch(options.settings, options.batch);
    }
}

} // namespace pgfx::tools
