// Emits a shader's body into the function that is being built. Each stage wraps it in code of its own, which supplies
// the inputs and takes the outputs.
#pragma once

#include "jit/builder.hpp"
#include "runtime/bindings.hpp"
#include "shader/ir/shader.hpp"

#include <memory>
#include <optional>

namespace pgfx::software {

enum class InterpolateAt : uint8_t { centroid, sample, offset };

/// An integer whose lanes are one scalar, the base, plus constants.
struct LanePattern {
    std::array<int32_t, lane_count> offsets{};
    uint32_t alignment = 1; ///< A power of two that divides the base.

    bool is_uniform() const { return offsets == std::array<int32_t, lane_count>{}; }
};

/// What is known of an input before the shader runs.
struct InputShape {
    std::optional<LanePattern> pattern; ///< With one, loading the input gives just the base.
    uint32_t highest = UINT32_MAX;      ///< In any lane, active or not.
};

/// A stage's side of the shader's inputs and outputs. A slot is 4 * location + component. Values are 32-bit integers or
/// floats, which the emitter casts to what it needs (front_facing may also be a boolean), and may be scalars where they
/// are the same in every lane. A load is emitted where the shader asks for it, so perhaps under a condition.
class StageIo {
public:
    virtual ~StageIo() = default;

    /// By default the instance index, the draw parameters and the patch's size are scalars, and nothing else is known.
    virtual InputShape shape(const ir::Port& input) const;

    virtual jit::Value load_input(uint32_t slot) = 0;
    virtual jit::Value load_built_in(ir::BuiltIn built_in, uint32_t index) = 0;

    /// Fragment shaders. `x` is the sample's index, or with `y` the offset.
    virtual jit::Value interpolate(uint32_t slot, InterpolateAt where, jit::Value x, jit::Value y);

    /// Tessellation shaders, for each port that is per_vertex or per_patch, built-in or not. `point` is empty for the
    /// patch's own; otherwise it is a scalar or lanes, below 32 for an input and below output_vertices for an output.
    virtual jit::Value load_patch_input(const ir::Port& port, jit::Value point);
    virtual jit::Value load_patch_output(const ir::Port& port, jit::Value point);
    virtual void store_patch_output(const ir::Port& port, jit::Value point, jit::Value value, jit::Value mask);
};

struct PerDrawValues;

struct ShaderEnvironment {
    const BindingMap* binding_map = nullptr;
    jit::Value bindings;       ///< const Bindings*
    jit::Value push_constants; ///< PGFX_MAX_PUSH_CONSTANT_BYTES, followed by at least 64 that may be read.
    jit::Value active; ///< The lanes that are real invocations; only a fragment shader may have none. Empty: all.
    jit::Value shared_memory; ///< Compute shaders: the summary's shared_bytes, followed by at least 64.

    /// Fragment shaders that take derivatives: every lane runs, four to a quad from top left to bottom right, and those
    /// not active are helpers, which store nothing.
    bool has_helpers = false;

    /// Optional: what emit_per_draw_values gave, for the same bindings and push constants.
    std::shared_ptr<const PerDrawValues> per_draw;
};

/// The outputs as they stand when the shader ends: scalars or lanes, and empty where it never writes one.
struct ShaderOutputs {
    jit::Value slot(uint32_t slot) const;
    jit::Value built_in(ir::BuiltIn built_in, uint32_t index) const;

    std::vector<std::pair<ir::Port, jit::Value>> values;
    jit::Value surviving; ///< The active lanes that were neither discarded nor demoted.
};

/// Emits all that depends only on the bindings and push constants. Call it before a loop that runs the shader.
std::shared_ptr<const PerDrawValues> emit_per_draw_values(jit::Builder& builder, const ir::Shader& shader,
                                                          const ShaderEnvironment& environment);

/// Runs the shader for one vector of invocations. Throws ir::Unsupported.
ShaderOutputs emit_shader(jit::Builder& builder, const ir::Shader& shader, const ShaderEnvironment& environment,
                          StageIo& io);

/// Vectors of invocations that wait for each other at barriers: a workgroup, or the control points of some patches.
struct ShaderGroup {
    uint32_t vector_count = 1;

    /// Called once, to emit what starts or resumes the vector with the given i32 number. StageIo may use the values
    /// that it makes. Gives the vector's active lanes, in place of the environment's.
    std::function<jit::Value(jit::Value vector)> enter;

    /// Where values wait at barriers; aligned to 64. If empty, they go on the stack.
    jit::Value memory;
};

/// Runs a compute or tessellation control shader for a whole group. Gives the bytes of `group.memory` that it uses.
size_t emit_shader_group(jit::Builder& builder, const ir::Shader& shader, const ShaderEnvironment& environment,
                         StageIo& io, const ShaderGroup& group);

} // namespace pgfx::software
