#include "geometry/tessellator.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pgfx::software {
namespace {

// An inner level of 1 counts as a little more, unless the whole patch is one triangle or quad.
float above_one(float level) {
    constexpr float least = 1 + 0x1p-20F;
    return level > least ? level : least;
}

} // namespace

void Tessellator::tessellate(const ir::TessModes& modes, const TessLevels& levels) {
    point_count_ = 0;
    corner_count_ = 0;
    clockwise_ = modes.winding != ir::TessWinding::counter_clockwise;
    const size_t edges = modes.domain == ir::TessDomain::isolines    ? 2
                         : modes.domain == ir::TessDomain::triangles ? 3
                                                                     : 4;
    if (!std::all_of(levels.outer.begin(), levels.outer.begin() + edges, [](float level) { return level > 0; })) {
        return;
    }
    if (modes.domain == ir::TessDomain::isolines) {
        make_isolines(levels, modes.spacing);
    } else if (modes.domain == ir::TessDomain::triangles) {
        make_triangles(levels, modes.spacing);
    } else {
        make_quads(levels, modes.spacing);
    }
    if (modes.point_mode) {
        corner_count_ = point_count_;
        std::iota(corners_.begin(), corners_.begin() + corner_count_, 0);
    }
}

// With fractional spacing all segments but two have the length 1 / level, and those two lie next to the middle.
Tessellator::Division Tessellator::divide(float level, ir::TessSpacing spacing) {
    const bool even = spacing == ir::TessSpacing::fractional_even;
    const bool odd = spacing == ir::TessSpacing::fractional_odd;
    const float least = even ? 2 : 1;
    level = level > least ? std::min<float>(level, odd ? max_level - 1 : max_level) : least;
    auto segments = static_cast<uint32_t>(std::ceil(level));
    if (even || odd) {
        segments += segments % 2 == (odd ? 1 : 0) ? 0 : 1;
    } else {
        level = static_cast<float>(segments);
    }
    Division division{.segments = segments};
    const uint32_t middle = segments / 2;
    for (uint32_t point = 0; point <= middle; ++point) {
        const float before_middle = segments % 2 == 0 ? 0.5F : 0.5F - 0.5F / level;
        const float position = point == middle ? before_middle : static_cast<float>(point) / level;
        division.at[point] = std::round(position * 0x1p16F) * 0x1p-16F;
        division.at[segments - point] = 1 - division.at[point];
    }
    return division;
}

void Tessellator::make_isolines(const TessLevels& levels, ir::TessSpacing spacing) {
    const Division lines = divide(levels.outer[0], ir::TessSpacing::equal);
    const Division along = divide(levels.outer[1], spacing);
    for (uint32_t line = 0; line < lines.segments; ++line) {
        add_point(0, lines.at[line]);
        for (uint32_t step = 1; step <= along.segments; ++step) {
            const uint32_t end = add_point(along.at[step], lines.at[line]);
            corners_[corner_count_++] = end - 1;
            corners_[corner_count_++] = end;
        }
    }
}

// Rings run clockwise: along v = 0, then w = 0, then u = 0.
void Tessellator::make_triangles(const TessLevels& levels, ir::TessSpacing spacing) {
    const auto point_on_side = [this](size_t side, float along, float inset) {
        const float across = inset * (2.0F / 3);
        const float to = along - inset / 3;
        const float from = (1 - along) - inset / 3;
        return side == 0 ? add_point(to, across) : side == 1 ? add_point(from, to) : add_point(across, from);
    };
    const std::array edges = {divide(levels.outer[1], spacing), divide(levels.outer[2], spacing),
                              divide(levels.outer[0], spacing)};
    auto ring = make_ring<3>({edges[0].segments, edges[1].segments, edges[2].segments},
                             [&](size_t side, uint32_t step) { return point_on_side(side, edges[side].at[step], 0); });
    const bool undivided = point_count_ == 3 && divide(levels.inner[0], spacing).segments == 1;
    const Division inner = divide(above_one(levels.inner[0]), spacing);
    for (uint32_t depth = 1; !undivided && 2 * depth <= inner.segments; ++depth) {
        const uint32_t segments = inner.segments - 2 * depth;
        const auto next = make_ring<3>({segments, segments, segments}, [&](size_t side, uint32_t step) {
            return point_on_side(side, inner.at[depth + step], inner.at[depth]);
        });
        for (size_t side = 0; side < ring.size(); ++side) {
            stitch(ring[side], next[side]);
        }
        ring = next;
    }
    if (ring[0].segments == 1) {
        add_triangle(ring[0].points[0], ring[1].points[0], ring[2].points[0]);
    }
}

