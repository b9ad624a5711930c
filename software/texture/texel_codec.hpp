// Conversions between the bytes of a texel or vertex attribute and the four channels that a shader sees, for every
// format that is not compressed.
#pragma once

#include "jit/builder.hpp"

#include <polygfx/passes.h>

#include <array>

namespace pgfx::software {

/// Red, green, blue and alpha: f32 lanes, or i32 lanes for an integer format.
using Channels = std::array<jit::Value, 4>;

/// A texel's bytes as little-endian 32-bit words, in i32 lanes; words that the format lacks are empty.
using TexelWords = std::array<jit::Value, 4>;

uint32_t word_count(pgfx_format format);
bool is_integer(pgfx_format format);

/// Missing channels give (0, 0, 0, 1), and sRGB becomes linear. Bits beyond the texel's end are ignored.
Channels decode_texel(pgfx_format format, const TexelWords& words);

/// Clamps and rounds as Vulkan says. Channels that the format lacks may be empty. Bits beyond the texel's end are zero.
TexelWords encode_texel(pgfx_format format, const Channels& channels);

/// The bits of each word that these channels occupy.
std::array<uint32_t, 4> channel_bits(pgfx_format format, uint64_t channels);

/// encode_texel for one colour, on the host.
std::array<uint32_t, 4> encode_clear_color(pgfx_format format, const pgfx_clear_color& color);

} // namespace pgfx::software
