// Emits a shader's body into the function that is being built. Each stage wraps it in code of its own, which supplies
// the inputs and takes the outputs.
#pragma once

#include "jit/builder.hpp"
#include "runtime/bindings.hpp"

namespace pgfx::software {

enum class InterpolateAt : uint8_t { centroid, sample, offset };

/// A stage's side of the shader's inputs and outputs. A slot is 4 * location + component; built-ins are named by the
/// IR. Values are 32-bit integers or floats, which the emitter casts to what it needs, and are scalars where they are
/// the same in every lane. A load is emitted where the shader asks for it, so perhaps under a condition.
class StageIo {
public:
    virtual ~StageIo() = default;

    virtual jit::Value load_input(uint32_t slot) = 0;
    virtual jit::Value load_built_in(ir::BuiltIn built_in, uint32_t index) = 0;

    /// Fragment shaders. `x` is the sample's index, or with `y` the offset.
    virtual jit::Value interpolate(uint32_t slot, InterpolateAt where, jit::Value x, jit::Value y);

    // Tessellation shaders also load and store by control point, with indices that may differ among the lanes.
};

struct ShaderEnvironment {
    const BindingMap* binding_map = nullptr;
    jit::Value bindings;       // const Bindings*
    jit::Value push_constants; // PGFX_MAX_PUSH_CONSTANT_BYTES, followed by at least 64 that may be read.
    jit::Value active;         // The lanes that are real invocations.

    /// Fragment shaders that take derivatives: every lane runs, four to a quad from top left to bottom right, and those
    /// not active are helpers, which store nothing.
    bool has_helpers = false;
};

/// The outputs as they stand when the shader ends; empty where it never writes one.
struct ShaderOutputs {
    jit::Value slot(uint32_t slot) const;
    jit::Value built_in(ir::BuiltIn built_in, uint32_t index) const;

    jit::Value surviving; // The active lanes that were neither discarded nor demoted.
};

ShaderOutputs emit_shader(jit::Builder& builder, const ir::Shader& shader, const ShaderEnvironment& environment,
                          StageIo& io);

} // namespace pgfx::software
