#include "texture/texel_access.hpp"

#include "jit/lane_memory.hpp"

namespace pgfx::software {

namespace {

using namespace jit;

/// The four words at `offset` in each lane's ImageView::Level.
std::array<Value, 4> load_level_words(Value view, Value level, size_t offset) {
    const Value first = view + (offsetof(ImageView, levels) + offset);
    if (!level.is_vector()) {
        const Value entry = level.empty() ? first : first + level * sizeof(ImageView::Level);
        return {load_constant(i32, entry), load_constant(i32, entry + 4), load_constant(i32, entry + 8),
                load_constant(i32, entry + 12)};
    }
    const Value offsets = level * sizeof(ImageView::Level);
    if (level.type().lanes == lane_count) {
        std::array<Value, lane_count> entries;
        for (uint32_t lane = 0; lane < lane_count; ++lane) {
            entries[lane] = first + extract(offsets, lane);
        }
        return load_transposed(entries);
    }
    std::array<Value, 4> entries;
    for (uint32_t pair = 0; pair < 4; ++pair) {
        entries[quad_of_pair[pair]] = first + extract(offsets, 2 * pair);
    }
    return load_transposed_quads(entries);
}

std::array<Value, lane_count> texel_addresses(Value data, Value indices, uint32_t texel_bytes) {
    const Value memory = spill(indices);
    std::array<Value, lane_count> addresses;
    for (uint32_t lane = 0; lane < lane_count; ++lane) {
        addresses[lane] = data + resize(load(i32, memory + 4 * lane), Scalar::i64) * texel_bytes;
    }
    return addresses;
}

/// In order, so that where lanes collide the last one wins.
void for_each_lane(Value active_lanes, const std::function<void(Value byte_offset)>& body) {
    const Variable left(active_lanes);
    active_lanes.builder().while_loop([&] { return not_equal(left.get(), 0); },
                                      [&] {
                                          body(count_trailing_zeros(left.get()) * 4);
                                          left.set(left.get() & (left.get() - 1));
                                      });
}

/// The texel that integer coordinates name. Where there is none, the index is still safe to read.
struct Location {
    Value index;
    Value inside;
};

Location locate(const Routine& routine) {
    const ViewClass& image = routine.image;
    Value inside = routine.builder().constant(mask_lanes, 1);
    const auto checked = [&](Value number, Value end) {
        inside = inside & less_unsigned(number, end);
        return number;
    };
    Value level;
    if (routine.variant.op == RoutineOp::fetch) {
        const Value lod = routine.operand(routine.variant.lod_per_lane ? i32_lanes : i32, offsetof(ImageCall, lod));
        checked(lod, routine.view_field(i32, offsetof(ImageView, level_count)));
        level = image.mipmapped ? min_unsigned(lod, max_level_count) : Value();
    }
    const LevelValues values = load_level(routine.view, level);
    Coordinates position;
    for (uint32_t axis = 0; axis < image.axes(); ++axis) {
        position[axis] = checked(routine.operand(i32_lanes, offsetof(ImageCall, coordinates), axis), values.size[axis]);
    }
    if (image.is_array() || image.is_cube()) {
        position[2] = checked(routine.operand(i32_lanes, offsetof(ImageCall, coordinates), image.axes()),
                              routine.view_field(i32, offsetof(ImageView, layer_count)));
    }
    if (image.multisampled) {
        const Value samples = routine.view_field(i32, offsetof(ImageView, samples));
        const Value sample = checked(routine.operand(i32_lanes, offsetof(ImageCall, sample)), samples);
        position[2] = position[2].empty() ? sample : position[2] * samples + sample;
    }
    return {select(inside, values.index_of(position[0], position[1], position[2]), 0), inside};
}

void emit_atomic(const Routine& routine, Value data, Value indices, Value active_lanes) {
    const Value index_memory = spill(indices);
    const Value operands = spill(routine.operand(i32_lanes, offsetof(ImageCall, value)));
    const Value results = routine.call + offsetof(ImageCall, value);
    store(routine.builder().constant(i32_lanes, 0), results);
    if (pgfx_describe_format(routine.image.format)->block_bytes != 4) {
        return;
    }
    for_each_lane(active_lanes, [&](Value lane) {
        const Value address = data + resize(load(i32, index_memory + lane), Scalar::i64) * 4;
        const Value operand = load(i32, operands + lane);
        const Value expected = load(i32, routine.call + offsetof(ImageCall, reference) + lane);
        store(routine.variant.op == RoutineOp::atomic ? atomic(routine.atomic_op, address, operand)
                                                      : atomic_compare_exchange(address, expected, operand),
              results + lane);
    });
}

} // namespace

Value spread_over_quads(Value value) {
    constexpr std::array<int, lane_count> lanes = {0, 0, 0, 0, 4, 4, 4, 4, 2, 2, 2, 2, 6, 6, 6, 6};
    return value.type().lanes == lane_count / 2 ? shuffle(value, lanes) : value;
}

Value LevelValues::index_of(Value x, Value y, Value slice) const {
    const Value start = slice.empty() ? offset : offset + slice * slice_pitch;
    return y.empty() ? start + x : start + y * row_pitch + x;
}

LevelValues load_level(Value view, Value level, uint32_t further) {
    const size_t entry = further * sizeof(ImageView::Level);
    const std::array<Value, 4> plane = load_level_words(view, level, entry);
    const std::array<Value, 4> volume = load_level_words(view, level, entry + offsetof(ImageView::Level, depth));
    return {{plane[0], plane[1], volume[0]}, plane[2], volume[1], plane[3]};
}

TexelWords load_texels(pgfx_format format, Value data, Value indices) {
    const uint32_t bytes = pgfx_describe_format(format)->block_bytes;
    if (bytes <= 4) {
        return {gather(Scalar::i32, data, broadcast(indices), bytes)};
    }
    TexelWords words = load_transposed(texel_addresses(data, indices, bytes));
    std::fill(words.begin() + word_count(format), words.end(), Value());
    return words;
}

void store_texels(pgfx_format format, Value data, Value indices, const TexelWords& words, Value active_lanes) {
    const uint32_t bytes = pgfx_describe_format(format)->block_bytes;
    const Type unit = bytes == 1 ? i8 : (bytes == 2 ? i16 : i32);
    const Value index_memory = spill(indices);
    std::vector<Value> word_memory(word_count(format));
    for (uint32_t word = 0; word < word_memory.size(); ++word) {
        word_memory[word] = spill(words[word]);
    }
    for_each_lane(active_lanes, [&](Value lane) {
        const Value address = data + resize(load(i32, index_memory + lane), Scalar::i64) * bytes;
        for (size_t word = 0; word < word_memory.size(); ++word) {
            store(load(unit, word_memory[word] + lane), address + 4 * word);
        }
    });
}

void emit_access_routine(const Routine& routine) {
    const pgfx_format format = routine.image.format;
    const Value data = routine.view_field(pointer, offsetof(ImageView, data));
    const Location location = locate(routine);
    if (routine.variant.op == RoutineOp::fetch) {
        Channels texel = decode_texel(format, load_texels(format, data, location.index));
        for (Value& channel : texel) {
            channel = select(location.inside, channel, 0);
        }
        routine.give(texel);
        return;
    }
    const Value active_lanes = routine.operand(i32, offsetof(ImageCall, active_lanes)) & lane_bits(location.inside);
    if (routine.variant.op != RoutineOp::store) {
        emit_atomic(routine, data, location.index, active_lanes);
        return;
    }
    Channels texel;
    for (uint32_t channel = 0; channel < 4; ++channel) {
        texel[channel] = routine.operand(i32_lanes, offsetof(ImageCall, value), channel);
    }
    store_texels(format, data, location.index, encode_texel(format, texel), active_lanes);
}

} // namespace pgfx::software
