#include "geometry/topology.hpp"

#include <algorithm>
#include <numeric>

namespace pgfx::software {
namespace {

bool restarts(const Draw& draw) {
    return draw.geometry->restarts && draw.index_bytes != 0;
}

// Calls visit(position, whether it is odd in its strip) for each real primitive, and gives the next range's
// strip_start.
template <class Visit>
uint32_t walk_strip(const Draw& draw, const PrimitiveRange& range, Visit visit) {
    const uint32_t corners = draw.geometry->input_corners;
    const uint32_t restart = draw.index_bytes == 2 ? UINT16_MAX : UINT32_MAX;
    const bool may_restart = restarts(draw);
    uint32_t start = range.strip_start;
    for (uint32_t position = range.first; position < range.first + range.count; ++position) {
        for (uint32_t corner = 0; corner < corners && may_restart; ++corner) {
            start = draw.index(position + corner) == restart ? position + corner + 1 : start;
        }
        if (position >= start) {
            visit(position, (position - start) % 2);
        }
    }
    return start;
}

PrimitiveList list_strip(const Draw& draw, const PrimitiveRange& range, uint32_t* corners) {
    uint32_t* end = corners;
    const bool triangles = draw.geometry->input_corners == 3;
    walk_strip(draw, range, [&](uint32_t position, uint32_t odd) {
        *end++ = draw.index(position);
        *end++ = draw.index(position + 1 + (triangles ? odd : 0));
        if (triangles) {
            *end++ = draw.index(position + 2 - odd);
        }
    });
    IndexRange indices{UINT32_MAX, 0};
    for (const uint32_t index : std::span(corners, end)) {
        indices = {std::min(indices.least, index), std::max(indices.greatest, index)};
    }
    return {static_cast<uint32_t>(end - corners) / draw.geometry->input_corners, indices};
}

} // namespace

uint32_t primitive_count(const GeometryState& geometry, uint32_t index_count) {
    if (index_count < geometry.input_corners) {
        return 0;
    }
    return geometry.is_strip ? index_count - geometry.input_corners + 1 : index_count / geometry.input_corners;
}

PrimitiveRange next_range(const Draw& draw, const PrimitiveRange& range, uint32_t count) {
    PrimitiveRange next{.first = range.first + range.count, .count = count, .first_id = range.first_id};
    if (restarts(draw)) {
        next.strip_start = walk_strip(draw, range, [&](uint32_t, uint32_t) { ++next.first_id; });
    } else {
        next.first_id = next.first;
    }
    return next;
}

PrimitiveList list_primitives(const Kernels& kernels, const Draw& draw, const PrimitiveRange& range,
                              uint32_t* corners) {
    if (draw.geometry->is_strip) {
        return list_strip(draw, range, corners);
    }
    const uint32_t first = range.first * draw.geometry->input_corners;
    const uint32_t count = range.count * draw.geometry->input_corners;
    if (draw.index_bytes == 0) {
        std::iota(corners, corners + count, first);
        return {range.count, {first, first + count - 1}};
    }
    return {range.count,
            kernels.widen_indices(draw.indices + size_t{first} * draw.index_bytes, draw.index_bytes, count, corners)};
}

} // namespace pgfx::software
