// Reads glTF 2.0, as .gltf or .glb.
#pragma once

#include "gltf/limits.hpp"
#include "scene/scene.hpp"

#include <functional>
#include <string>

namespace pgfx::tools {

struct GltfOptions {
    bool allow_outside_files = false;             // A URI may be absolute, or leave the model's folder.
    std::function<void(const std::string&)> warn; // Told once of each thing that is left out. May be empty.
    bool animations = false;                      // Read them too.
    GltfLimits limits;
};

// The file's default scene at rest, with only the meshes, materials and images that it uses. It is never empty.
// Every index and range is checked; a failure names the file, the place in it and the cause.
Scene read_gltf(const std::string& path, const GltfOptions& options = {});

} // namespace pgfx::tools
