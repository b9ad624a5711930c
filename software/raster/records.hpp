// What passes from the geometry stage to the tiles, and from a tile's rasteriser to its fragment shaders. Generated
// code knows these layouts.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace pgfx::software {

inline constexpr int32_t subpixel_bits = 8;
inline constexpr int32_t subpixels = 1 << subpixel_bits;

/// Positions within these pixels need no clipping in x and y. The band is 2^15 wide, which keeps an edge function's
/// change across a tile below 2^30.
inline constexpr float guard_band_low = -8191;
inline constexpr float guard_band_high = 24575;

/// Vulkan's standard positions of 4 samples, in sub-pixels from the pixel's centre.
inline constexpr std::array<int32_t, 4> sample_offsets_x = {-32, 96, -96, 32};
inline constexpr std::array<int32_t, 4> sample_offsets_y = {-96, -32, 32, 96};

/// A shaded vertex in window coordinates. Its varyings follow, a word each, up to a multiple of 16 bytes.
struct Vertex {
    /// As x: the vertex needs the clipper, and y holds the bits of the planes that it is known to be outside.
    static constexpr int32_t unprojected = INT32_MIN;

    int32_t x; // In sub-pixels.
    int32_t y;
    float z;
    float inverse_w;

    uint32_t* varyings() { return reinterpret_cast<uint32_t*>(this + 1); }
    const uint32_t* varyings() const { return reinterpret_cast<const uint32_t*>(this + 1); }
};

/// Offsets of its vertices in the geometry arena, the provoking one first, and of its DrawState in the state arena.
struct Triangle {
    std::array<uint32_t, 3> vertices;
    uint32_t state;
};

inline constexpr int32_t tile_bits = 6;
inline constexpr int32_t tile_size = 1 << tile_bits;

/// Both ends are included.
struct TileRange {
    uint8_t first_x;
    uint8_t first_y;
    uint8_t last_x;
    uint8_t last_y;
};

/// A run of triangles that a tile draws together. They follow this header.
struct alignas(16) Segment {
    Segment* next;
    uint64_t order; // A tile draws its segments by this.
    uint32_t count;
    TileRange tiles; // Of a segment that many tiles share.

    Triangle* triangles() { return reinterpret_cast<Triangle*>(this + 1); }
    const Triangle* triangles() const { return reinterpret_cast<const Triangle*>(this + 1); }
};

/// A triangle as a tile's fragment shaders need it. Every plane is relative to vertex 0, from which a pixel's distance
/// is exact, so no value depends on where the tiles lie.
struct alignas(64) Primitive {
    std::array<float, 4> gradients; // Of the linear weights of vertices 1 and 2: x, y, x, y.
    float x;                        // Of vertex 0, from the centre of the tile's first pixel.
    float y;
    std::array<float, 2> w_ratios; // w0 / w1 and w0 / w2.
    float z;
    float z_gradient_x;
    float z_gradient_y;
    float inverse_w;
    std::array<uint32_t, 3> vertices;
    uint32_t front_facing; // All ones or zero.
};

/// A tile holds each 32-bit word of each sample of each attachment as a plane. In a plane the four pixels of a 2 x 2
/// quad lie together, and the quads lie in rows.
inline constexpr uint32_t tile_pixels = tile_size * tile_size;
inline constexpr uint32_t quad_row_words = 2 * tile_size;
inline constexpr uint32_t plane_words = tile_pixels + 80; // Padded, so that planes don't share cache sets.
inline constexpr uint32_t plane_bytes = 4 * plane_words;

constexpr uint32_t plane_position(uint32_t x, uint32_t y) {
    return (y / 2) * quad_row_words + (x / 2) * 4 + (y % 2) * 2 + x % 2;
}

/// A fragment, which is a quad or a single pixel, is two words. Its place has the position of its first pixel in the
/// low half, and in the high half its coverage: bit 4 * sample + pixel. Its id has its primitive's index in the low
/// half.
inline constexpr uint32_t coverage_shift = 16;
inline constexpr uint32_t quads_per_packet = 4;

struct DrawState;
struct Tile;

/// What a fragment routine shades. The lists are padded to whole packets: quads with empty ones, pixels with copies.
struct FragmentJob {
    /// Runs the depth and stencil tests of one packet of quads, and clears the coverage that fails. `depths` has the
    /// shader's depth for each pixel, or is null.
    using LateTests = void (*)(const FragmentJob* job, uint32_t* places, const uint32_t* ids, const float* depths);

    const DrawState* state;
    const uint32_t* places;
    const uint32_t* ids;
    uint32_t count;
    uint32_t single_pixels;
    const Primitive* primitives;
    const std::byte* geometry;
    uint32_t* colors; // Target after target, then word after word, then sample after sample.
    int32_t tile_x;   // In pixels.
    int32_t tile_y;
    LateTests late_tests;
    Tile* tile;
};

using FragmentRoutine = void (*)(const FragmentJob* job);

/// Averages the four samples of each of a target's words into one plane a word.
using ResolveRoutine = void (*)(const uint32_t* samples, uint32_t* resolved);

} // namespace pgfx::software
