// Every vector here has two 16-bit numbers to a lane. A colour is two of them: its even bytes, and its odd ones.
#include "texture/filter.hpp"

namespace pgfx::software {

namespace {

using namespace jit;

constexpr Type halves = i16.times(2 * lane_count);
constexpr Type bytes = i8.times(4 * lane_count);

/// The horizontal weights are bytes, which hold 7 bits and a sign. A channel is then scaled by their sum.
constexpr uint32_t across_bits = 7;
constexpr float full_scale = 255 << across_bits;

using Color = std::array<Value, 2>;

/// A texel and the one to its right, as a Color whose numbers each hold a byte of both.
using TexelPair = std::array<Value, 2>;

/// Copies the low half of each lane to the high one.
Value in_both_halves(Value lanes) {
    std::array<int, halves.lanes> picks{};
    for (size_t index = 0; index < picks.size(); ++index) {
        picks[index] = static_cast<int>(index & ~size_t{1});
    }
    return shuffle(bit_cast(broadcast(lanes), halves), picks);
}

Value as_fraction(Value weight, uint32_t bits) {
    return in_both_halves(weight) << (15 - bits);
}

Value blend(Value first, Value second, Value fraction) {
    return first + multiply_fractions(second - first, fraction);
}

TexelPair load_adjacent(Value data, Value indices) {
    // From two lanes of left and right texels, to both lanes' even bytes and then both lanes' odd ones.
    constexpr std::array<int, 16> order = {0, 4, 2, 6, 8, 12, 10, 14, 1, 5, 3, 7, 9, 13, 11, 15};
    std::array<int, bytes.lanes> picks{};
    for (size_t index = 0; index < picks.size(); ++index) {
        picks[index] = static_cast<int>(index & ~size_t{15}) + order[index % 16];
    }
    std::array<Value, 2> loaded = load_word_pairs(texel_addresses(data, indices, 4));
    for (Value& half : loaded) {
        half = bit_cast(shuffle(bit_cast(half, bytes), picks), i32_lanes);
    }
    return {bit_cast(shuffle_quads(loaded[0], loaded[1], {0, 1, 4, 5}), halves),
            bit_cast(shuffle_quads(loaded[0], loaded[1], {2, 3, 6, 7}), halves)};
}

TexelPair load_apart(Value data, Value left_indices, Value right_indices) {
    const Value left = bit_cast(gather(Scalar::i32, data, left_indices, 4), halves);
    const Value right = bit_cast(gather(Scalar::i32, data, right_indices, 4), halves);
    return {(left & 0xFF) | (right << 8), (left >> 8) | (right & 0xFF00)};
}

/// The upper and lower pair around each lane's point.
std::array<TexelPair, 2> load_rows(const Routine& routine, const SamplePoint& point, const LevelValues& level, Value x,
                                   Value y) {
    Builder& builder = routine.builder();
    const Value data = routine.view_field(pointer, offsetof(ImageView, data));
    const std::array variables = {Variable(builder, halves), Variable(builder, halves), Variable(builder, halves),
                                  Variable(builder, halves)};
    const auto set_row = [&](size_t row, const TexelPair& pair) {
        variables[2 * row].set(pair[0]);
        variables[2 * row + 1].set(pair[1]);
    };
    const auto inside = [&] {
        const Value indices = level.index_of(x, y, point.layer);
        set_row(0, load_adjacent(data, indices));
        set_row(1, level.row_pitch.is_vector() ? load_adjacent(data, indices + level.row_pitch)
                                               : load_adjacent(data + level.row_pitch * 4, indices));
    };
    const auto at_edge = [&] {
        const Value left = wrap_texel(point, 0, x, level.size[0]);
        const Value right = wrap_texel(point, 0, x + 1, level.size[0]);
        for (uint32_t row = 0; row < 2; ++row) {
            const Value wrapped = wrap_texel(point, 1, y + row, level.size[1]);
            set_row(row, load_apart(data, level.index_of(left, wrapped, point.layer),
                                    level.index_of(right, wrapped, point.layer)));
        }
    };
    // Nothing here is negative only if both are from 0 to the last texel but one.
    builder.if_then(any((x | y | (level.size[0] - 2 - x) | (level.size[1] - 2 - y)) < 0), at_edge, inside);
    return {{{variables[0].get(), variables[1].get()}, {variables[2].get(), variables[3].get()}}};
}

/// A polynomial that is within a fifth of an sRGB step of the true curve, and exact at 0 and 1. Alpha passes through.
Value decode_srgb(Value encoded, bool has_alpha) {
    const auto constant = [&](int32_t color, int32_t alpha) {
        const uint32_t high = has_alpha ? alpha : color;
        return bit_cast(encoded.builder().constant(i32_lanes, (color & 0xFFFF) | (high << 16)), halves);
    };
    const Value toe_end = constant(10 << across_bits, 0x7FFF);
    const Value past_toe = max_unsigned(encoded, toe_end) - toe_end;
    // Less one, since near white the factor is above one, which a fraction can't hold.
    const Value curve = -12403 + multiply_fractions(past_toe, 16610 + multiply_fractions(past_toe, -3653));
    return multiply_fractions(past_toe, past_toe + multiply_fractions(past_toe, curve)) -
           multiply_fractions(encoded, constant(-2502, -0x8000));
}

Color filter_packed_level(const Routine& routine, const SamplePoint& point, const LevelValues& level) {
    const bool is_srgb = pgfx_describe_format(routine.image.format)->numeric == PGFX_NUMERIC_SRGB;
    const AxisPosition x = locate_on_axis(point, 0, level.size[0], is_srgb ? weight_bits : across_bits);
    const AxisPosition y = locate_on_axis(point, 1, level.size[1], weight_bits);
    const std::array<TexelPair, 2> rows = load_rows(routine, point, level, x.texel, y.texel);
    const Value down = as_fraction(y.fraction, weight_bits);
    Color color;
    for (uint32_t half = 0; half < 2; ++half) {
        if (is_srgb) {
            const auto blend_pair = [&](Value pair) {
                return blend(decode_srgb((pair << 8) >> 1, half == 1), decode_srgb((pair >> 8) << 7, half == 1),
                             as_fraction(x.fraction, weight_bits));
            };
            color[half] = blend(blend_pair(rows[0][half]), blend_pair(rows[1][half]), down);
        } else {
            // The bytes f - 128 and -f: both weights negated, since a signed byte can be -128 but not 128.
            const Value across = in_both_halves(x.fraction) * -255 + 128;
            const Value upper = multiply_add_bytes(rows[0][half], across);
            const Value lower = multiply_add_bytes(rows[1][half], across);
            color[half] = multiply_fractions(upper - lower, down) - upper;
        }
    }
    return color;
}

} // namespace

bool can_filter_packed(const Routine& routine) {
    const pgfx_format_info& info = *pgfx_describe_format(routine.image.format);
    const SamplerState& state = routine.state;
    return info.srgb_twin != PGFX_FORMAT_NONE && routine.image.axes() == 2 && !routine.image.is_cube() &&
           !routine.variant.compare && (state.linear_min || state.linear_mag) &&
           state.address[0] != PGFX_ADDRESS_BORDER && state.address[1] != PGFX_ADDRESS_BORDER;
}

Channels filter_packed(const Routine& routine, const SamplePoint& point, const LevelOfDetail& lod) {
    Color color = filter_packed_level(routine, point, load_level(routine.view, lod.level));
    if (!lod.next_weight.empty()) {
        const std::array blended = {Variable(color[0]), Variable(color[1])};
        routine.builder().if_then(any(lod.next_weight > 0), [&] {
            const Color next = filter_packed_level(routine, point, load_level(routine.view, lod.level, 1));
            const Value fraction = as_fraction(spread_over_quads(lod.next_weight), weight_bits);
            blended[0].set(blend(color[0], next[0], fraction));
            blended[1].set(blend(color[1], next[1], fraction));
        });
        color = {blended[0].get(), blended[1].get()};
    }
    Channels channels;
    for (uint32_t channel = 0; channel < 4; ++channel) {
        const Value both = bit_cast(color[channel % 2], i32_lanes);
        channels[channel] = to_float(channel < 2 ? both & 0xFFFF : both >> 16) * (1 / full_scale);
    }
    if (pgfx_describe_format(routine.image.format)->layout == PGFX_LAYOUT_BGRA) {
        std::swap(channels[0], channels[2]);
    }
    return channels;
}

} // namespace pgfx::software
