#include "raster/cull.hpp"
#include "raster/rasterize.hpp"
#include "raster/tile_transfer.hpp"

#include <bit>

namespace pgfx::software::PGFX_ISA {
namespace {

/// Takes a tile's triangles in order, sets them up in groups, and sends each run of one state to its rasteriser.
class TileDrawer {
public:
    TileDrawer(Tile& tile, const TileJob& job) : tile_(tile), job_(job), queue_(tile, job) {}

    void draw(const Segment& segment) {
        const Triangle* next = segment.triangles();
        const Triangle* end = next + segment.count;
        while (next != end && job_.abort->load(std::memory_order_relaxed) == 0) {
            if (waiting_count_ == 0 && end - next >= width) {
                prefetch_vertices(next + width, end);
                draw_group(next, width);
                next += width;
                continue;
            }
            while (next != end && waiting_count_ < width) {
                waiting_[waiting_count_++] = *next++;
            }
            if (waiting_count_ == width) {
                draw_waiting();
            }
        }
    }

    void finish() {
        if (waiting_count_ != 0) {
            draw_waiting();
        }
        queue_.flush();
    }

private:
    static constexpr uint32_t no_state = UINT32_MAX;

    // Another core wrote them, long ago.
    void prefetch_vertices(const Triangle* first, const Triangle* end) const {
        if (end - first >= width) {
#pragma GCC unroll 8
            for (const Triangle& triangle : std::span<const Triangle, width>(first, width)) {
                for (const uint32_t vertex : triangle.vertices) {
                    __builtin_prefetch(job_.geometry + vertex);
                }
            }
        }
    }

    void draw_waiting() {
        std::fill(waiting_.begin() + waiting_count_, waiting_.end(), waiting_[0]);
        draw_group(waiting_.data(), waiting_count_);
        waiting_count_ = 0;
    }

    void draw_group(const Triangle* triangles, uint32_t count) {
        if (primitive_count_ + width > Tile::max_primitives) {
            queue_.flush();
            primitive_count_ = 1;
            state_offset_ = no_state;
        }
        set_up(job_, triangles, count, group_, &tile_.primitives[primitive_count_]);
        if (group_.present == 0) {
            return;
        }
        const Ints states = load_columns([&](uint32_t lane) { return triangles + lane; })[3];
        for (uint32_t rest = group_.present; rest != 0;) {
            use_state(triangles[std::countr_zero(rest)].state);
            const uint32_t lanes = rest & sign_bits(states == static_cast<int32_t>(state_offset_));
            rasterizer_({tile_, queue_, group_, state_, lanes, id_bits_ | primitive_count_});
            rest &= ~lanes;
        }
        primitive_count_ += count;
    }

    // A state never returns once another has followed it, so equal ones in a group are neighbours.
    void use_state(uint32_t offset) {
        if (offset != state_offset_) {
            state_offset_ = offset;
            state_ = reinterpret_cast<const DrawState*>(job_.states + offset);
            id_bits_ = queue_.use_state(*state_);
            rasterizer_ = choose_rasterizer(*state_);
        }
    }

    Tile& tile_;
    const TileJob& job_;
    FragmentQueue queue_;
    TriangleGroup group_;
    std::array<Triangle, width> waiting_;
    uint32_t waiting_count_ = 0;
    uint32_t primitive_count_ = 1; // An id of zero means that nothing shows.
    uint32_t state_offset_ = no_state;
    const DrawState* state_ = nullptr;
    Rasterizer rasterizer_ = nullptr;
    uint32_t id_bits_ = 0;
};

void render_tile(Tile& tile, const TileJob& job) {
    if (job.segments.empty() && try_skip_tile(job)) {
        return;
    }
    load_tile(tile, job);
    TileDrawer drawer(tile, job);
    for (const Segment* segment : job.segments) {
        drawer.draw(*segment);
    }
    drawer.finish();
    store_tile(tile, job);
}

} // namespace

const Kernels kernels = {widen_indices, scale_and_offset, cull_triangles, render_tile};

} // namespace pgfx::software::PGFX_ISA
