#pragma once

#include "geometry/geometry_state.hpp"
#include "runtime/arena.hpp"

#include <span>

namespace pgfx::software {

/// A vertex with its clip position.
struct ClipCorner {
    std::array<double, 4> position;
    const Vertex* vertex;
};

/// Cuts primitives to the depth range and the guard band. It is scalar, since few primitives need it. New vertices are
/// made in the arena, and an edge that two primitives share is cut at the same point in both.
class Clipper {
public:
    /// Three corners, and one more for each plane.
    static constexpr size_t max_corners = 9;

    Clipper(const Draw& draw, ArenaCursor& memory);

    /// Gives a convex polygon of projected vertices, whose first has the flat values of the first given; or nothing.
    std::span<const Vertex* const> clip_triangle(const std::array<ClipCorner, 3>& corners);

    /// Gives both ends, or nothing.
    std::span<const Vertex* const> clip_line(const std::array<ClipCorner, 2>& corners);

    Vertex* copy(const Vertex& vertex) const;

private:
    /// Keeps the side where `sign * (position[axis] - limit * w)` is not negative.
    struct Boundary {
        uint32_t axis;
        double limit;
        double sign;

        double distance(const ClipCorner& corner) const {
            return sign * (corner.position[axis] - limit * corner.position[3]);
        }
    };

    std::span<const Boundary> boundaries() const;
    void copy_flat_values(const Vertex& provoking, Vertex& vertex) const;
    bool to_window(std::span<ClipCorner> corners) const;
    ClipCorner cut(const Boundary& boundary, const ClipCorner& inner, const ClipCorner& outer) const;
    std::span<const Vertex* const> project(std::span<const ClipCorner> corners, const Vertex& provoking);

    const GeometryState& geometry_;
    const ViewportTransform& viewport_;
    ArenaCursor& memory_;
    std::array<const Vertex*, max_corners> result_{};
};

} // namespace pgfx::software
