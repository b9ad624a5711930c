// The coefficients are minimax fits over the range that each function reduces its argument to.
#include "jit/math.hpp"

#include <limits>
#include <numbers>

namespace pgfx::software::jit {

namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr float smallest_normal = std::numeric_limits<float>::min();
constexpr float pi = std::numbers::pi_v<float>;
constexpr uint32_t sign_bit = 0x80000000;

/// Adding this rounds a small float to an integer, which is then in the low bits of the sum.
constexpr float rounder = 0x1.8p23F;

Value with_sign_of(Value magnitude, Value source) {
    return as_float(as_int(magnitude) ^ (as_int(source) & sign_bit));
}

/// Of a positive normal number.
Value finite_log2(Value x) {
    constexpr uint32_t root_half = 0x3F3504F3;
    const Value shifted = as_int(x) - root_half;
    const Value fraction = as_float((shifted & 0x7FFFFF) + root_half) - 1.0F;
    const Value ratio = polynomial(fraction, {1.4426949F, -0.721352816F, 0.480923235F, -0.360239625F, 0.287098706F,
                                              -0.248876885F, 0.234042302F, -0.145811513F});
    return fma(fraction, ratio, to_float(shift_right_signed(shifted, 23)));
}

/// An angle as a number of quarter turns, and the sine and cosine of what is left.
struct ReducedAngle {
    Value quarters;
    Value sine;
    Value cosine;
};

ReducedAngle reduce_angle(Value x) {
    constexpr auto half_pi_low = static_cast<float>(std::numbers::pi / 2 - pi / 2);
    const Value rounded = fma(x, 2 / pi, rounder);
    const Value quarters = rounded - rounder;
    // The clamp matters only past 2^22, where it keeps the results between -1 and 1.
    const Value rest = clamp(fma(quarters, -half_pi_low, fma(quarters, -pi / 2, x)), -1.0F, 1.0F);
    const Value square = rest * rest;
    return {as_int(rounded), rest * polynomial(square, {1.0F, -0.166666552F, 0.008332178F, -0.000195172994F}),
            polynomial(square, {1.0F, -0.499998957F, 0.041656293F, -0.0013597823F})};
}

Value sine_after(const ReducedAngle& angle, Value quarters) {
    return with_sign_of(select((quarters << 31) < 0, angle.cosine, angle.sine), quarters << 30);
}

/// From 0 to 1.
Value small_atan(Value x) {
    return x * polynomial(x * x, {1.0F, -0.333324641F, 0.199756086F, -0.140503749F, 0.0999545455F, -0.0606097616F,
                                  0.0250354353F, -0.00490984786F});
}

} // namespace

Value polynomial(Value x, std::initializer_list<float> coefficients) {
    auto coefficient = std::rbegin(coefficients);
    Value sum = x.builder().constant(x.type(), *coefficient);
    while (++coefficient != std::rend(coefficients)) {
        sum = fma(sum, x, *coefficient);
    }
    return sum;
}

Value inverse_sqrt(Value x) {
    return 1.0F / sqrt(x);
}

Value exp2(Value x) {
    // At the ends of this range the exponent's bits come out as exactly zero and infinity.
    const Value bounded = min(128.0F, max(-127.0F, x));
    const Value rounded = bounded + rounder;
    const Value power = polynomial(bounded - (rounded - rounder),
                                   {1.0F, 0.693147004F, 0.240222424F, 0.0555073358F, 0.00967151299F, 0.00132647273F});
    return as_float(as_int(power) + (as_int(rounded) << 23));
}

Value log2(Value x) {
    const Value below_normal = select(x > -smallest_normal, x.builder().constant(x.type(), -infinity), not_a_number);
    return select(x < smallest_normal, below_normal, select(x < infinity, finite_log2(x), x));
}

Value exp(Value x) {
    return exp2(x * std::numbers::log2e_v<float>);
}

Value log(Value x) {
    return log2(x) * std::numbers::ln2_v<float>;
}

Value pow(Value x, Value y) {
    // A negative base, whose power is undefined, counts as zero. A finite logarithm of zero makes pow(0, 0) one.
    return exp2(y * select(x < smallest_normal, std::numeric_limits<float>::lowest(), finite_log2(x)));
}

Value sin(Value x) {
    const ReducedAngle angle = reduce_angle(x);
    return sine_after(angle, angle.quarters);
}

Value cos(Value x) {
    const ReducedAngle angle = reduce_angle(x);
    return sine_after(angle, angle.quarters + 1);
}

Value tan(Value x) {
    return sin(x) / cos(x);
}

Value asin(Value x) {
    return atan2(x, sqrt((1.0F - x) * (1.0F + x)));
}

Value acos(Value x) {
    return atan2(sqrt((1.0F - x) * (1.0F + x)), x);
}

Value atan(Value x) {
    const Value steep = abs(x) > 1.0F;
    const Value angle = small_atan(select(steep, 1.0F / abs(x), abs(x)));
    return with_sign_of(select(steep, pi / 2 - angle, angle), x);
}

Value atan2(Value y, Value x) {
    const Value steep = abs(y) > abs(x);
    const Value larger = select(steep, abs(y), abs(x));
    const Value smaller = select(steep, abs(x), abs(y));
    const Value slope = select(equal(larger, 0.0F), 0.0F, select(equal(larger, smaller), 1.0F, smaller / larger));
    const Value angle = small_atan(slope);
    const Value acute = select(steep, pi / 2 - angle, angle);
    return with_sign_of(select(as_int(x) < 0, pi - acute, acute), y);
}

Value half_to_float(Value bits) {
    if (bits.builder().isa() != Isa::portable) {
        return native_half_to_float(resize(bits, Scalar::i16));
    }
    const Value magnitude = bits & 0x7FFF;
    const Value denormal = as_int(to_float(magnitude) * 0x1p-24F);
    const Value normal = (magnitude << 13) + ((127 - 15) << 23);
    const Value special = (magnitude << 13) | 0x7F800000 | (resize(magnitude > 0x7C00, Scalar::i32) << 22);
    return with_sign_of(select(magnitude < 0x400, denormal, select(magnitude < 0x7C00, normal, special)), bits << 16);
}

Value float_to_half(Value x) {
    if (x.builder().isa() != Isa::portable) {
        return resize(native_float_to_half(x), Scalar::i32);
    }
    const Value magnitude = as_int(abs(x));
    const Value denormal = as_int(abs(x) + 0.5F) - 0x3F000000;
    const Value normal = min((magnitude - ((127 - 15) << 23) + 0xFFF + ((magnitude >> 13) & 1)) >> 13, 0x7C00);
    const Value quiet = 0x7E00 | ((magnitude >> 13) & 0x3FF);
    const Value half = select(magnitude < 0x38800000, denormal, select(magnitude > 0x7F800000, quiet, normal));
    return half | ((as_int(x) >> 16) & 0x8000);
}

} // namespace pgfx::software::jit
