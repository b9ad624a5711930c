// Constant folding. Only what IEEE 754 defines to the bit is folded, so the result is the same on every machine.
#include "shader/ir/builder.hpp"

#include <bit>
#include <cmath>

namespace pgfx::ir {
namespace {

constexpr uint32_t all_ones = ~0U;
constexpr uint32_t sign_bit = 1U << 31;

uint32_t bits_of(float value) {
    return std::bit_cast<uint32_t>(value);
}

uint32_t to_half(float value) {
    const uint32_t sign = bits_of(value) >> 16 & 0x8000;
    const float size = std::fabs(value);
    if (!(size < 65520.0F)) {
        return sign | (std::isnan(value) ? 0x7E00 : 0x7C00);
    }
    const int exponent = size < 0x1p-14F ? -14 : std::ilogb(size);
    return sign | (((exponent + 14) << 10) + static_cast<uint32_t>(std::nearbyint(std::ldexp(size, 10 - exponent))));
}

uint32_t from_half(uint32_t half) {
    const uint32_t sign = (half & 0x8000) << 16;
    const uint32_t exponent = half >> 10 & 31;
    const uint32_t fraction = half & 1023;
    if (exponent == 0) {
        return sign | bits_of(static_cast<float>(fraction) * 0x1p-24F);
    }
    return sign | (exponent == 31 ? 255 : exponent + 112) << 23 | fraction << 13;
}

uint32_t reverse(uint32_t bits) {
    uint32_t reversed = 0;
    for (int bit = 0; bit < 32; ++bit) {
        reversed = reversed << 1 | (bits >> bit & 1);
    }
    return reversed;
}

uint32_t saturate(float value, double low, double high) {
    return std::isnan(value) ? 0 : static_cast<uint32_t>(static_cast<int64_t>(std::clamp<double>(value, low, high)));
}

// clang-format off
std::optional<uint32_t> evaluate_integer(Op op, uint32_t a, uint32_t b, uint32_t c) {
    const int64_t x = static_cast<int32_t>(a);
    const int64_t y = static_cast<int32_t>(b);
    switch (op) {
    case Op::iadd: return a + b;
    case Op::isub: return a - b;
    case Op::imul: return a * b;
    case Op::umul_high: return uint64_t{a} * b >> 32;
    case Op::smul_high: return x * y >> 32;
    case Op::udiv: return b == 0 ? all_ones : a / b;
    case Op::sdiv: return b == 0 ? all_ones : x / y;
    case Op::urem: return b == 0 ? all_ones : a % b;
    case Op::srem: return b == 0 ? all_ones : x % y;
    case Op::umin: return std::min(a, b);
    case Op::umax: return std::max(a, b);
    case Op::smin: return std::min(x, y);
    case Op::smax: return std::max(x, y);
    case Op::bit_and: return a & b;
    case Op::bit_or: return a | b;
    case Op::bit_xor: return a ^ b;
    case Op::bit_not: return ~a;
    case Op::shift_left: return a << (b & 31);
    case Op::shift_right: return a >> (b & 31);
    case Op::shift_right_signed: return x >> (b & 31);
    case Op::bit_count: return std::popcount(a);
    case Op::bit_reverse: return reverse(a);
    case Op::find_lowest_bit: return a == 0 ? all_ones : std::countr_zero(a);
    case Op::find_highest_bit: return 31 - std::countl_zero(a);
    case Op::ieq: return a == b;
    case Op::ine: return a != b;
    case Op::ult: return a < b;
    case Op::ule: return a <= b;
    case Op::slt: return x < y;
    case Op::sle: return x <= y;
    case Op::signed_to_float: return bits_of(static_cast<float>(x));
    case Op::unsigned_to_float: return bits_of(static_cast<float>(a));
    case Op::half_to_float: return from_half(a);
    case Op::bitcast: return a;
    case Op::select: return a != 0 ? b : c;
    default: return std::nullopt;
    }
}

std::optional<uint32_t> evaluate_real(Op op, float x, float y, float z) {
    switch (op) {
    case Op::fadd: return bits_of(x + y);
    case Op::fsub: return bits_of(x - y);
    case Op::fmul: return bits_of(x * y);
    case Op::fdiv: return bits_of(x / y);
    case Op::fma: return bits_of(std::fma(x, y, z));
    case Op::fneg: return bits_of(x) ^ sign_bit;
    case Op::fabs: return bits_of(x) & ~sign_bit;
    case Op::fmin: return bits_of(x < y ? x : y);
    case Op::fmax: return bits_of(x > y ? x : y);
    case Op::floor: return bits_of(std::floor(x));
    case Op::ceil: return bits_of(std::ceil(x));
    case Op::trunc: return bits_of(std::trunc(x));
    case Op::round_even: return bits_of(std::nearbyint(x));
    case Op::sqrt: return bits_of(std::sqrt(x));
    case Op::inverse_sqrt: return bits_of(1.0F / std::sqrt(x));
    case Op::feq: return x == y;
    case Op::fne: return x != y;
    case Op::flt: return x < y;
    case Op::fle: return x <= y;
    case Op::float_to_signed: return saturate(x, INT32_MIN, INT32_MAX);
    case Op::float_to_unsigned: return saturate(x, 0, UINT32_MAX);
    case Op::float_to_half: return to_half(x);
    default: return std::nullopt;
    }
}
// clang-format on

} // namespace

std::optional<uint32_t> evaluate(Op op, uint32_t a, uint32_t b, uint32_t c) {
    if (const auto bits = evaluate_integer(op, a, b, c)) {
        return bits;
    }
    return evaluate_real(op, std::bit_cast<float>(a), std::bit_cast<float>(b), std::bit_cast<float>(c));
}

} // namespace pgfx::ir
