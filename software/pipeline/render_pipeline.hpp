#pragma once

#include "geometry/geometry_state.hpp"
#include "pipeline/stage_source.hpp"

#include <cstring>

namespace pgfx::software {

/// What of a draw's state its fragment shader reads. Draws that agree in this are shaded together.
struct FragmentReads {
    uint32_t group_bits = 0;
    uint32_t push_constant_begin = 0;
    uint32_t push_constant_bytes = 0;

    bool has_group(uint32_t group) const { return ((group_bits >> group) & 1) != 0; }

    bool same_push_constants(const std::byte* a, const std::byte* b) const {
        return push_constant_bytes == 0 ||
               std::memcmp(a + push_constant_begin, b + push_constant_begin, push_constant_bytes) == 0;
    }
};

/// Everything is compiled when the pipeline is made; no draw waits for a variant of it.
struct RenderPipeline {
    GeometryState geometry;
    RasterState raster;
    FragmentReads fragment_reads;
    std::array<std::shared_ptr<const jit::Code>, 4> code; // By ir::Stage.
};

/// Throws sdk::Error for a shader that can't be compiled.
RenderPipeline compile_render_pipeline(const CompileContext& context, const pgfx_render_pipeline_desc& desc);

} // namespace pgfx::software
