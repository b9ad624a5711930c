#include "texture/routine.hpp"

namespace pgfx::software {

namespace {

/// Clears what can make no difference, so that more samplers share a routine.
SamplerState simplify(SamplerState state, const ViewClass& image, const RoutineVariant& variant) {
    if (is_integer(image.format)) {
        state = {.address = state.address};
    }
    if (variant.is_gather()) {
        state = {.linear_min = true, .linear_mag = true, .address = state.address};
    }
    state.linear_mip = state.linear_mip && image.mipmapped;
    state.anisotropic = state.anisotropic && variant.op != RoutineOp::sample_lod;
    std::fill(state.address.begin() + (image.is_cube() ? 0 : image.axes()), state.address.end(), PGFX_ADDRESS_REPEAT);
    return state;
}

Routine routine_for(const ViewClass& image, uint32_t slot) {
    Routine routine{.image = image, .variant = RoutineVariant::from(slot / SamplerState::count)};
    if (routine.variant.has_sampler()) {
        routine.state = simplify(SamplerState::from(slot % SamplerState::count), image, routine.variant);
    } else {
        routine.atomic_op = static_cast<jit::AtomicOp>(slot % SamplerState::count);
    }
    return routine;
}

} // namespace

jit::Key key_for(std::string_view kind, const ViewClass& image) {
    jit::Key key(std::string(kind) + '-' + pgfx_describe_format(image.format)->name);
    key.add(image.dimension).add(image.mipmapped).add(image.multisampled);
    return key;
}

std::shared_ptr<const jit::Code> compile_routine(jit::Engine& engine, const ViewClass& image, uint32_t slot) {
    Routine routine = routine_for(image, slot);
    jit::Key key = key_for("image", routine.image);
    key.add(routine.variant.number()).add(routine.state.number()).add(routine.atomic_op);
    return engine.compile(key, [&](jit::Builder& builder) {
        builder.function("routine", jit::none, {jit::pointer, jit::pointer, jit::pointer},
                         [&](std::span<const jit::Value> arguments) {
                             routine.view = arguments[0];
                             routine.sampler = arguments[1];
                             routine.call = arguments[2];
                             (routine.variant.has_sampler() ? emit_sample_routine : emit_access_routine)(routine);
                         });
    });
}

} // namespace pgfx::software
