// Away from a level's edges nothing wraps, and a lane's texels lie side by side in two rows, which two loads fetch.
#include "jit/lane_memory.hpp"
#include "texture/packed_filter.hpp"

namespace pgfx::software {

namespace {

using namespace jit;
using Level = ImageView::Level;

/// Each quad's ImageView::Level.
using QuadLevels = std::array<Value, lane_count / 4>;

Value as_halves(Value lanes) {
    return bit_cast(lanes, i16.times(2 * lanes.type().lanes));
}

QuadLevels find_levels(const Routine& routine, Value level) {
    const Value first = routine.view + offsetof(ImageView, levels);
    QuadLevels levels;
    if (!level.is_vector()) {
        levels.fill(level.empty() ? first : first + level * sizeof(Level));
        return levels;
    }
    // The levels are seldom other than last time. Reading them from where they were left lets the processor guess as
    // much, and fetch texels while it is still working out the LOD.
    const Value recent = routine.call + offsetof(ImageCall, recent_levels);
    const Value offsets = level * sizeof(Level);
    routine.builder().if_then(any(not_equal(offsets, load(offsets.type(), recent))), [&] { store(offsets, recent); });
    for (size_t pair = 0; pair < quad_of_pair.size(); ++pair) {
        levels[quad_of_pair[pair]] = first + load(i32, recent + 8 * pair);
    }
    return levels;
}

/// Where each lane's texels are, in one level.
struct Places {
    QuadLevels levels;
    Value indices; // Spilled.
    Value across;
    Value down;
    Value inside;
};

Places find_places(const Routine& routine, const SamplePoint& point, QuadLevels levels, uint32_t further) {
    const bool is_uniform = levels[0].raw() == levels[1].raw();
    QuadLevels fields;
    for (size_t quad = 0; quad < levels.size(); ++quad) {
        levels[quad] = levels[quad] + further * sizeof(Level);
        fields[quad] = levels[quad] + offsetof(Level, size);
    }
    std::array<Value, 4> words = load_transposed_quads(fields);
    for (size_t word = 0; is_uniform && word < words.size(); ++word) {
        words[word] = broadcast(load_constant(i32, fields[0] + 4 * word));
    }
    const auto& [width, height, strides, last_texel] = words;

    // The sum's low bits are the position in fixed point. Before the first texel's centre, and for a NaN, the exponent
    // changes, and makes the texel's number too large.
    const auto fixed = [&](uint32_t axis, Value size, uint32_t bits) {
        return as_int(fma(point.position[axis], as_float(size), static_cast<float>(1U << (23 - bits)) - 0.5F));
    };
    const uint32_t down_bits = vertical_bits(routine);
    const Value across = fixed(0, width, weight_bits);
    const Value down = fixed(1, height, down_bits);
    std::array<int, 2 * lane_count> alternately{};
    for (int index = 0; index < static_cast<int>(alternately.size()); ++index) {
        alternately[index] = index + index % 2 * static_cast<int>(alternately.size());
    }
    const Value texel = shuffle(as_halves(across >> weight_bits), as_halves(down << (16 - down_bits)), alternately);

    Value indices = multiply_add_pairs(texel, as_halves(strides));
    if (!point.layer.empty()) {
        for (size_t quad = 0; quad < levels.size(); ++quad) {
            fields[quad] = levels[quad] + offsetof(Level, slice_pitch);
        }
        indices = indices + point.layer * load_transposed_quads(fields)[0];
    }
    const Value memory = spill(indices);
    const Value last = as_halves(last_texel);
    const Value room = max_unsigned(last, texel) - texel;
    const Value least_room = min_unsigned(slice(room, 0, lane_count), slice(room, lane_count, lane_count));
    return {levels, memory, across, down, ~any(equal(least_room, 0))};
}

/// Sixteen bytes from a row for one lane of each of `count` quads.
Value load_rows(const Places& places, uint32_t first_lane, uint32_t count, size_t row) {
    if (count > 1) {
        const Value low = load_rows(places, first_lane, count / 2, row);
        return concatenate(low, load_rows(places, first_lane + 2 * count, count / 2, row));
    }
    const Value start =
        load_constant(pointer, places.levels[first_lane / 4] + (offsetof(Level, first_rows) + row * sizeof(void*)));
    return load(i8.times(16), start + resize(load(i32, places.indices + 4 * first_lane), Scalar::i64) * 4);
}

PackedColor filter_lanes(const Routine& routine, const Places& places, uint32_t first, uint32_t count) {
    const int bytes = static_cast<int>(4 * count);
    std::vector<int> interleaved(bytes);
    for (int index = 0; index < bytes; ++index) {
        interleaved[index] = (index & ~15) + index % 16 / 2 + index % 2 * bytes;
    }
    std::array<Value, 4> rows;
    for (uint32_t lane = 0; lane < 4; ++lane) {
        const Value upper = load_rows(places, first + lane, count / 4, 0);
        const Value lower = load_rows(places, first + lane, count / 4, 1);
        rows[lane] = bit_cast(shuffle(upper, lower, interleaved), i32.times(count));
    }
    const std::array<Value, 4> words = transpose_quads(rows);
    return blend_footprint(routine,
                           {{{{as_halves(words[0]), as_halves(words[1])}, {as_halves(words[2]), as_halves(words[3])}}},
                            slice(places.across, first, count),
                            slice(places.down, first, count)});
}

/// A register's worth of lanes at a time, so that few values are spilled.
PackedColor filter_places(const Routine& routine, const Places& places, Block at_edge) {
    Builder& builder = routine.builder();
    builder.if_rarely(~places.inside, [&] { builder.jump(at_edge); });
    if (builder.isa() == Isa::avx512) {
        return filter_lanes(routine, places, 0, lane_count);
    }
    const PackedColor low = filter_lanes(routine, places, 0, lane_count / 2);
    const PackedColor high = filter_lanes(routine, places, lane_count / 2, lane_count / 2);
    return {concatenate(low[0], high[0]), concatenate(low[1], high[1])};
}

} // namespace

bool can_filter_interior(const Routine& routine, const SamplePoint& point, const LevelOfDetail& lod) {
    return routine.builder().isa() != Isa::portable && point.plain && lod.level.type().lanes != lane_count;
}

PackedColor filter_interior(const Routine& routine, const SamplePoint& point, const LevelOfDetail& lod, Block at_edge) {
    const QuadLevels levels = find_levels(routine, lod.level);
    const Places places = find_places(routine, point, levels, 0);
    if (lod.next_weight.empty()) {
        return filter_places(routine, places, at_edge);
    }
    // This is work for the processor while it waits for the first level's texels.
    const Places next_places = find_places(routine, point, levels, 1);
    const PackedColor color = filter_places(routine, places, at_edge);
    const std::array result = {Variable(color[0]), Variable(color[1])};
    routine.builder().if_then(any(lod.next_weight > 0), [&] {
        const PackedColor next = filter_places(routine, next_places, at_edge);
        const PackedColor blended = blend_colors(color, next, broadcast(spread_over_quads(lod.next_weight)));
        result[0].set(blended[0]);
        result[1].set(blended[1]);
    });
    return {result[0].get(), result[1].get()};
}

} // namespace pgfx::software
