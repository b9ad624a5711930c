// The routines that have no sampler: fetches, stores and atomics.
#include "jit/lane_memory.hpp"
#include "texture/texel_access.hpp"

namespace pgfx::software {

namespace {

using namespace jit;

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
    for_each_set_lane(active_lanes, [&](Value lane) {
        const Value address = data + resize(load(i32, index_memory + lane), Scalar::i64) * 4;
        const Value operand = load(i32, operands + lane);
        const Value expected = load(i32, routine.call + offsetof(ImageCall, reference) + lane);
        store(routine.variant.op == RoutineOp::atomic ? atomic(routine.atomic_op, address, operand)
                                                      : atomic_compare_exchange(address, expected, operand),
              results + lane);
    });
}

} // namespace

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
