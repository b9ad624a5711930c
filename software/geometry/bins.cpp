#include "geometry/bins.hpp"

#include <algorithm>

namespace pgfx::software {

void Bins::reset(uint32_t width, uint32_t height) {
    columns_ = (width + tile_size - 1) / tile_size;
    tile_count_ = columns_ * ((height + tile_size - 1) / tile_size);
    if (heads_.size() < tile_count_) {
        heads_ = std::vector<Head>(tile_count_);
    }
    for (uint32_t tile = 0; tile < tile_count_; ++tile) {
        heads_[tile].store(nullptr, std::memory_order_relaxed);
    }
    shared_head_ = nullptr;
}

void Bins::close() {
    shared_ = shared_head_.exchange(nullptr);
}

void Bins::take(uint32_t tile, std::vector<const Segment*>& segments) {
    segments.clear();
    for (const Segment* segment = heads_[tile].load(std::memory_order_relaxed); segment != nullptr;
         segment = segment->next) {
        __builtin_prefetch(segment->triangles() + 4);
        segments.push_back(segment);
    }
    heads_[tile].store(nullptr, std::memory_order_relaxed);
    const uint32_t x = tile % columns_;
    const uint32_t y = tile / columns_;
    for (const Segment* segment = shared_; segment != nullptr; segment = segment->next) {
        const TileRange& tiles = segment->tiles;
        if (x >= tiles.first_x && x <= tiles.last_x && y >= tiles.first_y && y <= tiles.last_y) {
            segments.push_back(segment);
        }
    }
    // The lists have the newest first, so this leaves the sort little to do.
    std::reverse(segments.begin(), segments.end());
    std::sort(segments.begin(), segments.end(), [](const Segment* a, const Segment* b) { return a->order < b->order; });
}

} // namespace pgfx::software
