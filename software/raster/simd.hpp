// Vectors of eight lanes. Every operation is exact, so each instruction set gives the same bits.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#if defined(__AVX2__)
#include <immintrin.h>
#define PGFX_ISA avx2
#else
#define PGFX_ISA portable
#endif

#define PGFX_INLINE [[gnu::always_inline]] inline

namespace pgfx::software::PGFX_ISA {

// A comparison gives all ones or zero in each lane. Signed lanes wrap, by -fwrapv.
using Ints = int32_t __attribute__((vector_size(32)));
using Words = uint32_t __attribute__((vector_size(32)));
using Floats = float __attribute__((vector_size(32)));
using Ints4 = int32_t __attribute__((vector_size(16)));
using Floats4 = float __attribute__((vector_size(16)));
using Doubles4 = double __attribute__((vector_size(32)));

inline constexpr uint32_t width = 8;
inline constexpr Ints lane_numbers = {0, 1, 2, 3, 4, 5, 6, 7};

template <class Vector = Ints>
PGFX_INLINE Vector load(const void* address) {
    Vector vector;
    std::memcpy(&vector, address, sizeof vector);
    return vector;
}

template <class Vector>
PGFX_INLINE void store(void* address, Vector vector) {
    std::memcpy(address, &vector, sizeof vector);
}

template <class Vector = Ints, class Scalar>
PGFX_INLINE Vector splat(Scalar value) {
    return value - Vector{}; // Unlike an addition, this keeps the sign of a zero, so it costs nothing.
}

template <class Vector>
PGFX_INLINE Vector min(Vector a, Vector b) {
    return a < b ? a : b;
}

template <class Vector>
PGFX_INLINE Vector max(Vector a, Vector b) {
    return a > b ? a : b;
}

PGFX_INLINE Ints as_ints(Floats a) {
    return reinterpret_cast<Ints>(a);
}
PGFX_INLINE Ints4 as_ints(Floats4 a) {
    return reinterpret_cast<Ints4>(a);
}
PGFX_INLINE Floats as_floats(Ints a) {
    return reinterpret_cast<Floats>(a);
}
PGFX_INLINE Floats4 as_floats(Ints4 a) {
    return reinterpret_cast<Floats4>(a);
}
PGFX_INLINE Floats to_floats(Ints a) {
    return __builtin_convertvector(a, Floats);
}
PGFX_INLINE Floats4 to_floats(Ints4 a) {
    return __builtin_convertvector(a, Floats4);
}
PGFX_INLINE Ints4 low_half(Ints a) {
    return __builtin_shufflevector(a, a, 0, 1, 2, 3);
}
PGFX_INLINE Ints4 high_half(Ints a) {
    return __builtin_shufflevector(a, a, 4, 5, 6, 7);
}

#if defined(__AVX2__)

PGFX_INLINE __m256i raw(Ints a) {
    return reinterpret_cast<__m256i>(a);
}
PGFX_INLINE __m128i raw(Ints4 a) {
    return reinterpret_cast<__m128i>(a);
}
PGFX_INLINE Ints join(Ints4 low, Ints4 high) {
    return reinterpret_cast<Ints>(_mm256_set_m128i(raw(high), raw(low)));
}
PGFX_INLINE Doubles4 to_doubles(Ints4 a) {
    return _mm256_cvtepi32_pd(raw(a));
}
PGFX_INLINE Doubles4 min(Doubles4 a, Doubles4 b) {
    return _mm256_min_pd(a, b);
}
PGFX_INLINE Doubles4 max(Doubles4 a, Doubles4 b) {
    return _mm256_max_pd(a, b);
}
PGFX_INLINE uint32_t sign_bits(Ints a) {
    return static_cast<uint32_t>(_mm256_movemask_ps(as_floats(a)));
}
PGFX_INLINE uint32_t sign_bits(Ints4 a) {
    return static_cast<uint32_t>(_mm_movemask_ps(as_floats(a)));
}

PGFX_INLINE Ints select(Ints signs, Ints if_set, Ints if_clear) {
    return as_ints(_mm256_blendv_ps(as_floats(if_clear), as_floats(if_set), as_floats(signs)));
}

PGFX_INLINE Ints permute(Ints a, Ints lanes) {
    return reinterpret_cast<Ints>(_mm256_permutevar8x32_epi32(raw(a), raw(lanes)));
}

PGFX_INLINE Ints load_widened(const uint16_t* address) {
    return reinterpret_cast<Ints>(_mm256_cvtepu16_epi32(raw(load<Ints4>(address))));
}

PGFX_INLINE Ints4 widen_fields(uint64_t fields) {
    return reinterpret_cast<Ints4>(_mm_cvtepu16_epi32(_mm_cvtsi64_si128(static_cast<int64_t>(fields))));
}

#else

/// Each 16 bits become a lane.
PGFX_INLINE Ints4 widen_fields(uint64_t fields) {
    using Shorts = uint16_t __attribute__((vector_size(8)));
    return __builtin_convertvector(load<Shorts>(&fields), Ints4);
}

PGFX_INLINE Ints join(Ints4 low, Ints4 high) {
    return __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7);
}
PGFX_INLINE Doubles4 to_doubles(Ints4 a) {
    return __builtin_convertvector(a, Doubles4);
}

