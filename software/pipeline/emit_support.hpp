// Small pieces that the stages' routines share.
#pragma once

#include "compiler/shader_emitter.hpp"
#include "pipeline/stage_source.hpp"

#include <cstddef>

/// Loads a field of a host struct that doesn't change while the routine runs.
#define PGFX_LOAD_FIELD(type, address, Struct, field) jit::load_constant(type, (address) + offsetof(Struct, field))

namespace pgfx::software {

/// A shader's output as lanes of `type`; `fallback` if it has none.
inline jit::Value lanes_or(jit::Builder& builder, jit::Value output, jit::Type type, double fallback) {
    return output.empty() ? builder.constant(type, fallback) : jit::bit_cast(jit::broadcast(output), type);
}

/// Emits the shader's per-draw work, so it belongs before the routine's loop.
inline ShaderEnvironment enter_draw(const StageSource& source, jit::Value bindings, jit::Value push_constants) {
    ShaderEnvironment environment{
        .binding_map = &source.binding_map, .bindings = bindings, .push_constants = push_constants};
    environment.per_draw = emit_per_draw_values(bindings.builder(), source.shader, environment);
    return environment;
}

} // namespace pgfx::software
