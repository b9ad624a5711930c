#include "texture/block_compression.hpp"

#include "texture/bptc.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace pgfx::software {

namespace {

using Color = std::array<uint8_t, 4>;

uint64_t read_word(const std::byte* bytes) {
    uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
}

/// `parts` of the second 5:6:5 colour and the rest of the first, out of `whole`.
Color mix_colors(uint32_t first, uint32_t second, uint32_t parts, uint32_t whole) {
    const auto channel = [&](uint32_t shift, uint32_t maximum) {
        const uint32_t sum = ((first >> shift) & maximum) * (whole - parts) + ((second >> shift) & maximum) * parts;
        return static_cast<uint8_t>((sum * 255 + whole * maximum / 2) / (whole * maximum));
    };
    return {channel(11, 31), channel(5, 63), channel(0, 31), 255};
}

BlockColors<uint8_t> decode_colors(uint64_t word, bool may_be_transparent) {
    const uint32_t first = word & 0xFFFF;
    const uint32_t second = (word >> 16) & 0xFFFF;
    const bool opaque = first > second || !may_be_transparent;
    const std::array palette = {mix_colors(first, second, 0, 1), mix_colors(first, second, 1, 1),
                                opaque ? mix_colors(first, second, 1, 3) : mix_colors(first, second, 1, 2),
                                opaque ? mix_colors(first, second, 2, 3) : Color{}};
    BlockColors<uint8_t> colors;
    for (uint32_t texel = 0; texel < 16; ++texel) {
        colors[texel] = palette[(word >> (32 + 2 * texel)) & 3];
    }
    return colors;
}

/// A channel of BC4 or BC5, or BC3's alpha, scaled so that 1 is `one`.
std::array<int32_t, 16> decode_channel(uint64_t word, bool is_signed, float one) {
    const auto endpoint = [&](uint64_t bits) { return is_signed ? static_cast<int8_t>(bits) : int(bits & 0xFF); };
    const auto scaled = [&](int value) { return one * (is_signed ? std::max(value, -127) / 127.0F : value / 255.0F); };
    const float first = scaled(endpoint(word));
    const float second = scaled(endpoint(word >> 8));
    const int steps = endpoint(word) > endpoint(word >> 8) ? 7 : 5;
    std::array<float, 8> palette = {first, second, 0, 0, 0, 0, is_signed ? -one : 0, one};
    for (int step = 1; step < steps; ++step) {
        palette[step + 1] = (first * (steps - step) + second * step) / steps;
    }
    std::array<int32_t, 16> values{};
    for (uint32_t texel = 0; texel < 16; ++texel) {
        values[texel] = static_cast<int32_t>(std::lrint(palette[(word >> (16 + 3 * texel)) & 7]));
    }
    return values;
}

BlockColors<uint8_t> decode_bc2(const std::byte* block) {
    BlockColors<uint8_t> colors = decode_colors(read_word(block + 8), false);
    for (uint32_t texel = 0; texel < 16; ++texel) {
        colors[texel][3] = ((read_word(block) >> (4 * texel)) & 15) * 17;
    }
    return colors;
}

BlockColors<uint8_t> decode_bc3(const std::byte* block) {
    BlockColors<uint8_t> colors = decode_colors(read_word(block + 8), false);
    const std::array<int32_t, 16> alphas = decode_channel(read_word(block), false, 255);
    for (uint32_t texel = 0; texel < 16; ++texel) {
        colors[texel][3] = alphas[texel];
    }
    return colors;
}

std::array<uint16_t, 32> decode_bc4_or_bc5(const std::byte* block, const pgfx_format_info& info) {
    const bool is_signed = info.numeric == PGFX_NUMERIC_SNORM;
    std::array<uint16_t, 32> texels{};
    for (uint32_t channel = 0; channel < info.channels; ++channel) {
        const auto values = decode_channel(read_word(block + 8 * channel), is_signed, is_signed ? 32767 : 65535);
        for (uint32_t texel = 0; texel < 16; ++texel) {
            texels[texel * info.channels + channel] = values[texel];
        }
    }
    return texels;
}

template <class Texels>
DecodedBlock as_block(const Texels& texels) {
    DecodedBlock block{};
    std::memcpy(block.data(), &texels, sizeof texels);
    return block;
}

} // namespace

pgfx_format decoded_format(pgfx_format format) {
    const pgfx_format_info& info = *pgfx_describe_format(format);
    if (info.layout != PGFX_LAYOUT_COMPRESSED) {
        return format;
    }
    const bool is_signed = info.numeric == PGFX_NUMERIC_SNORM;
    switch (info.channels) {
    case 1:
        return is_signed ? PGFX_FORMAT_R16_SNORM : PGFX_FORMAT_R16_UNORM;
    case 2:
        return is_signed ? PGFX_FORMAT_RG16_SNORM : PGFX_FORMAT_RG16_UNORM;
    case 3:
        return PGFX_FORMAT_RGBA16_FLOAT;
    default:
        return info.numeric == PGFX_NUMERIC_SRGB ? PGFX_FORMAT_RGBA8_SRGB : PGFX_FORMAT_RGBA8_UNORM;
    }
}

DecodedBlock decode_block(pgfx_format format, const std::byte* block) {
    switch (format) {
    case PGFX_FORMAT_BC1_UNORM:
    case PGFX_FORMAT_BC1_SRGB:
        return as_block(decode_colors(read_word(block), true));
    case PGFX_FORMAT_BC2_UNORM:
    case PGFX_FORMAT_BC2_SRGB:
        return as_block(decode_bc2(block));
    case PGFX_FORMAT_BC3_UNORM:
    case PGFX_FORMAT_BC3_SRGB:
        return as_block(decode_bc3(block));
    case PGFX_FORMAT_BC6H_UFLOAT:
    case PGFX_FORMAT_BC6H_FLOAT:
        return as_block(decode_bc6h(block, format == PGFX_FORMAT_BC6H_FLOAT));
    case PGFX_FORMAT_BC7_UNORM:
    case PGFX_FORMAT_BC7_SRGB:
        return as_block(decode_bc7(block));
    default:
        return as_block(decode_bc4_or_bc5(block, *pgfx_describe_format(format)));
    }
}

} // namespace pgfx::software
