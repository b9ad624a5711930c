#pragma once

#include "scene/bounds.hpp"
#include "scene/camera.hpp"
#include "support/angles.hpp"

#include <algorithm>

namespace pgfx::tools {

// A camera that turns about a target. Drags are in fractions of the picture's height, with y down.
class Orbit {
public:
    // It starts where `polygfx render` would put it.
    Orbit(const Scene& scene, double aspect)
        : bounds_(subject_bounds(scene)), radius_(bounds_.radius() > 0 ? bounds_.radius() : 1) {
        const Camera start = choose_cameras(scene, {}, aspect)[0];
        slope_ = start.half_size.y;
        distance_ = glm::dot(start.eye - bounds_.center(), start.back);
        target_ = start.eye - start.back * distance_;
        angles_ = glm::dvec2(std::atan2(start.back.x, start.back.z), std::asin(start.back.y)) / to_radians(1);
    }

    void turn(const glm::dvec2& drag) {
        constexpr double degrees_per_height = 200;
        angles_ = {angles_.x - degrees_per_height * drag.x,
                   std::clamp(angles_.y + degrees_per_height * drag.y, -89.0, 89.0)};
    }

    // What is as far away as the target follows the pointer.
    void pan(const glm::dvec2& drag) {
        const Camera now = camera(1);
        target_ += 2 * slope_ * distance_ * (now.up * drag.y - now.right * drag.x);
    }

    void zoom(double notches) {
        distance_ = std::clamp(distance_ * std::pow(0.88, notches), radius_ * 1e-3, radius_ * 1e3);
    }

    Camera camera(double aspect) const {
        Camera result = {.half_size = {slope_ * aspect, slope_}};
        result.orient(direction_of(angles_));
        result.eye = target_ + result.back * distance_;
        // An animation may carry the model well out of its first bounds.
        result.near = distance_ / 50;
        result.far = glm::distance(result.eye, bounds_.center()) + distance_ + 50 * radius_;
        return result;
    }

private:
    Bounds bounds_;
    double radius_;
    double slope_ = 0;
    double distance_ = 0;
    glm::dvec3 target_;
    glm::dvec2 angles_;
};

} // namespace pgfx::tools
