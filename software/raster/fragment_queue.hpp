#pragma once

#include "raster/simd.hpp"
#include "raster/tile.hpp"

#include <algorithm>

namespace pgfx::software::PGFX_ISA {

/// A deferred primitive's id also has the number of its state, and a sign that says whether it can be shaded by pixels.
inline constexpr uint32_t id_state_shift = 16;
inline constexpr uint32_t id_packs_pixels = 1U << 31;

/// Holds a tile's fragments until they can be shaded in full vectors: either quads of one state in the order drawn, or
/// the visible primitive of each sample.
class FragmentQueue {
public:
    FragmentQueue(Tile& tile, const TileJob& job);

    /// Shades whatever can't wait behind triangles of this state. Gives the high bits of their ids.
    uint32_t use_state(const DrawState& state);

    /// Shades everything, so that no fragment refers to the table of primitives. use_state must follow.
    void flush();

    int32_t tile_x() const { return job_.tile_x; }
    int32_t tile_y() const { return job_.tile_y; }

    /// Notes that Tile::visible may have been written within these pixels.
    void mark_visible(int32_t first_x, int32_t first_y, int32_t last_x, int32_t last_y) {
        dirty_ = min(dirty_, Ints4{first_x, first_y, -last_x, -last_y});
    }

    /// A triangle's quads are written from here on in Tile::quads, and then handed over by their end.
    uint32_t quad_count() const { return quad_count_; }
    void add_triangle(uint32_t end);

private:
    static constexpr Ints4 nothing_dirty = {tile_size, tile_size, 1, 1};

    void keep_apart(uint32_t& end);
    void flush_ordered();
    void flush_deferred();
    void shade_by_state(uint32_t* places, uint32_t* ids, uint32_t count, bool single_pixels);
    void shade(const DrawState& state, uint32_t* places, uint32_t* ids, uint32_t count, bool single_pixels);

    Tile& tile_;
    FragmentJob job_;
    uint32_t samples_;
    const DrawState* ordered_state_ = nullptr;
    uint32_t quad_count_ = 0;
    uint32_t deferred_state_count_ = 0;
    Ints4 dirty_ = nothing_dirty;
};

} // namespace pgfx::software::PGFX_ISA
