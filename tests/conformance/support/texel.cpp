#include "support/texel.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace conformance {
namespace {

// Where a channel lies in its texel, in bits.
struct Field {
    uint32_t offset;
    uint32_t width;
};

Field field_of(pgfx_format format, uint32_t channel) {
    const pgfx_format_info& info = info_of(format);
    if (format == PGFX_FORMAT_RG11B10_UFLOAT) {
        return {channel * 11, channel < 2 ? 11U : 10U};
    }
    if (info.layout == PGFX_LAYOUT_PACKED) {
        return {channel * 10, channel < 3 ? 10U : 2U};
    }
    const uint32_t width = info.block_bytes * 8 / info.channels;
    const uint32_t place = info.layout == PGFX_LAYOUT_BGRA && channel < 3 ? 2 - channel : channel;
    return {place * width, width};
}

uint32_t read_field(const std::byte* bytes, Field field) {
    uint64_t window = 0;
    std::memcpy(&window, bytes + field.offset / 8, (field.offset % 8 + field.width + 7) / 8);
    return static_cast<uint32_t>((window >> field.offset % 8) & ((uint64_t{1} << field.width) - 1));
}

void write_field(std::byte* bytes, Field field, uint32_t value) {
    for (uint32_t bit = 0; bit < field.width; ++bit) {
        const uint32_t place = field.offset + bit;
        bytes[place / 8] &= ~static_cast<std::byte>(1U << place % 8);
        bytes[place / 8] |= static_cast<std::byte>((value >> bit & 1U) << place % 8);
    }
}

struct FloatLayout {
    int mantissa_bits;
    int exponent_bits;

    [[nodiscard]] int bias() const { return (1 << (exponent_bits - 1)) - 1; }
};

FloatLayout float_layout(uint32_t width) {
    return width == 32 ? FloatLayout{23, 8} : FloatLayout{width == 16 ? 10 : static_cast<int>(width) - 5, 5};
}

double decode_float(uint32_t bits, uint32_t width) {
    const FloatLayout layout = float_layout(width);
    const uint32_t mantissa = bits & ((1U << layout.mantissa_bits) - 1);
    const int exponent = static_cast<int>(bits >> layout.mantissa_bits & ((1U << layout.exponent_bits) - 1));
    const double sign = (bits >> (layout.mantissa_bits + layout.exponent_bits) & 1) != 0 ? -1 : 1;
    if (exponent == (1 << layout.exponent_bits) - 1) {
        return mantissa == 0 ? sign * HUGE_VAL : any;
    }
    const uint32_t leading_one = exponent != 0 ? 1U << layout.mantissa_bits : 0;
    return sign * std::ldexp(mantissa + leading_one, std::max(exponent, 1) - layout.bias() - layout.mantissa_bits);
}

double decode_channel(pgfx_numeric numeric, uint32_t bits, uint32_t width) {
    const double range = std::ldexp(1, static_cast<int>(width));
    const double with_sign = bits >= range / 2 ? bits - range : bits;
    switch (numeric) {
    case PGFX_NUMERIC_UINT:
        return bits;
    case PGFX_NUMERIC_SINT:
        return with_sign;
    case PGFX_NUMERIC_UNORM:
        return bits / (range - 1);
    case PGFX_NUMERIC_SNORM:
        return std::max(with_sign / (range / 2 - 1), -1.0);
    case PGFX_NUMERIC_SRGB:
        return srgb_to_linear(bits / (range - 1));
    default:
        return decode_float(bits, width);
    }
}

pgfx_numeric numeric_of(pgfx_format format, uint32_t channel) {
    const pgfx_numeric numeric = info_of(format).numeric;
    return numeric == PGFX_NUMERIC_SRGB && channel == 3 ? PGFX_NUMERIC_UNORM : numeric;
}

} // namespace

Texel operator+(const Texel& left, const Texel& right) {
    return {left[0] + right[0], left[1] + right[1], left[2] + right[2], left[3] + right[3]};
}

Texel operator-(const Texel& left, const Texel& right) {
    return left + right * -1.0;
}

Texel operator*(const Texel& left, const Texel& right) {
    return {left[0] * right[0], left[1] * right[1], left[2] * right[2], left[3] * right[3]};
}

