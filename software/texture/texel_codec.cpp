#include "texture/texel_codec.hpp"

#include "jit/math.hpp"
#include "texture/srgb.hpp"

#include <algorithm>
#include <bit>

namespace pgfx::software {

namespace {

using namespace jit;

/// Where a channel lies in a texel, and what its bits mean.
struct Field {
    uint32_t word = 0;
    uint32_t shift = 0;
    uint32_t bits = 0; // Zero if the format lacks the channel.
    pgfx_numeric numeric = PGFX_NUMERIC_NONE;

    uint32_t maximum() const { return UINT32_MAX >> (32 - bits); }
    int32_t signed_maximum() const { return static_cast<int32_t>(maximum() >> 1); }
};

Field field_of(pgfx_format format, uint32_t channel) {
    const pgfx_format_info& info =
        *pgfx_describe_format(format == PGFX_FORMAT_D32_FLOAT_S8_UINT ? PGFX_FORMAT_D32_FLOAT : format);
    if (channel >= info.channels) {
        return {.numeric = info.numeric};
    }
    if (format == PGFX_FORMAT_RG11B10_UFLOAT) {
        return {0, 11 * channel, channel < 2 ? 11U : 10U, info.numeric};
    }
    if (info.layout == PGFX_LAYOUT_PACKED) {
        return {0, 10 * channel, channel < 3 ? 10U : 2U, info.numeric};
    }
    const uint32_t bits = 8 * info.block_bytes / info.channels;
    const uint32_t first = bits * (info.layout == PGFX_LAYOUT_BGRA && channel < 3 ? 2 - channel : channel);
    const bool is_linear_alpha = info.numeric == PGFX_NUMERIC_SRGB && channel == 3;
    return {first / 32, first % 32, bits, is_linear_alpha ? PGFX_NUMERIC_UNORM : info.numeric};
}

// Above the linear toe, 255 times the sRGB encoding is within 0.009 of this polynomial in the fourth root.
constexpr float srgb_toe_end = 0.0031308F;
constexpr float srgb_toe_slope = 12.92F * 255;
constexpr std::initializer_list<float> srgb_curve = {-16.4759445F, 50.0146675F, 286.283752F, -85.5528183F, 20.7391129F};

Value srgb_table(Builder& builder) {
    static const std::array<float, 256> table = [] {
        std::array<float, 256> values{};
        for (size_t code = 0; code < values.size(); ++code) {
            values[code] = static_cast<float>(srgb_to_linear(code / 255.0));
        }
        return values;
    }();
    return builder.table(std::as_bytes(std::span(table)));
}

Value decode_field(const Field& field, Value word) {
    if (field.bits == 32) {
        return field.numeric == PGFX_NUMERIC_FLOAT ? as_float(word) : word;
    }
    const Value shifted = field.shift != 0 ? word >> field.shift : word;
    const Value bits = field.shift + field.bits < 32 ? shifted & field.maximum() : shifted;
    const Value with_sign = shift_right_signed(word << (32 - field.shift - field.bits), 32 - field.bits);
    switch (field.numeric) {
    case PGFX_NUMERIC_UNORM:
        return field.bits == 8 ? to_float(bits) * (1.0F / 255) : to_float(bits) / field.maximum();
    case PGFX_NUMERIC_SNORM:
        return max(to_float(with_sign) / field.signed_maximum(), -1.0F);
    case PGFX_NUMERIC_SINT:
        return with_sign;
    case PGFX_NUMERIC_FLOAT:
        return half_to_float(bits);
    case PGFX_NUMERIC_UFLOAT:
        return half_to_float(bits << (15 - field.bits));
    case PGFX_NUMERIC_SRGB:
        return gather(Scalar::f32, srgb_table(word.builder()), bits, sizeof(float));
    default:
        return bits;
    }
}

// Floats with five bits of exponent, like a half, and `fraction` bits after them.
constexpr int32_t float_infinity = 0x7F800000;
constexpr int32_t smallest_normal_half = 0x38800000;
constexpr int32_t half_bias_change = (127 - 15) << 23;

/// Adding this float leaves a denormal's bits, rounded, at the bottom of the sum.
constexpr int32_t denormal_rounder(uint32_t fraction) {
    return static_cast<int32_t>(127 + 9 - fraction) << 23;
}

/// A finite number stays finite, and a negative one becomes zero.
Value encode_unsigned_float(Value x, uint32_t fraction) {
    const uint32_t dropped = 23 - fraction;
    const uint32_t infinity = 31U << fraction;
    const Value size = as_int(max(x, 0.0F));
    const Value denormal =
        as_int(as_float(size) + std::bit_cast<float>(denormal_rounder(fraction))) - denormal_rounder(fraction);
    const Value normal = (size - half_bias_change + ((1 << (dropped - 1)) - 1) + ((size >> dropped) & 1)) >> dropped;
    const Value finite = select(size < smallest_normal_half, denormal, min(normal, infinity - 1));
    return select(not_equal(x, x), infinity | (1U << (fraction - 1)),
                  select(equal(size, float_infinity), infinity, finite));
}

/// The same on the host; or, if `may_overflow`, the size of a half.
uint32_t encode_unsigned_float(float x, uint32_t fraction, bool may_overflow) {
    const uint32_t dropped = 23 - fraction;
    const uint32_t infinity = 31U << fraction;
    const auto size = std::bit_cast<int32_t>(x > 0 ? x : 0.0F);
    if (std::isnan(x)) {
        return infinity | (1U << (fraction - 1));
    }
    if (size < smallest_normal_half) {
        return std::bit_cast<int32_t>(std::bit_cast<float>(size) + std::bit_cast<float>(denormal_rounder(fraction))) -
               denormal_rounder(fraction);
    }
    const uint32_t normal = (size - half_bias_change + ((1 << (dropped - 1)) - 1) + ((size >> dropped) & 1)) >> dropped;
    return std::min(normal, may_overflow || size == float_infinity ? infinity : infinity - 1);
}

Value encode_srgb(Value linear) {
    const Value x = clamp(linear, 0.0F, 1.0F);
    return round_to_int(select(x < srgb_toe_end, x * srgb_toe_slope, polynomial(sqrt(sqrt(x)), srgb_curve)));
}

uint32_t encode_srgb(float x) {
    const float root = std::sqrt(std::sqrt(x));
    float curve = 0;
    for (auto coefficient = std::rbegin(srgb_curve); coefficient != std::rend(srgb_curve); ++coefficient) {
        curve = std::fma(curve, root, *coefficient);
    }
    return std::lrint(x < srgb_toe_end ? x * srgb_toe_slope : curve);
}

Value encode_field(const Field& field, Value value) {
    if (field.bits == 32) {
        return as_int(value);
    }
    const Value x = as_float(value);
    switch (field.numeric) {
    case PGFX_NUMERIC_UNORM:
        return round_to_int(clamp(x, 0.0F, 1.0F) * field.maximum());
    case PGFX_NUMERIC_SNORM:
        return round_to_int(select(equal(x, x), clamp(x, -1.0F, 1.0F), 0.0F) * field.signed_maximum()) &
               field.maximum();
    case PGFX_NUMERIC_UINT:
        return min_unsigned(as_int(value), field.maximum());
    case PGFX_NUMERIC_SINT:
        return clamp(as_int(value), -field.signed_maximum() - 1, field.signed_maximum()) & field.maximum();
    case PGFX_NUMERIC_FLOAT:
        return float_to_half(x);
    case PGFX_NUMERIC_UFLOAT:
        return encode_unsigned_float(x, field.bits - 5);
    default:
        return encode_srgb(x);
    }
}

uint32_t encode_field(const Field& field, uint32_t value) {
    if (field.bits == 32) {
        return value;
    }
    const auto x = std::bit_cast<float>(value);
    const auto bounded = [&](float low) { return std::isnan(x) ? 0.0F : std::clamp(x, low, 1.0F); };
    switch (field.numeric) {
    case PGFX_NUMERIC_UNORM:
        return std::lrint(bounded(0) * static_cast<float>(field.maximum()));
    case PGFX_NUMERIC_SNORM:
        return std::lrint(bounded(-1) * static_cast<float>(field.signed_maximum())) & field.maximum();
    case PGFX_NUMERIC_UINT:
        return std::min(value, field.maximum());
    case PGFX_NUMERIC_SINT:
        return std::clamp(static_cast<int32_t>(value), -field.signed_maximum() - 1, field.signed_maximum()) &
               field.maximum();
    case PGFX_NUMERIC_FLOAT:
        return ((value >> 16) & 0x8000) | (encode_unsigned_float(std::abs(x), 10, true) & 0x7FFF);
    case PGFX_NUMERIC_UFLOAT:
        return encode_unsigned_float(x, field.bits - 5, false);
    default:
        return encode_srgb(bounded(0));
    }
}

} // namespace

uint32_t word_count(pgfx_format format) {
    return format == PGFX_FORMAT_D32_FLOAT_S8_UINT ? 1 : (pgfx_describe_format(format)->block_bytes + 3) / 4;
}

bool is_integer(pgfx_format format) {
    const pgfx_numeric numeric = pgfx_describe_format(format)->numeric;
    return numeric == PGFX_NUMERIC_UINT || numeric == PGFX_NUMERIC_SINT;
}

Channels decode_texel(pgfx_format format, const TexelWords& words) {
    const Type type = words[0].type().with(is_integer(format) ? Scalar::i32 : Scalar::f32);
    Channels channels;
    for (uint32_t channel = 0; channel < 4; ++channel) {
        const Field field = field_of(format, channel);
        channels[channel] = field.bits != 0 ? decode_field(field, as_int(words[field.word]))
                                            : words[0].builder().constant(type, channel == 3 ? 1 : 0);
    }
    return channels;
}

TexelWords encode_texel(pgfx_format format, const Channels& channels) {
    TexelWords words;
    for (uint32_t channel = 0; channel < 4; ++channel) {
        const Field field = field_of(format, channel);
        if (field.bits != 0) {
            const Value bits = broadcast(encode_field(field, channels[channel]) << field.shift);
            words[field.word] = words[field.word].empty() ? bits : words[field.word] | bits;
        }
    }
    return words;
}

std::array<uint32_t, 4> channel_bits(pgfx_format format, uint64_t channels) {
    std::array<uint32_t, 4> words{};
    for (uint32_t channel = 0; channel < 4; ++channel) {
        const Field field = field_of(format, channel);
        if (field.bits != 0 && ((channels >> channel) & 1) != 0) {
            words[field.word] |= field.maximum() << field.shift;
        }
    }
    return words;
}

std::array<uint32_t, 4> encode_clear_color(pgfx_format format, const pgfx_clear_color& color) {
    const auto values = std::bit_cast<std::array<uint32_t, 4>>(color);
    std::array<uint32_t, 4> words{};
    for (uint32_t channel = 0; channel < 4; ++channel) {
        const Field field = field_of(format, channel);
        if (field.bits != 0) {
            words[field.word] |= encode_field(field, values[channel]) << field.shift;
        }
    }
    return words;
}

} // namespace pgfx::software
