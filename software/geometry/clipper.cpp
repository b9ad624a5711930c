#include "geometry/clipper.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace pgfx::software {

Clipper::Clipper(const Draw& draw, ArenaCursor& memory)
    : geometry_(*draw.geometry), viewport_(*draw.inputs.viewport), memory_(memory) {}

Vertex* Clipper::copy(const Vertex& vertex) const {
    const uint32_t bytes = geometry_.varyings.vertex_bytes();
    return static_cast<Vertex*>(std::memcpy(memory_.allocate(bytes), &vertex, bytes));
}

void Clipper::copy_flat_values(const Vertex& provoking, Vertex& vertex) const {
    const auto& ports = geometry_.varyings.ports;
    for (size_t word = 0; word < ports.size(); ++word) {
        if (ports[word].interpolation == ir::Interpolation::flat) {
            vertex.varyings()[word] = provoking.varyings()[word];
        }
    }
}

// The guard band alone keeps w from being negative, so nothing else is needed when depth is clamped.
std::span<const Clipper::Boundary> Clipper::boundaries() const {
    static constexpr std::array<Boundary, 6> all = {{{2, 0, 1},
                                                     {2, 1, -1},
                                                     {0, guard_band_low, 1},
                                                     {0, guard_band_high, -1},
                                                     {1, guard_band_low, 1},
                                                     {1, guard_band_high, -1}}};
    return std::span(all).subspan(geometry_.clips_depth ? 0 : 2);
}

// Scales x and y so that dividing by w gives pixels. Gives false if a position isn't finite.
bool Clipper::to_window(std::span<ClipCorner> corners) const {
    for (auto& [position, vertex] : corners) {
        if (!std::isfinite(position[0] + position[1] + position[2] + position[3])) {
            return false;
        }
        for (uint32_t axis = 0; axis < 2; ++axis) {
            position[axis] = position[axis] * viewport_.scale[axis] + position[3] * viewport_.offset[axis];
        }
    }
    return true;
}

ClipCorner Clipper::cut(const Boundary& boundary, const ClipCorner& inner, const ClipCorner& outer) const {
    const double inner_distance = boundary.distance(inner);
    const double outer_distance = boundary.distance(outer);
    const double inner_weight = outer_distance / (outer_distance - inner_distance);
    const double outer_weight = inner_distance / (inner_distance - outer_distance);
    Vertex* vertex = copy(*inner.vertex);
    vertex->x = Vertex::unprojected;
    ClipCorner corner{.vertex = vertex};
    for (uint32_t axis = 0; axis < 4; ++axis) {
        corner.position[axis] = inner.position[axis] * inner_weight + outer.position[axis] * outer_weight;
    }
    corner.position[boundary.axis] = boundary.limit * corner.position[3];

    const double weight_on_screen = outer_weight * outer.position[3] / corner.position[3];
    const auto& ports = geometry_.varyings.ports;
    for (size_t word = 0; word < ports.size(); ++word) {
        const double weight = ports[word].interpolation == ir::Interpolation::linear ? weight_on_screen : outer_weight;
        const double from = std::bit_cast<float>(inner.vertex->varyings()[word]);
        const double to = std::bit_cast<float>(outer.vertex->varyings()[word]);
        vertex->varyings()[word] = std::bit_cast<uint32_t>(static_cast<float>(from + (to - from) * weight));
    }
    return corner;
}

std::span<const Vertex* const> Clipper::project(std::span<const ClipCorner> corners, const Vertex& provoking) {
    for (size_t index = 0; index < corners.size(); ++index) {
        const auto& [position, original] = corners[index];
        result_[index] = original;
        if (original->x == Vertex::unprojected) {
            const double w = position[3];
            if (!(w > 0)) {
                return {};
            }
            const auto snap = [w](double value) {
                return static_cast<int32_t>(
                    std::lrint(std::clamp<double>(value / w, guard_band_low, guard_band_high) * subpixels));
            };
            Vertex* vertex = copy(*original);
            *vertex = {snap(position[0]), snap(position[1]),
                       static_cast<float>(position[2] / w * viewport_.scale[2] + viewport_.offset[2]),
                       static_cast<float>(1 / w)};
            copy_flat_values(provoking, *vertex);
            result_[index] = vertex;
        }
    }
    return std::span(result_).first(corners.size());
}

std::span<const Vertex* const> Clipper::clip_triangle(const std::array<ClipCorner, 3>& corners) {
    std::array<ClipCorner, max_corners> polygon{corners[0], corners[1], corners[2]};
    size_t count = corners.size();
    if (!to_window(std::span(polygon).first(count))) {
        return {};
    }
    for (const Boundary& boundary : boundaries()) {
        std::array<ClipCorner, 2 * max_corners> kept;
        size_t kept_count = 0;
        for (size_t index = 0; index < count; ++index) {
            const ClipCorner& from = polygon[index];
            const ClipCorner& to = polygon[index + 1 == count ? 0 : index + 1];
            const bool from_inside = boundary.distance(from) >= 0;
            if (from_inside) {
                kept[kept_count++] = from;
            }
            if (from_inside != (boundary.distance(to) >= 0)) {
                kept[kept_count++] = from_inside ? cut(boundary, from, to) : cut(boundary, to, from);
            }
        }
        // Rounding can make a sliver concave, and so give it more corners.
        count = std::min(kept_count, max_corners);
        if (count < 3) {
            return {};
        }
        std::copy_n(kept.begin(), count, polygon.begin());
    }
    // The first corner is the provoking vertex still, or one made by a cut.
    return project(std::span(polygon).first(count), *corners[0].vertex);
}

std::span<const Vertex* const> Clipper::clip_line(const std::array<ClipCorner, 2>& corners) {
    std::array<ClipCorner, 2> ends = corners;
    if (!to_window(ends)) {
        return {};
    }
    for (const Boundary& boundary : boundaries()) {
        const bool first_inside = boundary.distance(ends[0]) >= 0;
        const bool second_inside = boundary.distance(ends[1]) >= 0;
        if (!first_inside && !second_inside) {
            return {};
        }
        if (!first_inside) {
            ends[0] = cut(boundary, ends[1], ends[0]);
        } else if (!second_inside) {
            ends[1] = cut(boundary, ends[0], ends[1]);
        }
    }
    return project(ends, *corners[0].vertex);
}

} // namespace pgfx::software
