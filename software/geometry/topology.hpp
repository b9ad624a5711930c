// From a draw's indices to a list of primitives.
#pragma once

#include "geometry/geometry_state.hpp"
#include "raster/kernels.hpp"

namespace pgfx::software {

/// Some of a draw's primitives. In a strip they are counted by where they start, those that a restart removes included.
struct PrimitiveRange {
    uint32_t first = 0;
    uint32_t count = 0;
    uint32_t strip_start = 0; // Where the strip that is open at `first` began.
    uint32_t first_id = 0;    // The number of real primitives before `first`.
};

uint32_t primitive_count(const GeometryState& geometry, uint32_t index_count);

/// The range of `count` primitives that follows `range`.
PrimitiveRange next_range(const Draw& draw, const PrimitiveRange& range, uint32_t count);

struct PrimitiveList {
    uint32_t count;
    IndexRange indices;
};

/// Writes the indices of each primitive's corners, the provoking one first.
PrimitiveList list_primitives(const Kernels& kernels, const Draw& draw, const PrimitiveRange& range, uint32_t* corners);

} // namespace pgfx::software
