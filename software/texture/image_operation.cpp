#include "texture/image_operation.hpp"

#include "texture/texel_access.hpp"

namespace pgfx::software {

namespace {

using namespace jit;

RoutineOp routine_op(const ImageOperation& operation) {
    switch (operation.op) {
    case ImageOp::sample:
        return RoutineOp::sample;
    case ImageOp::sample_bias:
        return RoutineOp::sample_bias;
    case ImageOp::sample_lod:
        return RoutineOp::sample_lod;
    case ImageOp::sample_gradient:
        return RoutineOp::sample_gradient;
    case ImageOp::gather:
        return static_cast<RoutineOp>(static_cast<uint32_t>(RoutineOp::gather_red) +
                                      (operation.reference.empty() ? operation.gather_channel % 4 : 0));
    case ImageOp::query_lod:
        return RoutineOp::query_lod;
    case ImageOp::fetch:
        return RoutineOp::fetch;
    case ImageOp::store:
        return RoutineOp::store;
    case ImageOp::atomic:
        return RoutineOp::atomic;
    default:
        return RoutineOp::compare_exchange;
    }
}

RoutineVariant variant_of(const ImageOperation& operation) {
    RoutineVariant variant{.op = routine_op(operation), .lod_per_lane = operation.lod.is_vector()};
    variant.compare = variant.has_sampler() && !operation.reference.empty();
    variant.has_offset = variant.has_sampler() && !operation.offset[0].empty();
    return variant;
}

void pass_lanes(Value call, size_t offset, std::span<const Value> values) {
    for (size_t index = 0; index < values.size(); ++index) {
        if (!values[index].empty()) {
            store(broadcast(values[index]), call + (offset + index * sizeof(ImageCall::Lanes)));
        }
    }
}

void pass_operands(const ImageOperation& operation, const RoutineVariant& variant, Value call) {
    Builder& builder = call.builder();
    std::array<Value, 4> coordinates = operation.coordinates;
    if (variant.has_sampler()) {
        pass_lanes(call, offsetof(ImageCall, offset), operation.offset);
    } else {
        for (size_t axis = 0; axis < operation.offset.size() && !operation.offset[axis].empty(); ++axis) {
            coordinates[axis] = as_int(coordinates[axis]) + as_int(operation.offset[axis]);
        }
    }
    pass_lanes(call, offsetof(ImageCall, coordinates), coordinates);
    pass_lanes(call, offsetof(ImageCall, value), operation.value);
    pass_lanes(call, offsetof(ImageCall, sample), {&operation.sample, 1});
    pass_lanes(call, offsetof(ImageCall, reference), {&operation.reference, 1});
    pass_lanes(call, offsetof(ImageCall, gradient_x), operation.gradient_x);
    pass_lanes(call, offsetof(ImageCall, gradient_y), operation.gradient_y);
    if (!operation.lod.empty() || variant.op == RoutineOp::fetch) {
        store(operation.lod.empty() ? builder.constant(i32, 0) : operation.lod, call + offsetof(ImageCall, lod));
    }
    if (variant.op >= RoutineOp::store) {
        const Value mask = operation.mask.empty() ? builder.constant(boolean, 1) : operation.mask;
        store(lane_bits(broadcast(mask)), call + offsetof(ImageCall, active_lanes));
    }
}

Channels call_routine(const ImageOperation& operation) {
    Builder& builder = operation.image.builder();
    const RoutineVariant variant = variant_of(operation);
    const Value call = builder.call_memory(sizeof(ImageCall));
    pass_operands(operation, variant, call);

    Value slot = builder.constant(i32, variant.number() * SamplerState::count);
    if (variant.has_sampler()) {
        slot = slot + load_constant(i32, operation.sampler + offsetof(Sampler, state));
    } else if (variant.op == RoutineOp::atomic) {
        slot = slot + static_cast<uint32_t>(operation.atomic_op);
    }
    const Value routines = load_constant(pointer, operation.image + offsetof(ImageView, routines));
    const Value compile = load_constant(pointer, operation.image + offsetof(ImageView, compile));
    const Value known = load_acquire(routines + resize(slot, Scalar::i64) * sizeof(ImageRoutine));
    const Value sampler = variant.has_sampler() ? operation.sampler : builder.constant(pointer, 0);
    builder.call(select(equal(known, 0), compile, known), none, {operation.image, sampler, call, slot});

    const bool gives_floats = operation.op == ImageOp::query_lod || operation.scalar_type <= PGFX_SCALAR_FLOAT;
    Channels results;
    const size_t count = variant.op < RoutineOp::store ? 4 : (variant.op == RoutineOp::store ? 0 : 1);
    for (size_t channel = 0; channel < count; ++channel) {
        results[channel] = load(gives_floats ? f32_lanes : i32_lanes,
                                call + (offsetof(ImageCall, value) + channel * sizeof(ImageCall::Lanes)));
    }
    return results;
}

Channels query_size(const ImageOperation& operation) {
    const ViewClass image{.dimension = operation.dimension};
    const Value level = operation.lod.empty() ? Value() : min_unsigned(as_int(operation.lod), max_level_count);
    const LevelValues values = load_level(operation.image, level);
    Channels size;
    std::copy_n(values.size.begin(), image.axes(), size.begin());
    if (image.is_array()) {
        size[image.axes()] = load_constant(i32, operation.image + offsetof(ImageView, array_size));
    }
    return size;
}

} // namespace

Channels emit_image_operation(const ImageOperation& operation) {
    switch (operation.op) {
    case ImageOp::query_size:
        return query_size(operation);
    case ImageOp::query_levels:
        return {load_constant(i32, operation.image + offsetof(ImageView, level_count))};
    case ImageOp::query_samples:
        return {load_constant(i32, operation.image + offsetof(ImageView, samples))};
    default:
        return call_routine(operation);
    }
}

} // namespace pgfx::software
