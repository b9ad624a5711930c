// Moving a tile between its planes and the attachments.
#pragma once

#include "raster/simd.hpp"
#include "raster/tile.hpp"

namespace pgfx::software::PGFX_ISA {

void load_tile(Tile& tile, const TileJob& job);
void store_tile(Tile& tile, const TileJob& job);

/// Finishes a tile that has nothing to draw without passing through the planes, unless it has samples to resolve.
bool try_skip_tile(const TileJob& job);

} // namespace pgfx::software::PGFX_ISA
