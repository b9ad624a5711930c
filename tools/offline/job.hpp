// What `polygfx render` is asked to make of each model.
#pragma once

#include "renderer/scene_renderer.hpp"

namespace pgfx::tools {

struct RenderSettings {
    std::string backend;
    Size size = {1280, 720};
    uint32_t samples = 4;
    uint32_t repeat = 1;
    bool allow_outside_files = false;

    CameraRequest camera;
    bool numbered = false; // Each file's name carries its view's number.
    Look look;
    pgfx_clear_color background = {{0, 0, 0, 1}};

    std::optional<double> time; // Without it, the model is at rest.
    std::string animation;      // Default: the first, if there is one.

    // Each is empty if it is not wanted. "{}" stands for the picture's path without its extension.
    std::string depth;
    std::string normals;
    std::string ids;
};

struct Job {
    std::string model; // Empty for the built-in scene.
    std::string output;
};

// The files of one view. Those that are not wanted are empty.
struct ViewFiles {
    ViewFiles(const RenderSettings& settings, const Job& job, uint32_t view);

    std::string picture;
    std::string depth;
    std::string normals;
    std::string ids;
};

// Every file that a job writes.
std::vector<std::string> files_of(const RenderSettings& settings, const Job& job);

// In any case of letters. `extension` is in lower case, with its dot.
bool has_extension(std::string_view path, std::string_view extension);

} // namespace pgfx::tools
