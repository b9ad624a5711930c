#pragma once

#include "raster/simd.hpp"
#include "raster/tile.hpp"

namespace pgfx::software::PGFX_ISA {

struct VisibleCounts {
    uint32_t quads = 0;
    uint32_t pixels = 0;
};

/// Turns Tile::visible, which is zero outside `area`, into Tile::quads and Tile::pixels, and zeroes it. A quad that
/// shows one primitive stays whole. Any other gives single pixels where the shader takes them, or a quad for each
/// primitive.
VisibleCounts collect_visible(Tile& tile, const PixelRange& area, uint32_t samples);

} // namespace pgfx::software::PGFX_ISA
