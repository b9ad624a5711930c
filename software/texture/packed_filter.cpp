#include "texture/packed_filter.hpp"

namespace pgfx::software {

namespace {

using namespace jit;

/// Weights that are bytes hold 7 bits and a sign. A blended channel is scaled by their sum.
constexpr uint32_t byte_weight_bits = 7;
constexpr float full_scale = 255 << byte_weight_bits;

bool is_srgb(const Routine& routine) {
    return pgfx_describe_format(routine.image.format)->numeric == PGFX_NUMERIC_SRGB;
}

/// Both numbers of each lane get that lane's lowest byte, as their low or their high byte.
Value spread_lowest_byte(Value lanes, int position) {
    const int count = 4 * lanes.type().lanes;
    std::vector<int> picks(count);
    for (int index = 0; index < count; ++index) {
        picks[index] = index % 2 == position ? index & ~3 : count;
    }
    const Value zeros = lanes.builder().constant(i8.times(count), 0);
    return bit_cast(shuffle(bit_cast(lanes, zeros.type()), zeros, picks), i16.times(count / 2));
}

Value as_fraction(Value weight) {
    static_assert(weight_bits == 8);
    return spread_lowest_byte(weight, 1) >> 1;
}

Value blend(Value first, Value second, Value fraction) {
    return first + multiply_fractions(second - first, fraction);
}

/// From the high byte, by a polynomial that is within an eighth of an sRGB step of the true curve, and exact at 0
/// and 1. Alpha passes through.
Value decode_srgb(Value encoded, bool has_alpha) {
    const auto constant = [&](uint32_t color, uint32_t alpha) {
        const Type lanes = i32.times(encoded.type().lanes / 2);
        return bit_cast(encoded.builder().constant(lanes, color | ((has_alpha ? alpha : color) << 16)), encoded.type());
    };
    const Value toe_end = constant(11 << 8, 0xFFFF);
    const Value past_toe = max_unsigned(encoded, toe_end) - toe_end;
    const Value curve = 21033 + multiply_high(past_toe, 15753 - multiply_high(past_toe, 3237));
    return multiply_high(past_toe, multiply_high(past_toe, curve)) + multiply_high(encoded, constant(2576, 0x8000));
}

/// The bytes of two channels of each lane's upper and lower texel, in turn.
Value interleave_texels(Value upper, Value lower, int first_channel) {
    constexpr Type bytes = i8.times(4 * lane_count);
    std::array<int, bytes.lanes> picks{};
    for (int index = 0; index < bytes.lanes; ++index) {
        picks[index] = (index & ~3) + first_channel + index % 4 / 2 + index % 2 * bytes.lanes;
    }
    return bit_cast(shuffle(bit_cast(upper, bytes), bit_cast(lower, bytes), picks), i16.times(2 * lane_count));
}

PackedFootprint read_footprint(const Routine& routine, const SamplePoint& point, const LevelValues& level) {
    const Value data = routine.view_field(pointer, offsetof(ImageView, data));
    const AxisPosition x = locate_on_axis(point, 0, level.size[0], weight_bits);
    const AxisPosition y = locate_on_axis(point, 1, level.size[1], vertical_bits(routine));
    const auto read = [&](uint32_t right, uint32_t down) {
        const Value index = level.index_of(wrap_texel(point, 0, x.texel + right, level.size[0]),
                                           wrap_texel(point, 1, y.texel + down, level.size[1]), point.layer);
        return load_texels(routine.image.format, data, index)[0];
    };
    PackedFootprint footprint{.across = x.fraction, .down = y.fraction};
    for (uint32_t column = 0; column < 2; ++column) {
        const Value upper = read(column, 0);
        const Value lower = read(column, 1);
        footprint.columns[column] = {interleave_texels(upper, lower, 0), interleave_texels(upper, lower, 2)};
    }
    return footprint;
}

void filter_anywhere(const Routine& routine, const SamplePoint& point, const LevelOfDetail& lod,
                     const std::array<Variable, 2>& result) {
    const auto filter = [&](Value level) {
        return blend_footprint(routine, read_footprint(routine, point, load_level(routine.view, level)));
    };
    if (lod.next_weight.empty()) {
        const PackedColor color = filter(lod.level);
        result[0].set(color[0]);
        result[1].set(color[1]);
        return;
    }
    routine.builder().for_range(0, 1 + resize(any(lod.next_weight > 0), Scalar::i32), 1, [&](Value further) {
        const PackedColor color = filter(lod.level + further);
        const PackedColor blended =
            blend_colors({result[0].get(), result[1].get()}, color, broadcast(spread_over_quads(lod.next_weight)));
        result[0].set(select(equal(further, 0), color[0], blended[0]));
        result[1].set(select(equal(further, 0), color[1], blended[1]));
    });
}

} // namespace

uint32_t vertical_bits(const Routine& routine) {
    return is_srgb(routine) ? weight_bits : byte_weight_bits;
}

PackedColor blend_footprint(const Routine& routine, const PackedFootprint& footprint) {
    const Value across = as_fraction(footprint.across);
    PackedColor color;
    for (uint32_t half = 0; half < 2; ++half) {
        const Value left = footprint.columns[0][half];
        const Value right = footprint.columns[1][half];
        if (is_srgb(routine)) {
            const auto blend_column = [&](Value column) {
                const Value upper = decode_srgb(column << 8, half == 1);
                return blend(upper, decode_srgb(column & 0xFF00, half == 1), as_fraction(footprint.down));
            };
            const Value blended_left = blend_column(left);
            color[half] = blend(blended_left, blend_column(right), across);
        } else {
            // The bytes f - 128 and -f: both weights negated, since a signed byte can be -128 but not 128.
            const Value weights = spread_lowest_byte(footprint.down & 0x7F, 0) * -255 + 128;
            const Value negated_left = multiply_add_bytes(left, weights);
            color[half] = multiply_fractions(negated_left - multiply_add_bytes(right, weights), across) - negated_left;
        }
    }
    return color;
}

PackedColor blend_colors(const PackedColor& first, const PackedColor& second, Value weight) {
    return {blend(first[0], second[0], as_fraction(weight)), blend(first[1], second[1], as_fraction(weight))};
}

bool can_filter_packed(const Routine& routine) {
    const pgfx_format_info& info = *pgfx_describe_format(routine.image.format);
    const SamplerState& state = routine.state;
    return info.srgb_twin != PGFX_FORMAT_NONE && routine.image.axes() == 2 && !routine.image.is_cube() &&
           !routine.variant.compare && (state.linear_min || state.linear_mag) &&
           state.address[0] != PGFX_ADDRESS_BORDER && state.address[1] != PGFX_ADDRESS_BORDER;
}

Channels filter_packed(const Routine& routine, const SamplePoint& point, const LevelOfDetail& lod) {
    Builder& builder = routine.builder();
    const std::array result = {Variable(builder, i16.times(2 * lane_count)),
                               Variable(builder, i16.times(2 * lane_count))};
    Block done = builder.make_block();
    if (can_filter_interior(routine, point, lod)) {
        Block at_edge = builder.make_block();
        const PackedColor color = filter_interior(routine, point, lod, at_edge);
        result[0].set(color[0]);
        result[1].set(color[1]);
        builder.jump(done);
        builder.move_to(at_edge);
    }
    filter_anywhere(routine, point, lod, result);
    builder.jump(done);
    builder.move_to(done);

    Channels channels;
    for (uint32_t channel = 0; channel < 4; ++channel) {
        const Value both = bit_cast(result[channel / 2].get(), i32_lanes);
        channels[channel] = to_float(channel % 2 == 0 ? both & 0xFFFF : both >> 16) * (1 / full_scale);
    }
    if (pgfx_describe_format(routine.image.format)->layout == PGFX_LAYOUT_BGRA) {
        std::swap(channels[0], channels[2]);
    }
    return channels;
}

} // namespace pgfx::software
