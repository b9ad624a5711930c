#include "raster/cull.hpp"

#include "raster/triangle_math.hpp"

#include <algorithm>
#include <bit>

namespace pgfx::software::PGFX_ISA {

IndexRange widen_indices(const std::byte* indices, uint32_t index_bytes, uint32_t count, uint32_t* widened) {
    Words least = ~Words{};
    Words greatest{};
    for (uint32_t first = 0; first < count; first += width) {
        const std::byte* source = indices + size_t{first} * index_bytes;
        const Ints values = index_bytes == 2 ? load_widened(reinterpret_cast<const uint16_t*>(source)) : load(source);
        const Ints beyond = lane_numbers >= static_cast<int32_t>(count - first);
        store(widened + first, values);
        least = min(least, reinterpret_cast<Words>(values | beyond));
        greatest = max(greatest, reinterpret_cast<Words>(values & ~beyond));
    }
    IndexRange range{least[0], greatest[0]};
#pragma GCC unroll 8
    for (uint32_t lane = 1; lane < width; ++lane) {
        range = {std::min(range.least, +least[lane]), std::max(range.greatest, +greatest[lane])};
    }
    return range;
}

void scale_and_offset(uint32_t* numbers, uint32_t count, uint32_t stride, uint32_t base) {
    for (uint32_t first = 0; first < count; first += width) {
        store(numbers + first, load<Words>(numbers + first) * stride + base);
    }
}

uint32_t cull_triangles(const CullJob& job) {
    const RasterState& raster = *job.state->raster;
    const PixelRange scissor = job.state->scissor;
    const Ints keep_counter_clockwise = splat(raster.culled[0] ? 0 : -1);
    const Ints keep_clockwise = splat(raster.culled[1] ? 0 : -1);
    const bool multisampled = raster.multisampled;
    const std::byte* geometry = job.geometry;
    const Ints4 state = splat<Ints4>(static_cast<int32_t>(job.state_offset));
    Triangle* triangles = job.triangles;
    uint32_t kept = 0;
    for (uint32_t first = 0; first < job.count; first += width) {
        const uint32_t* corners = job.corners + 3 * first;
        Corners x;
        Corners y;
#pragma GCC unroll 3
        for (uint32_t corner = 0; corner < 3; ++corner) {
            const Columns vertex = load_columns([&](uint32_t lane) { return geometry + corners[3 * lane + corner]; });
            x[corner] = vertex[0];
            y[corner] = vertex[1];
        }
        const Span across = pixel_span(x, multisampled);
        const Span down = pixel_span(y, multisampled);
        const Ints first_x = max(across.first, splat(scissor.first_x));
        const Ints first_y = max(down.first, splat(scissor.first_y));
        const Ints last_x = min(across.last, splat(scissor.last_x));
        const Ints last_y = min(down.last, splat(scissor.last_y));
        const Floats area = double_area(x, y);
        const Ints faces = ((area < 0) & keep_counter_clockwise) | ((area > 0) & keep_clockwise);
        const Ints missing =
            (last_x - first_x) | (last_y - first_y) | (static_cast<int32_t>(job.count - first - 1) - lane_numbers);
        const uint32_t survivors = sign_bits(faces & ~missing);
        if (survivors == 0) {
            continue;
        }
        const Ints tiles = first_x >> tile_bits | (first_y >> tile_bits) << 8 | (last_x >> tile_bits) << 16 |
                           (last_y >> tile_bits) << 24;
        store(job.tiles + kept, permute(tiles, compression(survivors)));
#pragma GCC unroll 8
        for (uint32_t lane = 0; lane < width; ++lane) {
            store(triangles + kept, __builtin_shufflevector(load<Ints4>(corners + 3 * lane), state, 0, 1, 2, 7));
            kept += (survivors >> lane) & 1;
        }
    }
    return kept;
}

} // namespace pgfx::software::PGFX_ISA
