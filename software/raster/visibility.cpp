#include "raster/visibility.hpp"

#include <bit>

namespace pgfx::software::PGFX_ISA {
namespace {

PGFX_INLINE Ints first_of_each_quad(Ints ids) {
    return __builtin_shufflevector(ids, ids, 0, 0, 0, 0, 4, 4, 4, 4);
}

/// Collects two quads at a time.
template <uint32_t Samples>
class Collector {
public:
    explicit Collector(Tile& tile) : tile_(tile) {}

    VisibleCounts counts() const { return counts_; }

    PGFX_INLINE void collect(uint32_t position) {
        uint32_t* visible = &tile_.visible[position];
        std::array<Ints, Samples> ids;
        Ints any{};
        Ints differences{};
#pragma GCC unroll 4
        for (uint32_t sample = 0; sample < Samples; ++sample) {
            ids[sample] = load(visible + sample * plane_words);
            any |= ids[sample];
            differences |= ids[sample] ^ first_of_each_quad(ids[0]);
        }
        uint32_t waiting = sign_bits(any != 0);
        if (waiting == 0) {
            return;
        }
        const uint32_t alike = sign_bits(differences == 0) & waiting;
        waiting &= ~(add_whole_quad(position, visible[0], alike & 0xF) |
                     add_whole_quad(position + 4, visible[4], alike >> 4) << 4);
        if (Samples == 1 || waiting != 0) {
            add_parts(position, ids, waiting);
        }
#pragma GCC unroll 4
        for (uint32_t sample = 0; sample < Samples; ++sample) {
            store(visible + sample * plane_words, Ints{});
        }
    }

private:
    // Gives the lanes that it took. Like add_pixels it doesn't branch, since no pattern would predict it.
    PGFX_INLINE uint32_t add_whole_quad(uint32_t position, uint32_t id, uint32_t alike) {
        constexpr uint32_t full_coverage = (1U << (4 * Samples)) - 1;
        const uint32_t whole = (alike + 1) >> 4;
        tile_.quads.places[counts_.quads] = position | full_coverage << coverage_shift;
        tile_.quads.ids[counts_.quads] = id;
        counts_.quads += whole;
        return whole * 0xF;
    }

    PGFX_INLINE void add_parts(uint32_t position, const std::array<Ints, Samples>& ids, uint32_t lanes) {
        uint32_t for_pixels = 0; // These two have a byte for each sample.
        uint32_t for_quads = 0;
#pragma GCC unroll 4
        for (uint32_t sample = 0; sample < Samples; ++sample) {
            for_pixels |= (sign_bits(ids[sample]) & lanes) << (8 * sample);
            for_quads |= (sign_bits(ids[sample] > 0) & lanes) << (8 * sample);
        }
        if (Samples == 1 || for_pixels != 0) {
            add_pixels(position, ids, for_pixels);
        }
        add_partial_quads(position, ids, for_quads);
    }

    // A primitive is listed at the first sample of a pixel that shows it, with the later ones in its coverage.
    PGFX_INLINE void add_pixels(uint32_t position, const std::array<Ints, Samples>& ids, uint32_t waiting) {
        std::array<Ints, Samples> listed{};
#pragma GCC unroll 4
        for (uint32_t sample = 0; sample < Samples; ++sample) {
            Ints places = lane_numbers + static_cast<int32_t>(position | 1U << (coverage_shift + 4 * sample));
#pragma GCC unroll 4
            for (uint32_t later = sample + 1; later < Samples; ++later) {
                const Ints same = ids[later] == ids[sample];
                places |= same & (1 << (coverage_shift + 4 * later));
                listed[later] |= same;
            }
            const uint32_t lanes = (waiting >> (8 * sample)) & sign_bits(~listed[sample]);
            const Ints order = compression(lanes);
            store(&tile_.pixels.places[counts_.pixels], permute(places, order));
            store(&tile_.pixels.ids[counts_.pixels], permute(ids[sample], order));
            counts_.pixels += std::popcount(lanes);
        }
    }

    PGFX_INLINE void add_partial_quads(uint32_t position, const std::array<Ints, Samples>& ids, uint32_t waiting) {
        while (waiting != 0) {
            const auto first = static_cast<uint32_t>(std::countr_zero(waiting));
            const uint32_t quad = first & 4;
            const uint32_t id = tile_.visible[first / 8 * plane_words + position + first % 8];
            uint32_t coverage = 0;
#pragma GCC unroll 4
            for (uint32_t sample = 0; sample < Samples; ++sample) {
                const uint32_t pixels = (sign_bits(ids[sample] == static_cast<int32_t>(id)) >> quad) & 0xF;
                coverage |= pixels << (4 * sample);
                waiting &= ~(pixels << (8 * sample + quad));
            }
            tile_.quads.places[counts_.quads] = (position + quad) | coverage << coverage_shift;
            tile_.quads.ids[counts_.quads++] = id;
        }
    }

    Tile& tile_;
    VisibleCounts counts_;
};

template <uint32_t Samples>
VisibleCounts collect_area(Tile& tile, const PixelRange& area) {
    Collector<Samples> collector(tile);
    for (int32_t y = area.first_y & ~1; y <= area.last_y; y += 2) {
        const uint32_t last = plane_position(area.last_x & ~3, y);
        for (uint32_t position = plane_position(area.first_x & ~3, y); position <= last; position += width) {
            collector.collect(position);
        }
    }
    return collector.counts();
}

} // namespace

VisibleCounts collect_visible(Tile& tile, const PixelRange& area, uint32_t samples) {
    return samples == 1 ? collect_area<1>(tile, area) : collect_area<max_samples>(tile, area);
}

} // namespace pgfx::software::PGFX_ISA
