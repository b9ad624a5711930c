#pragma once

#include "scene/scene.hpp"

namespace pgfx::tools {

// In the scene's space and units. Its own axes are glTF's: x right, y up, and z back from the picture.
struct Camera {
    glm::dvec3 eye = {0, 0, 0};
    glm::dvec3 right = {1, 0, 0};
    glm::dvec3 up = {0, 1, 0};
    glm::dvec3 back = {0, 0, 1};
    bool orthographic = false;
    glm::dvec2 half_size = {1, 1}; // Of the picture: anywhere if it is orthographic, else at a distance of 1.
    double near = 0.1;
    double far = 10;

    // Turns the camera so that `back` is along that direction, which must not be along `sky`.
    void orient(const glm::dvec3& direction, const glm::dvec3& sky = {0, 1, 0});

    glm::dmat4 view_matrix() const;

    // To polygfx's clip space: y down, depth from 0 to 1.
    glm::dmat4 projection_matrix() const;
};

// What the user has said about the camera. Whatever is left out is chosen to suit the model.
struct CameraRequest {
    std::string model_camera;         // By name or number; then the rest is ignored.
    std::optional<glm::dvec3> eye;    // Default: where the model fills the picture but for a margin.
    std::optional<glm::dvec3> target; // With an eye. Default: the model's centre.
    std::optional<glm::dvec3> up;     // With an eye. Default: +y.
    std::optional<glm::dvec2> angles; // Without one: degrees round from +z towards +x, and up.
    double field_of_view = 0;         // Vertical, in degrees. Default: about 30 on the shorter side.
    bool orthographic = false;
    uint32_t views = 1; // Evenly round the up axis, at one distance.
};

// The near and far planes hug the model, so depth is as precise for a millimetre as for ten kilometres.
std::vector<Camera> choose_cameras(const Scene& scene, const CameraRequest& request, double aspect);

// The direction from the target to the eye.
glm::dvec3 direction_of(const glm::dvec2& angles);

} // namespace pgfx::tools
