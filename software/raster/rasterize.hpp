#pragma once

#include "raster/fragment_queue.hpp"
#include "raster/setup.hpp"

namespace pgfx::software::PGFX_ISA {

/// Some triangles of a group, which share a state.
struct RasterJob {
    Tile& tile;
    FragmentQueue& queue;
    const TriangleGroup& group;
    const DrawState* state;
    uint32_t lanes;    // A bit for each triangle to draw.
    uint32_t first_id; // Of the group's first triangle.
};

/// Finds the triangles' coverage, runs the tests that come before shading, and queues the fragments.
using Rasterizer = void (*)(const RasterJob& job);

Rasterizer choose_rasterizer(const DrawState& state);

} // namespace pgfx::software::PGFX_ISA
