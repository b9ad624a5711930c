#include "scene/camera.hpp"

#include "scene/bounds.hpp"

#include <algorithm>

namespace pgfx::tools {
namespace {

constexpr double short_side_slope = 0.27; // A field of view of 30 degrees.
constexpr double filled_fraction = 0.88;

glm::dvec3 choose_viewpoint(const glm::dvec3& extent) {
    const auto is_thin = [](double side, double second, double third) { return side <= 0.1 * std::min(second, third); };
    if (is_thin(extent.z, extent.x, extent.y)) {
        return {0, 0, 1};
    }
    if (is_thin(extent.y, extent.x, extent.z)) {
        return {0.3, 1, 1};
    }
    if (is_thin(extent.x, extent.y, extent.z)) {
        return {1, 0.2, 0.3};
    }
    return {0.5, 0.36, 1};
}

} // namespace

Camera frame_scene(const Scene& scene, double aspect) {
    const Bounds bounds = subject_bounds(scene);
    const glm::dvec3 center = bounds.center();
    const double radius = bounds.radius() > 0 ? bounds.radius() : 1;

    Camera camera;
    camera.back = glm::normalize(choose_viewpoint(bounds.extent()));
    camera.right = glm::normalize(glm::cross(glm::dvec3(0, 1, 0), camera.back));
    camera.up = glm::cross(camera.back, camera.right);
    camera.slopes = short_side_slope * (aspect >= 1 ? glm::dvec2(aspect, 1) : glm::dvec2(1, 1 / aspect));

    // Slide each of the frustum's four sides in until it touches a vertex. The eye lies where opposite sides meet.
    const glm::dvec2 slopes = camera.slopes * filled_fraction;
    Bounds reach;
    Bounds everything;
    for_each_point(scene, [&](const glm::dvec3& point, const Instance& instance) {
        const glm::dvec3 offset = point - center;
        const glm::dvec2 across = {glm::dot(offset, camera.right), glm::dot(offset, camera.up)};
        const double toward = glm::dot(offset, camera.back);
        everything.add({across, toward});
        if (!instance.scenery) {
            reach.high = glm::max(reach.high, {across + slopes * toward, toward});
            reach.low = glm::min(reach.low, {across - slopes * toward, toward});
        }
    });
    const glm::dvec2 distances = glm::dvec2(reach.extent()) / (2.0 * slopes);
    const double distance = std::max({distances.x, distances.y, reach.high.z + radius / 2});
    camera.eye = center + camera.right * reach.center().x + camera.up * reach.center().y + camera.back * distance;

    // The planes hug the model, so depth is as precise for a millimetre as for ten kilometres.
    camera.near = std::max(0.9 * (distance - everything.high.z), radius / 4);
    camera.far = 1.1 * (distance - everything.low.z);
    return camera;
}

} // namespace pgfx::tools
