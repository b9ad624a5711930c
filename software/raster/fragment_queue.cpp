#include "raster/fragment_queue.hpp"

#include "raster/depth_stencil.hpp"
#include "raster/visibility.hpp"

namespace pgfx::software::PGFX_ISA {
namespace {

constexpr uint32_t position_bits = (1U << coverage_shift) - 1;

void run_late_tests(const FragmentJob* job, uint32_t* places, const uint32_t* ids, const float* depths) {
    const DrawState& state = *job->state;
    const bool multisampled = state.raster->multisampled;
    uint32_t passed = 0;
    for (uint32_t quad = 0; quad < quads_per_packet; ++quad) {
        const uint32_t position = places[quad] & position_bits;
        const Primitive& primitive = job->primitives[ids[quad]];
        const Floats4 x = to_floats(static_cast<int32_t>(position % quad_row_words / 2) + Ints4{0, 1, 0, 1});
        const Floats4 y = to_floats(static_cast<int32_t>(position / quad_row_words * 2) + Ints4{0, 0, 1, 1});
        const Floats4 centre = depths != nullptr ? load<Floats4>(depths + 4 * quad) : centre_depth(primitive, x, y);
        const Floats4 steps = multisampled && depths == nullptr ? sample_depth_steps(primitive) : Floats4{};
        uint32_t coverage = 0;
        for (uint32_t sample = 0, rest = places[quad] >> coverage_shift; rest != 0; ++sample, rest >>= 4) {
            const Ints4 covered = (static_cast<int32_t>(rest) & Ints4{1, 2, 4, 8}) != 0;
            const Floats4 depth = centre + steps[sample];
            const Ints4 passes = test_depth_and_stencil(state, primitive.front_facing != 0, covered, as_ints(depth),
                                                        job->tile->plane(first_depth_plane + sample) + position,
                                                        job->tile->plane(first_stencil_plane + sample) + position);
            coverage |= sign_bits(passes) << (4 * sample);
        }
        places[quad] = position | coverage << coverage_shift;
        passed += std::popcount(coverage);
    }
    if (state.samples_passed != nullptr) {
        state.samples_passed->fetch_add(passed, std::memory_order_relaxed);
    }
}

uint32_t state_number(uint32_t id) {
    return (id & ~id_packs_pixels) >> id_state_shift;
}

} // namespace

FragmentQueue::FragmentQueue(Tile& tile, const TileJob& job)
    : tile_(tile), job_{.primitives = tile.primitives.data(),
                        .geometry = job.geometry,
                        .colors = tile.plane(first_color_plane),
                        .tile_x = static_cast<int32_t>(job.x),
                        .tile_y = static_cast<int32_t>(job.y),
                        .late_tests = run_late_tests,
                        .tile = &tile},
      samples_(job.samples) {}

uint32_t FragmentQueue::use_state(const DrawState& state) {
    flush_ordered();
    switch (state.raster->shading) {
    case Shading::never:
        return 0;
    case Shading::deferred:
        tile_.deferred_states[deferred_state_count_] = &state;
        return deferred_state_count_++ << id_state_shift | (state.raster->packs_pixels ? id_packs_pixels : 0);
    default:
        flush_deferred();
        ordered_state_ = &state;
        return 0;
    }
}

void FragmentQueue::flush() {
    flush_ordered();
    flush_deferred();
}

void FragmentQueue::add_triangle(uint32_t end) {
    if (quad_count_ % quads_per_packet != 0) {
        keep_apart(end);
    }
    quad_count_ = end;
    constexpr uint32_t enough = 256;
    if (quad_count_ >= enough) {
        flush_ordered();
    }
}

// A packet reads all its destinations before it writes any, so two of its quads must not cover the same sample. If the
// new triangle would bring that about, its first quads move to its end and leave empty ones behind.
void FragmentQueue::keep_apart(uint32_t& end) {
    auto& [places, ids] = tile_.quads;
    const uint32_t packet = quad_count_ - quad_count_ % quads_per_packet;
    const uint32_t shared_end = std::min(end, packet + quads_per_packet);
    bool overlap = false;
    for (uint32_t later = quad_count_; later < shared_end; ++later) {
        for (uint32_t earlier = packet; earlier < quad_count_; ++earlier) {
            overlap |= ((places[earlier] ^ places[later]) & position_bits) == 0 &&
                       (places[earlier] & places[later]) > position_bits;
        }
    }
    if (!overlap) {
        return;
    }
    end = std::max(end, packet + quads_per_packet);
    for (uint32_t quad = quad_count_; quad < packet + quads_per_packet; ++quad) {
        if (quad < shared_end) {
            places[end] = places[quad];
            ids[end++] = ids[quad];
        }
        places[quad] = places[packet] & position_bits;
        ids[quad] = ids[packet];
    }
}

void FragmentQueue::flush_ordered() {
    if (quad_count_ != 0) {
        shade(*ordered_state_, tile_.quads.places.data(), tile_.quads.ids.data(), quad_count_, false);
        quad_count_ = 0;
    }
}

void FragmentQueue::flush_deferred() {
    if (dirty_[0] != nothing_dirty[0]) {
        const VisibleCounts counts = collect_visible(tile_, {dirty_[0], dirty_[1], -dirty_[2], -dirty_[3]}, samples_);
        shade_by_state(tile_.quads.places.data(), tile_.quads.ids.data(), counts.quads, false);
        shade_by_state(tile_.pixels.places.data(), tile_.pixels.ids.data(), counts.pixels, true);
    }
    dirty_ = nothing_dirty;
    deferred_state_count_ = 0;
}

void FragmentQueue::shade_by_state(uint32_t* places, uint32_t* ids, uint32_t count, bool single_pixels) {
    if (deferred_state_count_ == 1 || count == 0) {
        shade(*tile_.deferred_states[0], places, ids, count, single_pixels);
        return;
    }
    uint32_t* starts = tile_.state_starts.data();
    std::fill_n(starts, deferred_state_count_ + 1, 0);
    for (uint32_t fragment = 0; fragment < count; ++fragment) {
        ++starts[state_number(ids[fragment])];
    }
    for (uint32_t state = 1; state <= deferred_state_count_; ++state) {
        starts[state] += starts[state - 1];
    }
    for (uint32_t fragment = count; fragment-- > 0;) {
        const uint32_t target = --starts[state_number(ids[fragment])];
        tile_.sorted.places[target] = places[fragment];
        tile_.sorted.ids[target] = ids[fragment];
    }
    // Backwards, so that the padding of each run falls on one that is already shaded.
    for (uint32_t state = deferred_state_count_; state-- > 0;) {
        shade(*tile_.deferred_states[state], &tile_.sorted.places[starts[state]], &tile_.sorted.ids[starts[state]],
              starts[state + 1] - starts[state], single_pixels);
    }
}

void FragmentQueue::shade(const DrawState& state, uint32_t* places, uint32_t* ids, uint32_t count, bool single_pixels) {
    if (count == 0) {
        return;
    }
    const uint32_t last = places[count - 1];
    for (const uint32_t padding : {count, count + width}) {
        store(places + padding, splat<Words>(single_pixels ? last : last & position_bits));
        store(ids + padding, splat<Words>(ids[count - 1]));
    }
    job_.state = &state;
    job_.places = places;
    job_.ids = ids;
    job_.count = count;
    job_.single_pixels = single_pixels ? 1 : 0;
    state.raster->shade(&job_);
}

} // namespace pgfx::software::PGFX_ISA
