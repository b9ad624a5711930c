#pragma once

#include "raster/simd.hpp"
#include "raster/tile.hpp"

namespace pgfx::software::PGFX_ISA {

/// The rasteriser visits blocks of 4 x 4 pixels that start on a quad: two vectors of two quads each.
inline constexpr int32_t block_size = 4;

template <class T>
using PerTriangle = std::array<T, width>;

/// A sample of pixel (x, y) of the tile is inside where `a * x + b * y + c[sample] >= 0`. The top-left rule is in c.
struct EdgeGroup {
    alignas(32) PerTriangle<int32_t> a;
    alignas(32) PerTriangle<int32_t> b;
    alignas(32) std::array<PerTriangle<int32_t>, max_samples> c;
};

/// Up to eight triangles, set up for one tile. Pixels count from the tile's corner.
struct TriangleGroup {
    std::array<EdgeGroup, 3> edges;
    alignas(32) PerTriangle<int32_t> block_x; // Of the first block.
    alignas(32) PerTriangle<int32_t> block_y;
    alignas(32) PerTriangle<int32_t> last_x; // The last pixel that may be covered.
    alignas(32) PerTriangle<int32_t> last_y;
    uint32_t present;   // A bit for each triangle whose bounds meet the tile,
    uint32_t one_block; // for each of those that fits one block,
    uint32_t scissored; // and for each that the scissor cuts.
};

/// Sets up eight triangles, and writes their eight primitives. Those beyond `count` must be valid, and are left out.
void set_up(const TileJob& job, const Triangle* triangles, uint32_t count, TriangleGroup& group, Primitive* primitives);

} // namespace pgfx::software::PGFX_ISA
