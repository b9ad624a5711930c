#pragma once

#include "geometry/vertex_job.hpp"
#include "shader/ir/summary.hpp"

#include <span>
#include <vector>

namespace pgfx::software {

/// Divides a patch's domain as the Vulkan specification says, with the origin at the top left. Points on the domain's
/// edges are multiples of 2^-16, so 1 - x is exact, and patches that share an edge meet without cracks.
class Tessellator {
public:
    static constexpr uint32_t max_level = 64;
    static constexpr uint32_t max_points = (max_level + 1) * (max_level + 1);
    static constexpr uint32_t max_corners = 6 * max_level * max_level;

    /// Gives no points for a patch that is discarded.
    void tessellate(const ir::TessModes& modes, const TessLevels& levels);

    uint32_t point_count() const { return point_count_; }
    const float* u() const { return u_.data(); }
    const float* v() const { return v_.data(); }

    /// The points of each triangle, line or point. The caller may overwrite them, and a vector's worth beyond.
    std::span<uint32_t> corners() { return std::span(corners_).first(corner_count_); }

private:
    /// The positions from 0 to 1 at which an edge is divided.
    struct Division {
        std::array<float, max_level + 1> at;
        uint32_t segments;
    };

    /// The points along one side of a ring, in the order of its winding.
    struct Side {
        std::array<uint32_t, max_level + 1> points;
        uint32_t segments;
    };

    static Division divide(float level, ir::TessSpacing spacing);

    void make_isolines(const TessLevels& levels, ir::TessSpacing spacing);
    void make_triangles(const TessLevels& levels, ir::TessSpacing spacing);
    void make_quads(const TessLevels& levels, ir::TessSpacing spacing);

    template <size_t Sides, class PointAt>
    std::array<Side, Sides> make_ring(const std::array<uint32_t, Sides>& segments, PointAt point_at);

    void stitch(const Side& outer, const Side& inner);
    uint32_t add_point(float u, float v);
    void add_triangle(uint32_t a, uint32_t b, uint32_t c);

    bool clockwise_ = true;
    uint32_t point_count_ = 0;
    uint32_t corner_count_ = 0;
    std::array<float, max_points + lane_count> u_;
    std::array<float, max_points + lane_count> v_;
    std::array<uint32_t, max_corners + 2 * lane_count> corners_;
};

} // namespace pgfx::software
