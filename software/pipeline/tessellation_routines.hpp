#pragma once

#include "pipeline/vertex_output.hpp"

namespace pgfx::software {

/// All that the two tessellation routines depend on, besides their shaders.
struct TessellationPlan {
    VertexOutputPlan inputs; // The vertex shader's records.
    VaryingLayout patch;     // The control shader's outputs. After the levels, each has a word for each control point.
    VertexOutputPlan outputs;
    uint32_t input_points;
    uint32_t output_points;
    ir::TessDomain domain;

    uint32_t patch_bytes() const {
        return sizeof(TessLevels) + 4 * output_points * static_cast<uint32_t>(patch.ports.size());
    }

    void add_to(jit::Key& key) const {
        inputs.add_to(key);
        outputs.add_to(key);
        key.add_list(patch.ports).add(input_points).add(output_points).add(domain);
    }
};

/// Builds a ControlRoutine, which has a control point in each lane.
void emit_control_routine(jit::Builder& builder, const StageSource& source, const TessellationPlan& plan);

/// Builds an EvaluationRoutine, which has a point of the domain in each lane.
void emit_evaluation_routine(jit::Builder& builder, const StageSource& source, const TessellationPlan& plan);

} // namespace pgfx::software
