// Fits the stages of a render pipeline to each other.
#pragma once

#include "shader.hpp"

#include <functional>
#include <span>

namespace pgfx::ir {

/// What the fixed-function stages take from a pipeline's shaders.
struct FixedFunctionUse {
    uint32_t color_mask = 0;        ///< A bit for each location whose target is written.
    bool alpha_to_coverage = false; ///< Location 0 is needed, even with no target.
    bool draws_points = false;      ///< The point size is needed.
};

/// Drops each output that `is_needed` rejects, with the code that only it needed, and updates the summary. An output
/// that a tessellation control shader reads back stays.
void remove_outputs(Shader& shader, const std::function<bool(const Port&)>& is_needed);

/// Drops from each stage what neither the next stage nor a fixed function reads. The stages are in the order in which
/// they run, and end with the fragment stage, which may be an empty_shader.
void remove_unread_outputs(std::span<Shader* const> stages, const FixedFunctionUse& use);

} // namespace pgfx::ir
