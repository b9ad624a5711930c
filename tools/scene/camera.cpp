#include "scene/camera.hpp"

#include "scene/bounds.hpp"
#include "support/angles.hpp"
#include "support/failure.hpp"

#include <glm/matrix.hpp>

#include <algorithm>

namespace pgfx::tools {
namespace {

constexpr double short_side_slope = 0.27;
constexpr double filled_fraction = 0.88;

// A little above and to the right of the front, or straight at a flat model.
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

glm::dvec3 turn_about(const glm::dvec3& axis, double radians, const glm::dvec3& vector) {
    const glm::dvec3 along = axis * glm::dot(axis, vector);
    return radians == 0 ? vector
                        : along + cosine(radians) * (vector - along) + sine(radians) * glm::cross(axis, vector);
}

glm::dvec3 in_axes_of(const Camera& camera, const glm::dvec3& offset) {
    return {glm::dot(offset, camera.right), glm::dot(offset, camera.up), glm::dot(offset, camera.back)};
}

// Narrows the camera's near and far planes to the scene.
void fit_planes(Camera& camera, const Scene& scene) {
    Bounds seen;
    for_each_point(scene,
                   [&](const glm::dvec3& point, const Instance&) { seen.add(in_axes_of(camera, point - camera.eye)); });
    const double reach = std::max({-seen.low.z, seen.radius(), 1e-30});
    camera.near = std::max({camera.near, -0.9 * seen.high.z, camera.orthographic ? 0 : reach * 1e-4});
    camera.far = std::max(std::min(camera.far, 1.1 * reach), camera.near + reach * 1e-6);
}

class CameraChooser {
public:
    CameraChooser(const Scene& scene, const CameraRequest& request, double aspect)
        : scene_(scene), request_(request), aspect_(aspect), bounds_(subject_bounds(scene)),
          cameras_(request.views,
                   {.orthographic = request.orthographic, .near = 0, .far = std::numeric_limits<double>::infinity()}) {
        const double half_angle = to_radians(request.field_of_view) / 2;
        slopes_ = glm::dvec2(aspect, 1) *
                  (half_angle > 0 ? sine(half_angle) / cosine(half_angle) : short_side_slope / std::min(aspect, 1.0));
    }

    std::vector<Camera> choose() {
        if (!request_.model_camera.empty()) {
            cameras_ = {take_from_model()};
        } else if (request_.eye) {
            place_at_eye();
        } else {
            frame();
        }
        for (Camera& camera : cameras_) {
            fit_planes(camera, scene_);
        }
        return cameras_;
    }

private:
    const SceneCamera& find_in_model() const {
        const std::string& choice = request_.model_camera;
        std::string known;
        for (const SceneCamera& camera : scene_.cameras) {
            if (choice == camera.name || choice == scene_.nodes[camera.node].name) {
                return camera;
            }
            known += fmt::format("{}{} {}", known.empty() ? "" : ", ", camera.number, excerpt(camera.name));
        }
        for (const SceneCamera& camera : scene_.cameras) {
            if (choice == std::to_string(camera.number)) {
                return camera;
            }
        }
        fail("has no camera {}; it has {}", excerpt(choice), known.empty() ? "none" : known.substr(0, 1000));
    }

    // The picture's shape wins over the camera's, which would stretch it.
    Camera take_from_model() const {
        const SceneCamera& source = find_in_model();
        const glm::dmat4& world = scene_.nodes[source.node].world;
        if (glm::length(glm::cross(glm::dvec3(world[1]), glm::dvec3(world[2]))) == 0) {
            fail("nodes[{}] scales its camera to nothing", source.node);
        }
        Camera camera = {.eye = world[3],
                         .orthographic = source.orthographic,
                         .half_size = source.half_height * glm::dvec2(aspect_, 1),
                         .near = source.near,
                         .far = source.far};
        camera.orient(world[2], world[1]);
        return camera;
    }

    void orient_all(const glm::dvec3& direction, const glm::dvec3& sky) {
        // Seen from straight above, the front is at the bottom, as on a map.
        const bool is_overhead = glm::length(glm::cross(glm::normalize(direction), sky)) < 1e-9;
        const glm::dvec3 level = std::abs(sky.z) < 0.9 ? glm::dvec3(0, 0, -1) : glm::dvec3(0, 1, 0);
        const glm::dvec3 top = is_overhead ? level * glm::sign(glm::dot(direction, sky)) : sky;
        for (size_t view = 0; view < cameras_.size(); ++view) {
            const double turn = full_turn * static_cast<double>(view) / static_cast<double>(cameras_.size());
            cameras_[view].orient(turn_about(sky, turn, direction), turn_about(sky, turn, top));
        }
    }

