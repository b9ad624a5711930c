#include "bench/model.hpp"
#include "bench/report.hpp"
#include "commands/commands.hpp"
#include "gltf/reader.hpp"
#include "support/devices.hpp"
#include "support/failure.hpp"

#include <unistd.h>

#include <array>
#include <cstring>
#include <filesystem>

namespace pgfx::tools {
namespace {

using namespace bench;

struct BuiltInScene {
    std::string_view name;
    std::unique_ptr<Workload> (*make)(const Device&, const Settings&);
};

constexpr std::array<BuiltInScene, 8> built_in_scenes = {{
    {"fill", make_fill},
    {"geometry", make_geometry},
    {"shading", make_shading},
    {"draws", make_draws},
    {"overdraw", make_overdraw},
    {"compute", make_compute},
    {"multisample", make_multisample},
    {"interface", make_interface},
}};

struct Options {
    std::vector<std::string> models;
    std::vector<std::string> backends;
    std::vector<std::string> scenes;
    Settings settings;
    Schedule schedule;
    uint32_t samples = 4;
    std::string pictures;
    bool capture = false;
    bool allow_outside_files = false;
    bool json = false;
};

Options parse_options(CommandLine& line) {
    std::string scene_names;
    for (const BuiltInScene& scene : built_in_scenes) {
        scene_names += fmt::format("{}, ", scene.name);
    }
    scene_names += "or none";

    Options options;
    line.texts("MODEL", options.models, "glTF files, timed after the built-in scenes");
    line.texts("--backend", options.backends, "A backend to time; repeat it for more (default: the default backend)");
    line.texts("--scene", options.scenes, "Run only this built-in scene; repeat it for more: " + scene_names);
    line.count("--frames", options.schedule.frames, 100'000, "Frames in a round");
    line.count("--rounds", options.schedule.rounds, 1000, "Turns that each backend takes at a scene");
    line.size(options.settings.size);
    line.number("--scale", options.settings.scale, 0.001, 50, "Multiply the built-in scenes' triangles or draws");
    line.samples(options.samples);
    line.text("--pictures", options.pictures, "Save each picture in this folder, as SCENE-N.png for the Nth backend");
    line.flag("--capture", options.capture, "Time each backend a second time, while it is being captured");
    line.allow_outside_files(options.allow_outside_files);
    line.json(options.json);
    line.parse();

    for (const std::string& name : options.scenes) {
        if (name != "none" && std::ranges::count(built_in_scenes, name, &BuiltInScene::name) == 0) {
            throw UsageError(fmt::format("--scene must be {}, not {}", scene_names, excerpt(name)));
        }
    }
    if (options.scenes.empty()) {
        for (const BuiltInScene& scene : built_in_scenes) {
            options.scenes.emplace_back(scene.name);
        }
    }
    std::erase(options.scenes, "none");
    if (options.scenes.empty() && options.models.empty()) {
        throw UsageError("--scene none needs a model");
    }
    return options;
}

// The file is written as any capture is, but has no name from the start, so that no run leaves it behind.
Device open_captured(const std::string& backend) {
    std::string path = std::filesystem::temp_directory_path() / "polygfx-bench-XXXXXX";
    const int descriptor = mkstemp(path.data());
    if (descriptor < 0) {
        fail("{}: can't be made ({})", path, std::strerror(errno));
    }
    close(descriptor);
    const std::unique_ptr<const char, int (*)(const char*)> name(path.c_str(), unlink);
    return open_device(backend, {.required_features = PGFX_FEATURE_DRAW, .capture = name.get()});
}

std::vector<Entrant> open_entrants(const std::vector<std::string>& backends, bool capture) {
    std::vector<Entrant> entrants;
    for (const std::string& backend : backends.empty() ? std::vector<std::string>(1) : backends) {
        Device device = open_device(backend, {.required_features = PGFX_FEATURE_DRAW});
        std::string name = backend.empty() ? device.info().backend : backend;
        entrants.push_back({name, std::move(device)});
        if (capture) {
            entrants.push_back({name + "+capture", open_captured(backend)});
        }
    }
    return entrants;
}

// Every model is read before any scene is run, so that a bad one doesn't cost the whole run.
std::vector<std::pair<std::string, WorkloadMaker>> list_scenes(const Options& options) {
    std::vector<std::pair<std::string, WorkloadMaker>> scenes;
    for (const std::string& name : options.scenes) {
        const auto make = std::ranges::find(built_in_scenes, name, &BuiltInScene::name)->make;
        scenes.emplace_back(name, [make, &options](const Device& device) { return make(device, options.settings); });
    }
    const GltfOptions reading = {.allow_outside_files = options.allow_outside_files, .warn = print_warning};
    for (const std::string& path : options.models) {
        const std::string stem = std::filesystem::path(path).stem();
        std::string name = stem;
        for (int copy = 2; std::ranges::count(scenes, name, [](const auto& scene) { return scene.first; }) != 0;
             ++copy) {
            name = fmt::format("{}.{}", stem, copy);
        }
        scenes.emplace_back(name, [scene = read_gltf(path, reading), &options](const Device& device) {
            return make_model(device, scene, options.settings.size, options.samples);
        });
    }
    return scenes;
}

void save_and_drop_pictures(Race& race, const std::string& folder) {
    for (size_t index = 0; index < race.results.size(); ++index) {
        const Image picture = std::move(race.results[index].picture);
        if (!folder.empty()) {
            save_png(fmt::format("{}/{}-{}.png", folder, race.name, index + 1), picture);
        }
    }
}

void fail_on_wrong_picture(const std::vector<Entrant>& entrants, const std::vector<Race>& races) {
    for (const Race& race : races) {
        for (size_t index = 0; index < entrants.size(); ++index) {
            if (!race.results[index].fault.empty()) {
                fail("{} on {} {}", race.name, entrants[index].backend, race.results[index].fault);
            }
        }
    }
}

} // namespace

void bench_command(CommandLine& line) {
    const Options options = parse_options(line);
    const auto scenes = list_scenes(options);
    const std::vector<Entrant> entrants = open_entrants(options.backends, options.capture);
    if (std::error_code error; !options.pictures.empty()) {
        if (std::filesystem::create_directories(options.pictures, error); error) {
            fail("{}: can't be made ({})", options.pictures, error.message());
        }
    }

    std::vector<Race> races;
    for (const auto& [name, make] : scenes) {
        races.push_back(run_race(name, make, entrants, options.schedule));
        save_and_drop_pictures(races.back(), options.pictures);
    }
    (options.json ? print_json : print_table)(entrants, races, options.settings);
    fail_on_wrong_picture(entrants, races);
}

} // namespace pgfx::tools