Texel operator*(const Texel& texel, double scale) {
    return texel * Texel{scale, scale, scale, scale};
}

Texel mix(const Texel& from, const Texel& to, double weight) {
    return from * (1 - weight) + to * weight;
}

std::string describe(const Texel& texel) {
    return text("(", texel[0], ", ", texel[1], ", ", texel[2], ", ", texel[3], ")");
}

double srgb_to_linear(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

double linear_to_srgb(double linear) {
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

double half_to_double(uint32_t bits) {
    return decode_float(bits, 16);
}

const pgfx_format_info& info_of(pgfx_format format) {
    return *pgfx_describe_format(format);
}

pgfx_scalar_type scalar_type_of(pgfx_format format) {
    const pgfx_numeric numeric = info_of(format).numeric;
    if (numeric == PGFX_NUMERIC_UINT) {
        return PGFX_SCALAR_UINT;
    }
    return numeric == PGFX_NUMERIC_SINT ? PGFX_SCALAR_SINT : PGFX_SCALAR_FLOAT;
}

const char* glsl_prefix(pgfx_scalar_type type) {
    if (type == PGFX_SCALAR_UINT) {
        return "u";
    }
    return type == PGFX_SCALAR_SINT ? "i" : "";
}

Texel decode(pgfx_format format, const std::byte* bytes) {
    Texel texel = black;
    for (uint32_t channel = 0; channel < info_of(format).channels; ++channel) {
        const Field field = field_of(format, channel);
        texel[channel] = decode_channel(numeric_of(format, channel), read_field(bytes, field), field.width);
    }
    return texel;
}

Blob random_texels(pgfx_format format, size_t count, Random& random) {
    const pgfx_format_info& info = info_of(format);
    Blob bytes = random.bytes(count * info.block_bytes);
    if (info.block_side > 1 || (info.numeric != PGFX_NUMERIC_FLOAT && info.numeric != PGFX_NUMERIC_UFLOAT)) {
        return bytes;
    }
    const bool is_depth = info.layout == PGFX_LAYOUT_DEPTH; // Depth must lie between 0 and 1.
    for (size_t index = 0; index < count * info.channels; ++index) {
        const Field field = field_of(format, index % info.channels);
        const FloatLayout layout = float_layout(field.width);
        const uint32_t exponent = layout.bias() - 4 + random.below(is_depth ? 4 : 12);
        write_field(&bytes[index / info.channels * info.block_bytes],
                    {field.offset + layout.mantissa_bits, layout.exponent_bits + (is_depth ? 1U : 0U)}, exponent);
    }
    return bytes;
}

double step_of(pgfx_format format, uint32_t channel, double value) {
    const uint32_t width = field_of(format, channel).width;
    const double range = std::ldexp(1, static_cast<int>(width));
    switch (numeric_of(format, channel)) {
    case PGFX_NUMERIC_UINT:
    case PGFX_NUMERIC_SINT:
        return 0;
    case PGFX_NUMERIC_UNORM:
        return 1 / (range - 1);
    case PGFX_NUMERIC_SNORM:
        return 1 / (range / 2 - 1);
    case PGFX_NUMERIC_SRGB:
        return srgb_to_linear(linear_to_srgb(value) + 1 / (range - 1)) - value;
    default:
        const FloatLayout layout = float_layout(width);
        return std::ldexp(1, std::max(std::ilogb(value), 1 - layout.bias()) - layout.mantissa_bits);
    }
}

bool matches(pgfx_format format, const Texel& actual, const Texel& expected, Tolerance tolerance) {
    constexpr double just_under = 0.999;
    for (uint32_t channel = 0; channel < info_of(format).channels; ++channel) {
        double got = actual[channel];
        double wanted = expected[channel];
        if (got == wanted || std::isnan(wanted)) {
            continue;
        }
        double step = step_of(format, channel, wanted);
        if (numeric_of(format, channel) == PGFX_NUMERIC_SRGB) {
            got = linear_to_srgb(got);
            wanted = linear_to_srgb(wanted);
            step = 1 / 255.0;
        }
        const bool is_near = std::abs(got - wanted) <= just_under * tolerance.steps * step + tolerance.absolute;
        if (!is_near || std::isinf(wanted)) {
            return false;
        }
    }
    return true;
}

} // namespace conformance