    void place_at_eye() {
        const glm::dvec3 target = request_.target.value_or(bounds_.center());
        const double distance = glm::distance(*request_.eye, target);
        if (distance == 0) {
            fail("has its centre at the eye; give a target");
        }
        orient_all(*request_.eye - target, glm::normalize(request_.up.value_or(glm::dvec3(0, 1, 0))));
        for (Camera& camera : cameras_) {
            camera.eye = &camera == cameras_.data() ? *request_.eye : target + camera.back * distance;
            camera.half_size = camera.orthographic ? slopes_ * distance : slopes_;
        }
    }

    // Slides each side of the frustum in until it touches a vertex, and gives where they cross the centre's plane.
    Bounds reach_of(const Camera& camera) const {
        const glm::dvec2 slopes = camera.orthographic ? glm::dvec2(0) : slopes_ * filled_fraction;
        const glm::dvec3 center = bounds_.center();
        Bounds reach;
        for_each_point(scene_, [&](const glm::dvec3& point, const Instance& instance) {
            if (!instance.scenery) {
                const glm::dvec3 seen = in_axes_of(camera, point - center);
                reach.high = glm::max(reach.high, seen + glm::dvec3(slopes * seen.z, 0));
                reach.low = glm::min(reach.low, seen - glm::dvec3(slopes * seen.z, 0));
            }
        });
        return reach;
    }

    void frame() {
        orient_all(request_.angles ? direction_of(*request_.angles) : choose_viewpoint(bounds_.extent()), {0, 1, 0});
        Bounds reach;
        for (const Camera& camera : cameras_) {
            const Bounds own = reach_of(camera);
            reach.add(own.low);
            reach.add(own.high);
        }
        // One view may stand off centre to fill the picture. The views of an orbit share one target.
        const glm::dvec2 shift = cameras_.size() == 1 ? glm::dvec2(reach.center()) : glm::dvec2(0);
        const glm::dvec2 distances =
            glm::max(glm::dvec2(reach.high) - shift, shift - glm::dvec2(reach.low)) / (slopes_ * filled_fraction);
        const double radius = bounds_.radius() > 0 ? bounds_.radius() : 1;
        const double filling = std::max({distances.x, distances.y, radius * 1e-3});
        const double distance = std::max(filling, reach.high.z + radius / 2);
        for (Camera& camera : cameras_) {
            camera.eye = bounds_.center() + camera.right * shift.x + camera.up * shift.y + camera.back * distance;
            camera.half_size = camera.orthographic ? slopes_ * filling : slopes_;
        }
    }

    const Scene& scene_;
    const CameraRequest& request_;
    double aspect_;
    Bounds bounds_;
    std::vector<Camera> cameras_;
    glm::dvec2 slopes_; // The half size of a perspective picture.
};

} // namespace

void Camera::orient(const glm::dvec3& direction, const glm::dvec3& sky) {
    back = glm::normalize(direction);
    right = glm::normalize(glm::cross(sky, back));
    up = glm::cross(back, right);
}

glm::dmat4 Camera::view_matrix() const {
    glm::dmat4 matrix(glm::transpose(glm::dmat3(right, up, back)));
    matrix[3] = {-in_axes_of(*this, eye), 1};
    return matrix;
}

glm::dmat4 Camera::projection_matrix() const {
    const double depth_scale = (orthographic ? 1 : far) / (far - near);
    return {{1 / half_size.x, 0, 0, 0},
            {0, -1 / half_size.y, 0, 0},
            {0, 0, -depth_scale, orthographic ? 0 : -1},
            {0, 0, -depth_scale * near, orthographic ? 1 : 0}};
}

std::vector<Camera> choose_cameras(const Scene& scene, const CameraRequest& request, double aspect) {
    return CameraChooser(scene, request, aspect).choose();
}

glm::dvec3 direction_of(const glm::dvec2& angles) {
    const double round = to_radians(angles.x);
    const double up = to_radians(angles.y);
    return {sine(round) * cosine(up), sine(up), cosine(round) * cosine(up)};
}

} // namespace pgfx::tools
