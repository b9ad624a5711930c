#pragma once

#include "geometry/bins.hpp"
#include "geometry/geometry_state.hpp"
#include "raster/kernels.hpp"
#include "runtime/arena.hpp"

namespace pgfx::software {

/// One worker's way into the bins: it culls triangles, and sorts those that are left into a segment for each tile.
class Binner {
public:
    /// `copying_bytes`, a last run of triangles in 64 tiles each, one copy of all the rest, and the ends of chunks.
    static constexpr size_t most_batch_bytes = size_t{34} << 20;

    Binner(const Kernels& kernels, ArenaCursor& memory, Bins& bins);

    /// Follows a change in the number of tiles.
    void fit_bins();

    /// Batches are numbered in the order drawn.
    void begin_batch(uint32_t batch) {
        order_ = uint64_t{batch} << 32;
        batch_bytes_ = 0;
    }

    /// `corners` has three vertex offsets a triangle, and list_slack more words.
    void add(const Draw& draw, uint32_t* corners, uint32_t count);

    /// Must end each batch.
    void flush();

private:
    static constexpr uint32_t capacity = 8192;

    /// Once a batch has taken this much, the tiles share one copy of each of its triangles, however small.
    static constexpr size_t copying_bytes = size_t{8} << 20;

    bool is_shared(TileRange tiles) const;
    uint32_t bin_copied(uint32_t first);
    uint32_t bin_shared(uint32_t first);
    Segment* make_segment(uint32_t count);

    const Kernels& kernels_;
    ArenaCursor& memory_;
    Bins& bins_;
    uint64_t order_ = 0;
    size_t batch_bytes_ = 0;
    uint32_t count_ = 0;
    std::array<Triangle, capacity + list_slack> triangles_;
    std::array<TileRange, capacity + list_slack> tiles_;
    std::vector<uint32_t> cursors_; // For each tile: zero between uses, then a count, then an offset in the arena.
    std::vector<uint32_t> touched_;
};

} // namespace pgfx::software