// The outer ring runs clockwise: along v = 0, then u = 1, v = 1 and u = 0. Inside it is a grid.
void Tessellator::make_quads(const TessLevels& levels, ir::TessSpacing spacing) {
    const std::array edges = {divide(levels.outer[1], spacing), divide(levels.outer[2], spacing),
                              divide(levels.outer[3], spacing), divide(levels.outer[0], spacing)};
    const auto ring = make_ring<4>(
        {edges[0].segments, edges[1].segments, edges[2].segments, edges[3].segments}, [&](size_t side, uint32_t step) {
            const float along = side < 2 ? edges[side].at[step] : 1 - edges[side].at[step];
            return side % 2 == 0 ? add_point(along, side == 0 ? 0 : 1) : add_point(side == 1 ? 1 : 0, along);
        });
    if (point_count_ == 4 && divide(levels.inner[0], spacing).segments == 1 &&
        divide(levels.inner[1], spacing).segments == 1) {
        add_triangle(0, 1, 2);
        add_triangle(0, 2, 3);
        return;
    }
    const Division across = divide(above_one(levels.inner[0]), spacing);
    const Division down = divide(above_one(levels.inner[1]), spacing);
    const uint32_t columns = across.segments - 1;
    const uint32_t rows = down.segments - 1;
    const uint32_t first = point_count_;
    for (uint32_t row = 0; row < rows; ++row) {
        for (uint32_t column = 0; column < columns; ++column) {
            const uint32_t point = add_point(across.at[column + 1], down.at[row + 1]);
            if (row > 0 && column > 0) {
                add_triangle(point - columns - 1, point - columns, point);
                add_triangle(point - columns - 1, point, point - 1);
            }
        }
    }
    uint32_t point = first;
    const std::array<uint32_t, 4> steps = {1, columns, -1U, -columns};
    for (size_t side = 0; side < ring.size(); ++side) {
        Side inner{.points = {point}, .segments = (side % 2 == 0 ? columns : rows) - 1};
        for (uint32_t step = 1; step <= inner.segments; ++step) {
            inner.points[step] = point += steps[side];
        }
        stitch(ring[side], inner);
    }
}

// A ring whose sides have no segments is one point.
template <size_t Sides, class PointAt>
std::array<Tessellator::Side, Sides> Tessellator::make_ring(const std::array<uint32_t, Sides>& segments,
                                                            PointAt point_at) {
    std::array<Side, Sides> ring;
    ring[0].points[0] = point_at(0, 0);
    for (size_t side = 0; side < Sides; ++side) {
        ring[side].segments = segments[side];
        for (uint32_t step = side == 0 ? 1 : 0; step < segments[side]; ++step) {
            ring[side].points[step] = point_at(side, step);
        }
    }
    for (size_t side = 0; side < Sides; ++side) {
        ring[side].points[segments[side]] = ring[segments[side] == 0 ? 0 : (side + 1) % Sides].points[0];
    }
    return ring;
}

// Fills the strip between two sides, each time advancing along the one whose next segment has the earlier middle. The
// inner side is shorter by about a segment at each end.
void Tessellator::stitch(const Side& outer, const Side& inner) {
    for (uint32_t out = 0, in = 0; out < outer.segments || in < inner.segments;) {
        const bool outer_first = (2 * out + 1) * (inner.segments + 2) <= (2 * in + 3) * outer.segments;
        if (in == inner.segments || (out < outer.segments && outer_first)) {
            add_triangle(outer.points[out], outer.points[out + 1], inner.points[in]);
            ++out;
        } else {
            add_triangle(outer.points[out], inner.points[in + 1], inner.points[in]);
            ++in;
        }
    }
}

uint32_t Tessellator::add_point(float u, float v) {
    u_[point_count_] = u;
    v_[point_count_] = v;
    return point_count_++;
}

// Takes a clockwise triangle.
void Tessellator::add_triangle(uint32_t a, uint32_t b, uint32_t c) {
    corners_[corner_count_++] = a;
    corners_[corner_count_++] = clockwise_ ? b : c;
    corners_[corner_count_++] = clockwise_ ? c : b;
}

} // namespace pgfx::software
