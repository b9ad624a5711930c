#pragma once

#include "pipeline/vertex_output.hpp"

namespace pgfx::software {

/// All that a vertex routine depends on, besides its shader.
struct VertexPlan {
    VertexPlan(const pgfx_render_pipeline_desc& desc, VertexOutputPlan output_plan)
        : buffers(std::to_array(desc.vertex_buffers)), attributes(std::to_array(desc.attributes)),
          outputs(std::move(output_plan)) {}

    void add_to(jit::Key& key) const { outputs.add_to(key.add(buffers).add(attributes)); }

    std::array<pgfx_vertex_buffer_layout, PGFX_MAX_VERTEX_BUFFERS> buffers;
    std::array<pgfx_vertex_attribute, PGFX_MAX_VERTEX_ATTRIBUTES> attributes;
    VertexOutputPlan outputs;
};

/// Builds a VertexRoutine, named by the kind of the source's key, as are the other stages'.
void emit_vertex_routine(jit::Builder& builder, const StageSource& source, const VertexPlan& plan);

} // namespace pgfx::software
