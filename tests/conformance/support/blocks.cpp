#include "support/blocks.hpp"

#include <algorithm>
#include <cstdlib>
#include <string_view>

namespace conformance {
namespace {

// The colour half of BC1, BC2 and BC3. Only BC1 has the mode with three colours.
void add_colors(Block& block, bool is_bc1, Random& random) {
    const uint32_t ends[2] = {block.put(random.word(), 16), block.put(random.word(), 16)};
    const auto color = [](uint32_t bits) {
        return Texel{(bits >> 11) / 31.0, (bits >> 5 & 63) / 63.0, (bits & 31) / 31.0, 1};
    };
    const Texel first = color(ends[0]);
    const Texel second = color(ends[1]);
    const bool has_four = !is_bc1 || ends[0] > ends[1];
    const Texel palette[4] = {first, second, mix(first, second, has_four ? 1 / 3.0 : 0.5),
                              has_four ? mix(first, second, 2 / 3.0) : blank};
    for (Texel& texel : block.texels) {
        const double alpha = texel[3];
        texel = palette[block.put(random.word(), 2)];
        texel[3] = is_bc1 ? texel[3] : alpha;
    }
}

// One channel of BC4 or BC5, or the alpha of BC3.
void add_channel(Block& block, size_t channel, bool is_signed, Random& random) {
    double ends[2];
    for (double& end : ends) {
        const int value = is_signed ? static_cast<int>(random.below(255)) - 127 : static_cast<int>(random.below(256));
        block.put(value, 8);
        end = value / (is_signed ? 127.0 : 255.0);
    }
    for (Texel& texel : block.texels) {
        const uint32_t index = block.put(random.word(), 3);
        if (index < 2) {
            texel[channel] = ends[index];
        } else if (ends[0] > ends[1] || index < 6) {
            texel[channel] = ends[0] + (ends[1] - ends[0]) * (index - 1) / (ends[0] > ends[1] ? 7 : 5);
        } else {
            texel[channel] = index == 7 ? 1 : (is_signed ? -1 : 0);
        }
    }
}

// A few of the 64 partitions into two subsets, and into three. An anchor's index has one bit less.
struct Partition {
    uint32_t number;
    const char* subsets;
    int anchors[2];
};

constexpr Partition whole{0, "0000000000000000", {0, 0}};
constexpr Partition halves[] = {
    {0, "0011001100110011", {15, 15}}, {13, "0000000011111111", {15, 15}}, {17, "0111000100000000", {2, 2}}};
constexpr Partition thirds[] = {{0, "0011001102212222", {3, 15}}, {8, "0000000011112222", {8, 15}}};

const Partition& random_partition(int subsets, Random& random) {
    if (subsets == 1) {
        return whole;
    }
    return subsets == 2 ? halves[random.below(std::size(halves))] : thirds[random.below(std::size(thirds))];
}

// Appends an index for each texel, and gives their weights out of 64.
std::vector<int> add_weights(Block& block, const Partition& partition, int bits, Random& random) {
    std::vector<int> weights;
    const int most = (1 << bits) - 1;
    for (int texel = 0; texel < 16; ++texel) {
        const bool is_anchor = texel == 0 || texel == partition.anchors[0] || texel == partition.anchors[1];
        weights.push_back((static_cast<int>(block.put(random.word(), bits - (is_anchor ? 1 : 0))) * 64 + most / 2) /
                          most);
    }
    return weights;
}

int interpolate(int from, int to, int weight) {
    return (from * (64 - weight) + to * weight + 32) >> 6;
}

struct Bc7Mode {
    int subsets;
    int partition_bits;
    int rotation_bits;
    int selection_bits;
    int color_bits;
    int alpha_bits;
    int ends_per_p_bit; // 0 for none.
    int index_bits;
    int second_index_bits;
};

constexpr Bc7Mode bc7_modes[bc7_mode_count] = {
    {3, 4, 0, 0, 4, 0, 1, 3, 0}, {2, 6, 0, 0, 6, 0, 2, 3, 0}, {3, 6, 0, 0, 5, 0, 0, 2, 0}, {2, 6, 0, 0, 7, 0, 1, 2, 0},
    {1, 0, 2, 1, 5, 6, 0, 2, 3}, {1, 0, 2, 0, 7, 8, 0, 2, 2}, {1, 0, 0, 0, 7, 7, 1, 4, 0}, {2, 6, 0, 0, 5, 5, 1, 2, 0},
};

// Appends the ends of each subset, and gives them in 8 bits.
void add_bc7_ends(Block& block, const Bc7Mode& mode, Random& random, int (&ends)[6][4]) {
    const auto bits_of = [&](int channel) { return channel < 3 ? mode.color_bits : mode.alpha_bits; };
    for (int channel = 0; channel < 4; ++channel) {
        for (int end = 0; end < 2 * mode.subsets; ++end) {
            ends[end][channel] = static_cast<int>(block.put(random.word(), bits_of(channel)));
        }
    }
    const int extra = mode.ends_per_p_bit != 0 ? 1 : 0;
    int p_bit = 0;
    for (int end = 0; end < 2 * mode.subsets; ++end) {
        if (extra != 0 && end % mode.ends_per_p_bit == 0) {
            p_bit = static_cast<int>(block.put(random.word(), 1));
        }
        for (int channel = 0; channel < 4; ++channel) {
            const int bits = bits_of(channel) + extra;
            const int high = (ends[end][channel] << extra | p_bit) << (8 - bits);
            ends[end][channel] = bits_of(channel) == 0 ? 255 : high | high >> bits;
        }
    }
}

// The fields after the mode's own bits. "g2:4" is bit 4 of green in end 2, and "r0:0-9" is ten bits, in that order.
struct Bc6hMode {
    uint32_t code;
    int end_bits;
    int other_bits[3]; // Of the later ends. If they are fewer, those ends are differences from the first.
    const char* fields;
};

constexpr Bc6hMode bc6h_modes[bc6h_mode_count] = {
    {0,
     10,
     {5, 5, 5},
     "g2:4 b2:4 b3:4 r0:0-9 g0:0-9 b0:0-9 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 "
     "r2:0-4 b3:2 r3:0-4 b3:3"},
    {1,
     7,
     {6, 6, 6},
     "g2:5 g3:4-5 r0:0-6 b3:0-1 b2:4 g0:0-6 b2:5 b3:2 g2:4 b0:0-6 b3:3 b3:5-4 r1:0-5 g2:0-3 g1:0-5 "
     "g3:0-3 b1:0-5 b2:0-3 r2:0-5 r3:0-5"},
    {2,
     11,
     {5, 4, 4},
     "r0:0-9 g0:0-9 b0:0-9 r1:0-4 r0:10 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 "
     "r2:0-4 b3:2 r3:0-4 b3:3"},
    {6,
     11,
     {4, 5, 4},
     "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:10 g3:4 g2:0-3 g1:0-4 g0:10 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 "
     "r2:0-3 b3:0 b3:2 r3:0-3 g2:4 b3:3"},
    {10,
     11,
     {4, 4, 5},
     "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:10 b2:4 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-4 b0:10 b2:0-3 "
     "r2:0-3 b3:1-2 r3:0-3 b3:4-3"},
    {14,
     9,
     {5, 5, 5},
     "r0:0-8 b2:4 g0:0-8 g2:4 b0:0-8 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 "
     "r2:0-4 b3:2 r3:0-4 b3:3"},
    {18,
     8,
     {6, 5, 5},
     "r0:0-7 g3:4 b2:4 g0:0-7 b3:2 g2:4 b0:0-7 b3:3-4 r1:0-5 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 "
     "b2:0-3 r2:0-5 r3:0-5"},
    {22,
     8,
     {5, 6, 5},
     "r0:0-7 b3:0 b2:4 g0:0-7 g2:5-4 b0:0-7 g3:5 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-5 g3:0-3 b1:0-4 b3:1 "
     "b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
    {26,
     8,
     {5, 5, 6},
     "r0:0-7 b3:1 b2:4 g0:0-7 b2:5 g2:4 b0:0-7 b3:5-4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-5 "
     "b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
    {30,
     6,
     {6, 6, 6},
     "r0:0-5 g3:4 b3:0-1 b2:4 g0:0-5 g2:5 b2:5 b3:2 g2:4 b0:0-5 g3:5 b3:3 b3:5-4 r1:0-5 g2:0-3 "
     "g1:0-5 g3:0-3 b1:0-5 b2:0-3 r2:0-5 r3:0-5"},
    {3, 10, {10, 10, 10}, "r0:0-9 g0:0-9 b0:0-9 r1:0-9 g1:0-9 b1:0-9"},
    {7, 11, {9, 9, 9}, "r0:0-9 g0:0-9 b0:0-9 r1:0-8 r0:10 g1:0-8 g0:10 b1:0-8 b0:10"},
    {11, 12, {8, 8, 8}, "r0:0-9 g0:0-9 b0:0-9 r1:0-7 r0:11-10 g1:0-7 g0:11-10 b1:0-7 b0:11-10"},
    {15, 16, {4, 4, 4}, "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:15-10 g1:0-3 g0:15-10 b1:0-3 b0:15-10"},
};

// Appends random bits for the fields, and gathers them by end and channel.
void add_bc6h_fields(Block& block, const char* fields, Random& random, int (&ends)[4][3]) {
    for (char* next = nullptr; *fields != 0; fields = *next == ' ' ? next + 1 : next) {
        int& value = ends[fields[1] - '0'][std::string_view("rgb").find(fields[0])];
        const long first = std::strtol(fields + 3, &next, 10);
        const long last = *next == '-' ? std::strtol(next + 1, &next, 10) : first;
        for (long step = 0; step <= std::labs(last - first); ++step) {
            value |= static_cast<int>(block.put(random.word(), 1)) << (last > first ? first + step : first - step);
        }
    }
}

int sign_extend(int value, int bits) {
    return value << (32 - bits) >> (32 - bits);
}

int unquantise(int value, int bits, bool is_signed) {
    value = is_signed ? sign_extend(value, bits) : value & ((1 << bits) - 1);
    if (bits == 16 || value == 0) {
        return value;
    }
    const int sign = value < 0 ? -1 : 1;
    const int magnitude_bits = is_signed ? bits - 1 : bits;
    const int range = is_signed ? 0x8000 : 0x10000;
    return sign * (sign * value >= (1 << magnitude_bits) - 1 ? range - 1
                                                             : (sign * value * range + range / 2) >> magnitude_bits);
}

} // namespace

uint32_t Block::put(uint32_t value, uint32_t bits) {
    bytes.resize((used_bits + bits + 7) / 8);
    for (uint32_t bit = 0; bit < bits; ++bit, ++used_bits) {
        bytes[used_bits / 8] |= static_cast<std::byte>((value >> bit & 1) << used_bits % 8);
    }
    return value & ((1U << bits) - 1);
}

Block random_s3tc_block(pgfx_format format, Random& random) {
    Block block;
    std::fill(std::begin(block.texels), std::end(block.texels), black);
    const char kind = info_of(format).name[2];
    if (kind == '2') {
        for (Texel& texel : block.texels) {
            texel[3] = block.put(random.word(), 4) / 15.0;
        }
    } else if (kind == '3') {
        add_channel(block, 3, false, random);
    }
    if (kind <= '3') {
        add_colors(block, kind == '1', random);
        return block;
    }
    for (size_t channel = 0; channel < info_of(format).channels; ++channel) {
        add_channel(block, channel, info_of(format).numeric == PGFX_NUMERIC_SNORM, random);
    }
    return block;
}

Block random_bc7_block(int mode_number, Random& random) {
    const Bc7Mode& mode = bc7_modes[mode_number];
    const Partition& partition = random_partition(mode.subsets, random);
    Block block;
    block.put(1U << mode_number, mode_number + 1);
    block.put(partition.number, mode.partition_bits);
    const uint32_t rotation = block.put(random.word(), mode.rotation_bits);
    const bool swaps_indices = block.put(random.word(), mode.selection_bits) != 0;
    int ends[6][4] = {};
    add_bc7_ends(block, mode, random, ends);
    const std::vector<int> first = add_weights(block, partition, mode.index_bits, random);
    const std::vector<int> second =
        mode.second_index_bits != 0 ? add_weights(block, partition, mode.second_index_bits, random) : first;
    for (int index = 0; index < 16; ++index) {
        const int end = 2 * (partition.subsets[index] - '0');
        Texel& texel = block.texels[index];
        for (int channel = 0; channel < 4; ++channel) {
            const int weight = (channel == 3) != swaps_indices ? second[index] : first[index];
            texel[channel] = interpolate(ends[end][channel], ends[end + 1][channel], weight) / 255.0;
        }
        std::swap(texel[3], texel[(rotation + 3) % 4]);
    }
    return block;
}

Block random_bc6h_block(int mode_number, bool is_signed, Random& random) {
    const Bc6hMode& mode = bc6h_modes[mode_number];
    const int subsets = mode_number < 10 ? 2 : 1;
    const Partition& partition = random_partition(subsets, random);
    Block block;
    block.put(mode.code, mode.code < 2 ? 2 : 5);
    int fields[4][3] = {};
    add_bc6h_fields(block, mode.fields, random, fields);
    block.put(partition.number, subsets == 2 ? 5 : 0);
    const auto end_value = [&](int end, int channel) {
        const bool is_difference = end != 0 && mode.other_bits[channel] < mode.end_bits;
        const int field = fields[end][channel];
        return unquantise(is_difference ? fields[0][channel] + sign_extend(field, mode.other_bits[channel]) : field,
                          mode.end_bits, is_signed);
    };
    const std::vector<int> weights = add_weights(block, partition, subsets == 2 ? 3 : 4, random);
    for (int index = 0; index < 16; ++index) {
        const int end = 2 * (partition.subsets[index] - '0');
        block.texels[index] = black;
        for (int channel = 0; channel < 3; ++channel) {
            const int value = interpolate(end_value(end, channel), end_value(end + 1, channel), weights[index]);
            block.texels[index][channel] =
                half_to_double((value < 0 ? 0x8000 : 0) | std::abs(value) * 31 >> (is_signed ? 5 : 6));
        }
    }
    return block;
}

} // namespace conformance
