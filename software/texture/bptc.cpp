#include "texture/bptc.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <string_view>

namespace pgfx::software {

namespace {

// Each texel's subset, row after row, and then the anchor texel of each subset but the first, in hexadecimal.
constexpr std::array<std::string_view, 64> two_subsets = {
    "0011001100110011 f", "0001000100010001 f", "0111011101110111 f", "0001001100110111 f", "0000000100010011 f",
    "0011011101111111 f", "0001001101111111 f", "0000000100110111 f", "0000000000010011 f", "0011011111111111 f",
    "0000000101111111 f", "0000000000010111 f", "0001011111111111 f", "0000000011111111 f", "0000111111111111 f",
    "0000000000001111 f", "0000100011101111 f", "0111000100000000 2", "0000000010001110 8", "0111001100010000 2",
    "0011000100000000 2", "0000100011001110 8", "0000000010001100 8", "0111001100110001 f", "0011000100010000 2",
    "0000100010001100 8", "0110011001100110 2", "0011011001101100 2", "0001011111101000 8", "0000111111110000 8",
    "0111000110001110 2", "0011100110011100 2", "0101010101010101 f", "0000111100001111 f", "0101101001011010 6",
    "0011001111001100 8", "0011110000111100 2", "0101010110101010 8", "0110100101101001 f", "0101101010100101 f",
    "0111001111001110 2", "0001001111001000 8", "0011001001001100 2", "0011101111011100 2", "0110100110010110 2",
    "0011110011000011 f", "0110011010011001 f", "0000011001100000 6", "0100111001000000 6", "0010011100100000 2",
    "0000001001110010 6", "0000010011100100 8", "0110110010010011 f", "0011011011001001 f", "0110001110011100 2",
    "0011100111000110 2", "0110110011001001 f", "0110001100111001 f", "0111111010000001 f", "0001100011100111 f",
    "0000111100110011 f", "0011001111110000 2", "0010001011101110 2", "0100010001110111 f"};

constexpr std::array<std::string_view, 64> three_subsets = {
    "0011001102212222 3f", "0001001122112221 38", "0000200122112211 f8", "0222002200110111 f3", "0000000011221122 8f",
    "0011001100220022 3f", "0022002211111111 f3", "0011001122112211 f8", "0000000011112222 8f", "0000111111112222 8f",
    "0000111122222222 6f", "0012001200120012 6f", "0112011201120112 6f", "0122012201220122 5f", "0011011211221222 3f",
    "0011200122002220 38", "0001001101121122 3f", "0111001120012200 38", "0000112211221122 8f", "0022002200221111 f3",
    "0111011102220222 3f", "0001000122212221 38", "0000001101220122 6f", "0000110022102210 a8", "0122012200110000 53",
    "0012001211222222 8f", "0110122112210110 86", "0000011012211221 6a", "0022110211020022 8f", "0110011020022222 5f",
    "0011012201220011 fa", "0000200022112221 f8", "0000000211221222 8f", "0222002200120011 f3", "0011001200220222 3f",
    "0120012001200120 5a", "0000111122220000 6a", "0120120120120120 a8", "0120201212010120 89", "0011220011220011 fa",
    "0011112222000011 f6", "0101010122222222 3f", "0000000021212121 f8", "0022112200221122 5f", "0022001100220011 f3",
    "0220122102201221 f6", "0101222222220101 f6", "0000212121212121 f8", "0101010101012222 3f", "0222011102220111 f3",
    "0002111200021112 5f", "0000211221122112 5f", "0222011101110222 5f", "0002111211120002 8f", "0110011001102222 5f",
    "0000000021122112 af", "0110011022222222 5f", "0022001100110022 af", "0022112211220022 8f", "0000000000002112 df",
    "0002000100020001 f3", "0222122202221222 cf", "0101222222222222 3f", "0111201122012220 38"};

constexpr uint32_t digit_value(char digit) {
    return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

struct Partition {
    Partition(uint32_t subsets, uint32_t number)
        : row(subsets == 1 ? "0000000000000000 " : (subsets == 2 ? two_subsets : three_subsets)[number]) {
        for (const char anchor : row.substr(17)) {
            anchors |= 1U << digit_value(anchor);
        }
    }

    uint32_t subset_of(uint32_t texel) const { return row[texel] - '0'; }

    std::string_view row;
    uint32_t anchors = 1;
};

/// Reads a block from its lowest bit up.
class BitReader {
public:
    explicit BitReader(const std::byte* block) { std::memcpy(words_.data(), block, sizeof words_); }

    uint32_t take(uint32_t count) {
        if (count == 0) {
            return 0;
        }
        const auto bits = static_cast<uint32_t>(words_[0] & ((1U << count) - 1));
        words_ = {(words_[0] >> count) | (words_[1] << (64 - count)), words_[1] >> count};
        return bits;
    }

private:
    std::array<uint64_t, 2> words_{};
};

/// Each texel's index as a weight out of 64. An anchor's top bit is zero, and not stored.
std::array<int32_t, 16> read_weights(BitReader& reader, uint32_t bits, const Partition& partition) {
    const uint32_t steps = (1U << bits) - 1;
    std::array<int32_t, 16> weights{};
    for (uint32_t texel = 0; texel < 16; ++texel) {
        weights[texel] = (reader.take(bits - ((partition.anchors >> texel) & 1)) * 64 + steps / 2) / steps;
    }
    return weights;
}

int32_t interpolate(int32_t first, int32_t second, int32_t weight) {
    return (first * (64 - weight) + second * weight + 32) >> 6;
}

/// By endpoint, of which each subset has two, and then by channel.
using Endpoints = std::array<std::array<int32_t, 4>, 6>;

struct Bc7Mode {
    uint32_t subsets;
    uint32_t partition_bits;
    uint32_t rotation_bits;
    uint32_t selection_bits;
    uint32_t color_bits;
    uint32_t alpha_bits;
    uint32_t endpoints_per_low_bit; // Zero if the endpoints have no extra low bit.
    uint32_t index_bits;
    uint32_t second_index_bits;
};

constexpr std::array<Bc7Mode, 8> bc7_modes = {{
    {3, 4, 0, 0, 4, 0, 1, 3, 0},
    {2, 6, 0, 0, 6, 0, 2, 3, 0},
    {3, 6, 0, 0, 5, 0, 0, 2, 0},
    {2, 6, 0, 0, 7, 0, 1, 2, 0},
    {1, 0, 2, 1, 5, 6, 0, 2, 3},
    {1, 0, 2, 0, 7, 8, 0, 2, 2},
    {1, 0, 0, 0, 7, 7, 1, 4, 0},
    {2, 6, 0, 0, 5, 5, 1, 2, 0},
}};

Endpoints read_bc7_endpoints(BitReader& reader, const Bc7Mode& mode) {
    const std::array widths = {mode.color_bits, mode.color_bits, mode.color_bits, mode.alpha_bits};
    Endpoints endpoints{};
    for (uint32_t channel = 0; channel < 4; ++channel) {
        for (uint32_t endpoint = 0; endpoint < 2 * mode.subsets; ++endpoint) {
            endpoints[endpoint][channel] = reader.take(widths[channel]);
        }
    }
    const uint32_t extra = mode.endpoints_per_low_bit != 0 ? 1 : 0;
    uint32_t low_bit = 0;
    for (uint32_t endpoint = 0; endpoint < 2 * mode.subsets; ++endpoint) {
        if (extra != 0 && endpoint % mode.endpoints_per_low_bit == 0) {
            low_bit = reader.take(1);
        }
        for (uint32_t channel = 0; channel < 4; ++channel) {
            const uint32_t width = widths[channel] + extra;
            const uint32_t value = ((endpoints[endpoint][channel] << extra) | low_bit) << (8 - width);
            endpoints[endpoint][channel] = widths[channel] == 0 ? 255 : value | (value >> width);
        }
    }
    return endpoints;
}

struct Bc6hMode {
    uint32_t number;
    uint32_t subsets;
    uint32_t endpoint_bits;
    std::array<uint32_t, 3> other_bits; // Fewer than endpoint_bits where the other endpoints are differences.

    /// What follows the mode's number: a channel, an endpoint, and the first and last bit to arrive, in hexadecimal.
    std::string_view fields;
};

constexpr std::array<Bc6hMode, 14> bc6h_modes = {{
    {0,
     2,
     10,
     {5, 5, 5},
     "g244 b244 b344 r009 g009 b009 r104 g344 g203 g104 b300 g303 b104 b311 b203 r204 b322 r304 b333"},
    {1,
     2,
     7,
     {6, 6, 6},
     "g255 g345 r006 b301 b244 g006 b255 b322 g244 b006 b333 b354 r105 g203 g105 g303 b105 b203 r205 r305"},
    {2, 2, 11, {5, 4, 4}, "r009 g009 b009 r104 r0aa g203 g103 g0aa b300 g303 b103 b0aa b311 b203 r204 b322 r304 b333"},
    {6,
     2,
     11,
     {4, 5, 4},
     "r009 g009 b009 r103 r0aa g344 g203 g104 g0aa g303 b103 b0aa b311 b203 r203 b300 b322 r303 g244 b333"},
    {10, 2, 11, {4, 4, 5}, "r009 g009 b009 r103 r0aa b244 g203 g103 g0aa b300 g303 b104 b0aa b203 r203 b312 r303 b343"},
    {14,
     2,
     9,
     {5, 5, 5},
     "r008 b244 g008 g244 b008 b344 r104 g344 g203 g104 b300 g303 b104 b311 b203 r204 b322 r304 b333"},
    {18, 2, 8, {6, 5, 5}, "r007 g344 b244 g007 b322 g244 b007 b334 r105 g203 g104 b300 g303 b104 b311 b203 r205 r305"},
    {22,
     2,
     8,
     {5, 6, 5},
     "r007 b300 b244 g007 g254 b007 g355 b344 r104 g344 g203 g105 g303 b104 b311 b203 r204 b322 r304 b333"},
    {26,
     2,
     8,
     {5, 5, 6},
     "r007 b311 b244 g007 b255 g244 b007 b354 r104 g344 g203 g104 b300 g303 b105 b203 r204 b322 r304 b333"},
    {30,
     2,
     6,
     {6, 6, 6},
     "r005 g344 b301 b244 g005 g255 b255 b322 g244 b005 g355 b333 b354 r105 g203 g105 g303 b105 b203 r205 r305"},
    {3, 1, 10, {10, 10, 10}, "r009 g009 b009 r109 g109 b109"},
    {7, 1, 11, {9, 9, 9}, "r009 g009 b009 r108 r0aa g108 g0aa b108 b0aa"},
    {11, 1, 12, {8, 8, 8}, "r009 g009 b009 r107 r0ba g107 g0ba b107 b0ba"},
    {15, 1, 16, {4, 4, 4}, "r009 g009 b009 r103 r0fa g103 g0fa b103 b0fa"},
}};

int32_t sign_extend(uint32_t value, uint32_t bits) {
    return static_cast<int32_t>(value << (32 - bits)) >> (32 - bits);
}

/// Spreads an endpoint over 16 bits.
int32_t unquantize(uint32_t stored, uint32_t bits, bool is_signed) {
    const int32_t value = is_signed ? sign_extend(stored, bits) : static_cast<int32_t>(stored & ((1U << bits) - 1));
    if (bits == 16 || value == 0) {
        return value;
    }
    const int32_t size = std::abs(value);
    const int32_t spread = size >= (1 << (is_signed ? bits - 1 : bits)) - 1 ? (is_signed ? 0x7FFF : 0xFFFF)
                                                                            : ((size << 15) + 0x4000) >> (bits - 1);
    return value < 0 ? -spread : spread;
}

Endpoints read_bc6h_endpoints(BitReader& reader, const Bc6hMode& mode, bool is_signed) {
    Endpoints stored{};
    for (size_t at = 0; at < mode.fields.size(); at += 5) {
        const std::string_view field = mode.fields.substr(at, 4);
        int32_t& value = stored[digit_value(field[1])][std::string_view("rgb").find(field[0])];
        const uint32_t first = digit_value(field[2]);
        const uint32_t last = digit_value(field[3]);
        if (first <= last) {
            value |= reader.take(last - first + 1) << first;
            continue;
        }
        for (uint32_t bit = first; bit >= last; --bit) {
            value |= reader.take(1) << bit;
        }
    }
    Endpoints endpoints{};
    for (uint32_t endpoint = 0; endpoint < 2 * mode.subsets; ++endpoint) {
        for (uint32_t channel = 0; channel < 3; ++channel) {
            int32_t value = stored[endpoint][channel];
            if (endpoint != 0 && mode.other_bits[channel] < mode.endpoint_bits) {
                value = stored[0][channel] + sign_extend(value, mode.other_bits[channel]);
            }
            endpoints[endpoint][channel] = unquantize(value, mode.endpoint_bits, is_signed);
        }
    }
    return endpoints;
}

uint16_t to_half(int32_t value, bool is_signed) {
    if (!is_signed) {
        return value * 31 / 64;
    }
    return value < 0 ? 0x8000 | (-value * 31 / 32) : value * 31 / 32;
}

} // namespace

BlockColors<uint16_t> decode_bc6h(const std::byte* block, bool is_signed) {
    constexpr uint16_t half_one = 0x3C00;
    BlockColors<uint16_t> colors;
    colors.fill({0, 0, 0, half_one});

    BitReader reader(block);
    uint32_t number = reader.take(2);
    number |= reader.take(number < 2 ? 0 : 3) << 2;
    const auto* mode = std::ranges::find(bc6h_modes, number, &Bc6hMode::number);
    if (mode == bc6h_modes.end()) {
        return colors;
    }
    const Endpoints endpoints = read_bc6h_endpoints(reader, *mode, is_signed);
    const Partition partition(mode->subsets, reader.take(mode->subsets == 2 ? 5 : 0));
    const std::array<int32_t, 16> weights = read_weights(reader, mode->subsets == 2 ? 3 : 4, partition);
    for (uint32_t texel = 0; texel < 16; ++texel) {
        const uint32_t first = 2 * partition.subset_of(texel);
        for (uint32_t channel = 0; channel < 3; ++channel) {
            colors[texel][channel] = to_half(
                interpolate(endpoints[first][channel], endpoints[first + 1][channel], weights[texel]), is_signed);
        }
    }
    return colors;
}

BlockColors<uint8_t> decode_bc7(const std::byte* block) {
    BlockColors<uint8_t> colors{};
    const uint32_t number = std::countr_zero(static_cast<uint8_t>(block[0]));
    if (number >= bc7_modes.size()) {
        return colors;
    }
    const Bc7Mode& mode = bc7_modes[number];
    BitReader reader(block);
    reader.take(number + 1);
    const Partition partition(mode.subsets, reader.take(mode.partition_bits));
    const uint32_t rotation = reader.take(mode.rotation_bits);
    const bool swap_indices = reader.take(mode.selection_bits) != 0;
    const Endpoints endpoints = read_bc7_endpoints(reader, mode);
    auto color_weights = read_weights(reader, mode.index_bits, partition);
    auto alpha_weights =
        mode.second_index_bits != 0 ? read_weights(reader, mode.second_index_bits, partition) : color_weights;
    if (swap_indices) {
        std::swap(color_weights, alpha_weights);
    }
    for (uint32_t texel = 0; texel < 16; ++texel) {
        const uint32_t first = 2 * partition.subset_of(texel);
        for (uint32_t channel = 0; channel < 4; ++channel) {
            colors[texel][channel] = interpolate(endpoints[first][channel], endpoints[first + 1][channel],
                                                 (channel < 3 ? color_weights : alpha_weights)[texel]);
        }
        if (rotation != 0) {
            std::swap(colors[texel][3], colors[texel][rotation - 1]);
        }
    }
    return colors;
}

} // namespace pgfx::software
