// Texel values, and their encodings as the Vulkan specification defines them ("Fundamentals: Numeric Representation").
#pragma once

#include "support/basics.hpp"

#include <polygfx/bindings.h>
#include <polygfx/formats.h>

namespace conformance {

// Doubles hold every value of every format exactly, 32-bit integers included.
struct Texel {
    double channels[4] = {};

    constexpr Texel() = default;
    template <class Red, class Green = int, class Blue = int, class Alpha = int>
        requires std::is_arithmetic_v<Red>
    constexpr Texel(Red red, Green green = 0, Blue blue = 0, Alpha alpha = 0)
        : channels{static_cast<double>(red), static_cast<double>(green), static_cast<double>(blue),
                   static_cast<double>(alpha)} {}

    constexpr double& operator[](size_t channel) { return channels[channel]; }
    constexpr double operator[](size_t channel) const { return channels[channel]; }
};

Texel operator+(const Texel& left, const Texel& right);
Texel operator-(const Texel& left, const Texel& right);
Texel operator*(const Texel& left, const Texel& right);
Texel operator*(const Texel& texel, double scale);
Texel mix(const Texel& from, const Texel& to, double weight);
std::string describe(const Texel& texel);

// In an expected value: the specification allows anything here.
inline constexpr double any = __builtin_nan("");
inline constexpr Texel anything{any, any, any, any};

inline constexpr Texel blank{0, 0, 0, 0};
inline constexpr Texel black{0, 0, 0, 1};
inline constexpr Texel red{1, 0, 0, 1};
inline constexpr Texel green{0, 1, 0, 1};
inline constexpr Texel blue{0, 0, 1, 1};
inline constexpr Texel white{1, 1, 1, 1};

double srgb_to_linear(double encoded);
double linear_to_srgb(double linear);
double half_to_double(uint32_t bits);

const pgfx_format_info& info_of(pgfx_format format);
pgfx_scalar_type scalar_type_of(pgfx_format format);
// What GLSL puts before vec4, sampler2D and the like: "", "u" or "i".
const char* glsl_prefix(pgfx_scalar_type type);

// One texel of an uncompressed format with one aspect. Missing channels are 0, 0, 1, and sRGB becomes linear.
Texel decode(pgfx_format format, const std::byte* bytes);

// Texels with random bits, but no infinity, NaN or denormal, which a device need not keep. Floats lie within +-256.
Blob random_texels(pgfx_format format, size_t count, Random& random);

// How far a value may lie from the expected one: less than `steps` of the format's own steps, plus `absolute`. With one
// step it must be one of the two nearest that the format holds, as the specification asks of a conversion. Integers
// have no steps.
struct Tolerance {
    double steps = 1;
    double absolute = 0;
};

// Compares the channels that the format has.
bool matches(pgfx_format format, const Texel& actual, const Texel& expected, Tolerance tolerance);

// The distance between the format's values around `value`, in the given channel.
double step_of(pgfx_format format, uint32_t channel, double value);

} // namespace conformance
