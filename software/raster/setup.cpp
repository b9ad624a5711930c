#include "raster/setup.hpp"

#include "raster/triangle_math.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace pgfx::software::PGFX_ISA {
namespace {

// An edge function counts sub-pixels squared, but a step of one pixel changes it by a multiple of 256, so its low 8
// bits never decide a sign and are dropped. Far from the edge it is clamped to a value that no step in the tile can
// turn.
PGFX_INLINE Ints4 far_edge_constant(Ints4 a, Ints4 x, Ints4 b, Ints4 y, Ints4 bias) {
    constexpr double limit = 1 << 30;
    const Doubles4 shifted = (exact_dot(a, x, b, y) + to_doubles(bias)) * (1.0 / subpixels) + limit;
    const Doubles4 clamped = min(max(shifted, Doubles4{}), splat<Doubles4>(2 * limit - 1));
    return __builtin_convertvector(clamped, Ints4) - (1 << 30);
}

// `x` and `y` count from the centre of the tile's first pixel.
PGFX_INLINE void set_up_edges(const Corners& x, const Corners& y, Ints counter_clockwise, uint32_t samples,
                              TriangleGroup& group) {
    Ints spread{};
#pragma GCC unroll 3
    for (uint32_t corner = 0; corner < 3; ++corner) {
        spread |= (x[corner] + small_difference / 4) | (y[corner] + small_difference / 4);
    }
    // With every corner from -32 to 96 pixels, a difference and a coordinate are both small.
    const bool near = sign_bits((spread & -small_difference) != 0) == 0;
#pragma GCC unroll 3
    for (uint32_t from = 0; from < 3; ++from) {
        const uint32_t to = (from + 1) % 3;
        const Ints a = ((y[from] - y[to]) ^ counter_clockwise) - counter_clockwise;
        const Ints b = ((x[to] - x[from]) ^ counter_clockwise) - counter_clockwise;
        const Ints top_left = (a - (b > 0)) > 0;
        EdgeGroup& edge = group.edges[from];
        store(edge.a.data(), a);
        store(edge.b.data(), b);
        for (uint32_t sample = 0; sample < samples; ++sample) {
            const Ints dx = (samples > 1 ? sample_offsets_x[sample] : 0) - x[from];
            const Ints dy = (samples > 1 ? sample_offsets_y[sample] : 0) - y[from];
            const Ints bias = ~top_left;
            store(edge.c[sample].data(),
                  near ? (a * dx + b * dy + bias) >> subpixel_bits
                       : join(far_edge_constant(low_half(a), low_half(dx), low_half(b), low_half(dy), low_half(bias)),
                              far_edge_constant(high_half(a), high_half(dx), high_half(b), high_half(dy),
                                                high_half(bias))));
        }
    }
}

// A span that fits one block takes the nearest quad; a longer one is aligned to blocks, so that none leaves the tile.
PGFX_INLINE Ints first_block(Ints first, Ints last) {
    const Ints quad = first & ~1;
    return select(last - quad < block_size, min(quad, splat(tile_size - block_size)), first & -block_size);
}

PGFX_INLINE void set_up_bounds(const TileJob& job, const Corners& x, const Corners& y, const Columns& scissor,
                               uint32_t count, TriangleGroup& group) {
    const Span across = pixel_span(x, job.samples > 1);
    const Span down = pixel_span(y, job.samples > 1);
    const auto tile_x = static_cast<int32_t>(job.x);
    const auto tile_y = static_cast<int32_t>(job.y);
    const Ints tile_first_x = max(across.first, splat(tile_x));
    const Ints tile_first_y = max(down.first, splat(tile_y));
    const Ints tile_last_x = min(across.last, splat(tile_x + tile_size - 1));
    const Ints tile_last_y = min(down.last, splat(tile_y + tile_size - 1));
    group.scissored = sign_bits((tile_first_x - scissor[0]) | (tile_first_y - scissor[1]) | (scissor[2] - tile_last_x) |
                                (scissor[3] - tile_last_y));

    const Ints first_x = max(tile_first_x, scissor[0]) - tile_x;
    const Ints first_y = max(tile_first_y, scissor[1]) - tile_y;
    const Ints last_x = min(tile_last_x, scissor[2]) - tile_x;
    const Ints last_y = min(tile_last_y, scissor[3]) - tile_y;
    const Ints block_x = first_block(first_x, last_x);
    const Ints block_y = first_block(first_y, last_y);
    group.present = sign_bits(~((last_x - first_x) | (last_y - first_y))) & ((1U << count) - 1);
    group.one_block = sign_bits(max(last_x - block_x, last_y - block_y) < block_size);
    store(group.block_x.data(), block_x);
    store(group.block_y.data(), block_y);
    store(group.last_x.data(), last_x);
    store(group.last_y.data(), last_y);
}

float depth_bias(const RasterState& raster, const Primitive& primitive, const std::byte* geometry) {
    float resolution = 1.0F / 65535;
    if (!raster.unorm_depth) {
        float greatest = 0;
        for (const uint32_t vertex : primitive.vertices) {
            greatest = std::max(greatest, std::abs(reinterpret_cast<const Vertex*>(geometry + vertex)->z));
        }
        constexpr uint32_t exponent_bits = 0x7F800000;
        resolution = std::bit_cast<float>(std::bit_cast<uint32_t>(greatest) & exponent_bits) * 0x1p-23F;
    }
    const float slope = std::max(std::abs(primitive.z_gradient_x), std::abs(primitive.z_gradient_y));
    const float bias = slope * raster.bias_slope + resolution * raster.bias;
    if (raster.bias_clamp == 0) {
        return bias;
    }
    return raster.bias_clamp > 0 ? std::min(bias, raster.bias_clamp) : std::max(bias, raster.bias_clamp);
}

} // namespace

