#pragma once

#include "raster/records.hpp"

#include <atomic>
#include <memory>
#include <vector>

namespace pgfx::software {

/// The segments that each tile has yet to draw. Workers add them in any order, and a tile sorts its own.
class Bins {
public:
    /// Empties every bin.
    void reset(uint32_t width, uint32_t height);

    uint32_t columns() const { return columns_; }
    uint32_t tile_count() const { return tile_count_; }

    void add(uint32_t tile, Segment* segment) { push(heads_[tile], segment); }

    /// For triangles so large that a copy in each tile would make the bins' size unbounded.
    void add_shared(Segment* segment) { push(shared_head_, segment); }

    /// Comes between the adding and the taking.
    void close();

    /// Empties a tile's bin into `segments`, in the order drawn.
    void take(uint32_t tile, std::vector<const Segment*>& segments);

private:
    using Head = std::atomic<Segment*>;

    static void push(Head& head, Segment* segment) {
        segment->next = head.exchange(segment, std::memory_order_relaxed);
    }

    uint32_t columns_ = 0;
    uint32_t tile_count_ = 0;
    std::vector<Head> heads_;
    Head shared_head_{nullptr};
    const Segment* shared_ = nullptr;
};

} // namespace pgfx::software
