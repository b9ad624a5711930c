// The end of the routines that make vertices.
#pragma once

#include "geometry/geometry_state.hpp"
#include "pipeline/emit_support.hpp"

namespace pgfx::software {

struct VertexOutputPlan {
    VaryingLayout varyings;
    bool projects = false; // Without this, as before tessellation, a record is only its varyings.
    bool clips_depth = true;

    uint32_t record_bytes() const { return varyings.vertex_bytes() - (projects ? 0 : sizeof(Vertex)); }
    void add_to(jit::Key& key) const { key.add_list(varyings.ports).add(projects).add(clips_depth); }
};

/// Runs a shader over `count` vertices, a vector at a time, and returns from the routine. `draw` points to DrawInputs
/// and `outputs` to VertexOutputs. `enter` starts each vector, given the number of its first vertex.
void emit_vertex_loop(const StageSource& source, const VertexOutputPlan& plan, StageIo& io, jit::Value draw,
                      jit::Value outputs, jit::Value count, const std::function<void(jit::Value first)>& enter);

} // namespace pgfx::software
