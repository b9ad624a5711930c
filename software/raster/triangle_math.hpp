// What culling and set-up both work out, for eight triangles at once.
#pragma once

#include "raster/records.hpp"
#include "raster/simd.hpp"

namespace pgfx::software::PGFX_ISA {

/// The x or the y of the three corners, in sub-pixels.
using Corners = std::array<Ints, 3>;

/// Pixels along one axis; both ends are included.
struct Span {
    Ints first;
    Ints last;
};

/// The pixels that have a sample between the corners.
PGFX_INLINE Span pixel_span(const Corners& corners, bool multisampled) {
    const int32_t reach = multisampled ? sample_offsets_x[1] : 0;
    const Ints least = min(min(corners[0], corners[1]), corners[2]);
    const Ints greatest = max(max(corners[0], corners[1]), corners[2]);
    return {(least + (subpixels / 2 - 1 - reach)) >> subpixel_bits,
            (greatest + (reach - subpixels / 2)) >> subpixel_bits};
}

/// Below this, in magnitude, two products of differences add up within 32 bits.
inline constexpr int32_t small_difference = 1 << 15;

PGFX_INLINE Ints magnitude(Ints a) {
    return a < 0 ? -a : a;
}

/// a * b + c * d for operands of up to 25 bits, which a double holds exactly.
PGFX_INLINE Doubles4 exact_dot(Ints4 a, Ints4 b, Ints4 c, Ints4 d) {
    return to_doubles(a) * to_doubles(b) + to_doubles(c) * to_doubles(d);
}

/// Twice the signed area, rounded once. It is positive if the triangle is clockwise in the picture.
PGFX_INLINE Floats double_area(const Corners& x, const Corners& y) {
    const Ints a = x[1] - x[0];
    const Ints b = y[2] - y[0];
    const Ints c = x[2] - x[0];
    const Ints d = y[0] - y[1];
    if (sign_bits((magnitude(a) | magnitude(b) | magnitude(c) | magnitude(d)) >= small_difference) == 0) {
        return to_floats(a * b + c * d);
    }
    const Doubles4 low = exact_dot(low_half(a), low_half(b), low_half(c), low_half(d));
    const Doubles4 high = exact_dot(high_half(a), high_half(b), high_half(c), high_half(d));
    return as_floats(
        join(as_ints(__builtin_convertvector(low, Floats4)), as_ints(__builtin_convertvector(high, Floats4))));
}

} // namespace pgfx::software::PGFX_ISA