/// Bit i is the sign of lane i.
template <class Vector>
inline uint32_t sign_bits(Vector a) {
    uint32_t bits = 0;
    for (uint32_t lane = 0; lane < sizeof a / 4; ++lane) {
        bits |= (static_cast<uint32_t>(a[lane]) >> 31) << lane;
    }
    return bits;
}

/// Chooses by the sign of each lane of `signs`.
PGFX_INLINE Ints select(Ints signs, Ints if_set, Ints if_clear) {
    return if_clear ^ ((if_clear ^ if_set) & (signs >> 31));
}

/// Only the low three bits of each of `lanes` count.
inline Ints permute(Ints a, Ints lanes) {
    Ints result{};
    for (uint32_t lane = 0; lane < width; ++lane) {
        result[lane] = a[lanes[lane] & 7];
    }
    return result;
}

PGFX_INLINE Ints load_widened(const uint16_t* address) {
    using Shorts = uint16_t __attribute__((vector_size(16)));
    return __builtin_convertvector(load<Shorts>(address), Ints);
}

#endif

PGFX_INLINE Ints4 select(Ints4 signs, Ints4 if_set, Ints4 if_clear) {
    return signs < 0 ? if_set : if_clear;
}

/// The permutation that moves the lanes whose bits are set to the front, in order.
PGFX_INLINE Ints compression(uint32_t bits) {
    static constexpr auto nibbles = [] {
        std::array<int32_t, 256> table{};
        for (uint32_t chosen = 0; chosen < table.size(); ++chosen) {
            for (int32_t lane = width - 1; lane >= 0; --lane) {
                table[chosen] = ((chosen >> lane) & 1) != 0 ? table[chosen] << 4 | lane : table[chosen];
            }
        }
        return table;
    }();
    return splat(nibbles[bits]) >> (lane_numbers * 4);
}

using Columns = std::array<Ints, 4>;

/// Transposes the 4 x 4 words in each half.
PGFX_INLINE Columns transpose(Ints a, Ints b, Ints c, Ints d) {
    const Ints ab_low = __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13);
    const Ints ab_high = __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15);
    const Ints cd_low = __builtin_shufflevector(c, d, 0, 8, 1, 9, 4, 12, 5, 13);
    const Ints cd_high = __builtin_shufflevector(c, d, 2, 10, 3, 11, 6, 14, 7, 15);
    return {__builtin_shufflevector(ab_low, cd_low, 0, 1, 8, 9, 4, 5, 12, 13),
            __builtin_shufflevector(ab_low, cd_low, 2, 3, 10, 11, 6, 7, 14, 15),
            __builtin_shufflevector(ab_high, cd_high, 0, 1, 8, 9, 4, 5, 12, 13),
            __builtin_shufflevector(ab_high, cd_high, 2, 3, 10, 11, 6, 7, 14, 15)};
}

/// Four words from address_of(lane) for each lane. Plain loads and shuffles beat gathers on every processor.
template <class AddressOf>
PGFX_INLINE Columns load_columns(AddressOf address_of) {
    return transpose(join(load<Ints4>(address_of(0)), load<Ints4>(address_of(4))),
                     join(load<Ints4>(address_of(1)), load<Ints4>(address_of(5))),
                     join(load<Ints4>(address_of(2)), load<Ints4>(address_of(6))),
                     join(load<Ints4>(address_of(3)), load<Ints4>(address_of(7))));
}

template <class AddressOf>
PGFX_INLINE void store_columns(const Columns& columns, AddressOf address_of) {
    const Columns rows = transpose(columns[0], columns[1], columns[2], columns[3]);
#pragma GCC unroll 4
    for (uint32_t row = 0; row < 4; ++row) {
        store(address_of(row), low_half(rows[row]));
        store(address_of(row + 4), high_half(rows[row]));
    }
}

} // namespace pgfx::software::PGFX_ISA
