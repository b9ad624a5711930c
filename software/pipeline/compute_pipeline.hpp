#pragma once

#include "compute/compute_program.hpp"
#include "pipeline/stage_source.hpp"

namespace pgfx::software {

inline std::unique_ptr<ComputeProgram> compile_compute_pipeline(const CompileContext& context,
                                                                const pgfx_compute_pipeline_desc& desc) {
    std::unique_ptr<ComputeProgram> program;
    guard_compilation([&] {
        const StageSource source(context, desc.compute, ir::Stage::compute, desc.layouts);
        program = std::make_unique<ComputeProgram>(context.engine, source.key, source.shader, source.binding_map);
    });
    return program;
}

} // namespace pgfx::software
