#pragma once

#include "scene/scene.hpp"

namespace pgfx::tools {

// A perspective camera, in the scene's space and units.
struct Camera {
    glm::dvec3 eye = {0, 0, 0};
    glm::dvec3 right = {1, 0, 0};
    glm::dvec3 up = {0, 1, 0};
    glm::dvec3 back = {0, 0, 1};
    glm::dvec2 slopes = {1, 1}; // The tangents of half the horizontal and vertical fields of view.
    double near = 0.1;
    double far = 10;
};

// Looks from a little above and to the right of the front, or straight at a flat model, and stands where the model's
// vertices fill the picture but for a margin. The scene has at least one instance.
Camera frame_scene(const Scene& scene, double aspect);

} // namespace pgfx::tools
