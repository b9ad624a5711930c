#include "geometry/binner.hpp"

#include <algorithm>
#include <bit>

namespace pgfx::software {
namespace {

bool is_one_tile(TileRange tiles) {
    const auto bits = std::bit_cast<uint32_t>(tiles);
    return bits >> 16 == (bits & 0xFFFF);
}

// This bounds the bins' memory for each triangle.
bool is_large(TileRange tiles) {
    constexpr int most_copies = 64;
    return (tiles.last_x - tiles.first_x + 1) * (tiles.last_y - tiles.first_y + 1) > most_copies;
}

template <class Visit>
void for_each_tile(TileRange tiles, uint32_t columns, Visit visit) {
    if (is_one_tile(tiles)) [[likely]] {
        visit(tiles.first_y * columns + tiles.first_x);
        return;
    }
    for (uint32_t y = tiles.first_y; y <= tiles.last_y; ++y) {
        for (uint32_t x = tiles.first_x; x <= tiles.last_x; ++x) {
            visit(y * columns + x);
        }
    }
}

} // namespace

Binner::Binner(const Kernels& kernels, ArenaCursor& memory, Bins& bins)
    : kernels_(kernels), memory_(memory), bins_(bins) {}

void Binner::fit_bins() {
    if (cursors_.size() < bins_.tile_count()) {
        cursors_.resize(bins_.tile_count());
        touched_.resize(bins_.tile_count() + 1);
    }
}

void Binner::add(const Draw& draw, uint32_t* corners, uint32_t count) {
    std::fill_n(corners + 3 * count, list_slack, corners[0]);
    while (count != 0) {
        const uint32_t taken = std::min(count, capacity);
        if (count_ + taken > capacity) {
            flush();
        }
        count_ += kernels_.cull_triangles({memory_.arena().base(), corners, taken, draw.state, draw.state_offset,
                                           &triangles_[count_], &tiles_[count_]});
        corners += 3 * taken;
        count -= taken;
    }
}

bool Binner::is_shared(TileRange tiles) const {
    return batch_bytes_ >= copying_bytes || is_large(tiles);
}

void Binner::flush() {
    for (uint32_t first = 0; first < count_; ++order_) {
        first = is_shared(tiles_[first]) ? bin_shared(first) : bin_copied(first);
    }
    count_ = 0;
}

// This and the next take triangles for as long as they are of their kind, and give the first that they left.
uint32_t Binner::bin_copied(uint32_t first) {
    const uint32_t columns = bins_.columns();
    uint32_t* cursors = cursors_.data();
    uint32_t* touched_end = touched_.data();
    uint32_t end = first;
    for (const uint32_t count = count_; end < count && (is_one_tile(tiles_[end]) || !is_large(tiles_[end])); ++end) {
        for_each_tile(tiles_[end], columns, [&](uint32_t tile) {
            *touched_end = tile;
            touched_end += cursors[tile]++ == 0 ? 1 : 0;
        });
    }
    const std::span touched(touched_.data(), touched_end);
    for (const uint32_t tile : touched) {
        Segment* segment = make_segment(cursors[tile]);
        bins_.add(tile, segment);
        cursors[tile] = memory_.arena().offset_of(segment->triangles());
    }
    std::byte* base = memory_.arena().base();
    for (uint32_t triangle = first; triangle < end; ++triangle) {
        for_each_tile(tiles_[triangle], columns, [&](uint32_t tile) {
            const uint32_t offset = cursors[tile];
            cursors[tile] = offset + sizeof(Triangle);
            new (base + offset) Triangle(triangles_[triangle]);
        });
    }
    for (const uint32_t tile : touched) {
        cursors[tile] = 0;
    }
    return end;
}

uint32_t Binner::bin_shared(uint32_t first) {
    constexpr uint32_t longest = 16; // So that a tile can pass over most of what doesn't touch it.
    TileRange all = tiles_[first];
    uint32_t end = first;
    for (; end < std::min(count_, first + longest) && is_shared(tiles_[end]); ++end) {
        const TileRange tiles = tiles_[end];
        all = {std::min(all.first_x, tiles.first_x), std::min(all.first_y, tiles.first_y),
               std::max(all.last_x, tiles.last_x), std::max(all.last_y, tiles.last_y)};
    }
    Segment* segment = make_segment(end - first);
    segment->tiles = all;
    std::copy(&triangles_[first], &triangles_[end], segment->triangles());
    bins_.add_shared(segment);
    return end;
}

Segment* Binner::make_segment(uint32_t count) {
    const size_t bytes = sizeof(Segment) + count * sizeof(Triangle);
    batch_bytes_ += bytes;
    return new (memory_.allocate(bytes)) Segment{.order = order_, .count = count};
}

} // namespace pgfx::software
