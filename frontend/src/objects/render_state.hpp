// A render pipeline's fixed-function state.
#pragma once

#include "objects/pipelines.hpp"

namespace pgfx::frontend {

// Validates all of the descriptor but its shaders and layouts, resolves the defaults, and fills in the pipeline's
// summaries of it.
void resolve_render_state(const Checker& checker, RenderPipeline& pipeline);

// Refuses a format that can't be attached as this aspect with these samples.
void require_target_format(const Checker& checker, pgfx_format format, pgfx_aspect aspect, uint32_t samples);

} // namespace pgfx::frontend