void set_up(const TileJob& job, const Triangle* triangles, uint32_t count, TriangleGroup& group,
            Primitive* primitives) {
    Corners x;
    Corners y;
    std::array<Floats, 3> z;
    std::array<Floats, 3> inverse_w;
#pragma GCC unroll 3
    for (uint32_t corner = 0; corner < 3; ++corner) {
        const Columns vertex =
            load_columns([&](uint32_t lane) { return job.geometry + triangles[lane].vertices[corner]; });
        x[corner] = vertex[0];
        y[corner] = vertex[1];
        z[corner] = as_floats(vertex[2]);
        inverse_w[corner] = as_floats(vertex[3]);
    }
    static_assert(offsetof(DrawState, scissor) == 0);
    set_up_bounds(job, x, y, load_columns([&](uint32_t lane) { return job.states + triangles[lane].state; }), count,
                  group);
    if (group.present == 0) {
        return;
    }
#pragma GCC unroll 3
    for (uint32_t corner = 0; corner < 3; ++corner) {
        x[corner] -= static_cast<int32_t>(job.x) * subpixels + subpixels / 2;
        y[corner] -= static_cast<int32_t>(job.y) * subpixels + subpixels / 2;
    }
    const Floats area = double_area(x, y);
    set_up_edges(x, y, area < 0, job.samples, group);

    const Floats scale = static_cast<float>(subpixels) / area;
    const Floats x1 = to_floats(y[2] - y[0]) * scale;
    const Floats y1 = to_floats(x[0] - x[2]) * scale;
    const Floats x2 = to_floats(y[0] - y[1]) * scale;
    const Floats y2 = to_floats(x[1] - x[0]) * scale;
    const Floats z1 = z[1] - z[0];
    const Floats z2 = z[2] - z[0];
    store_columns({as_ints(x1), as_ints(y1), as_ints(x2), as_ints(y2)},
                  [&](uint32_t lane) { return &primitives[lane].gradients; });
    store_columns({as_ints(to_floats(x[0]) * (1.0F / subpixels)), as_ints(to_floats(y[0]) * (1.0F / subpixels)),
                   as_ints(inverse_w[1] / inverse_w[0]), as_ints(inverse_w[2] / inverse_w[0])},
                  [&](uint32_t lane) { return &primitives[lane].x; });
    store_columns({as_ints(z[0]), as_ints(z1 * x1 + z2 * x2), as_ints(z1 * y1 + z2 * y2), as_ints(inverse_w[0])},
                  [&](uint32_t lane) { return &primitives[lane].z; });

    const uint32_t clockwise = sign_bits(area > 0);
    for (uint32_t lane = 0; lane < count; ++lane) {
        const RasterState& raster = *reinterpret_cast<const DrawState*>(job.states + triangles[lane].state)->raster;
        Primitive& primitive = primitives[lane];
        store(&primitive.vertices, load<Ints4>(&triangles[lane]));
        primitive.front_facing = -static_cast<uint32_t>(raster.front_facing[(clockwise >> lane) & 1]);
        if (raster.biases_depth) [[unlikely]] {
            primitive.z += depth_bias(raster, primitive, job.geometry);
        }
    }
}

} // namespace pgfx::software::PGFX_ISA
