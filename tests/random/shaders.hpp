// The programs' shaders. Each hashes all that it is given with integer arithmetic, so its results are exact, and any
// wrong input shows in them. Group 0 holds uniforms, group 1 something to read and group 2 something to write.
#pragma once

#include <polygfx/polygfx.h>

#include <vector>

namespace random_programs {

// What one bind group holds.
enum class Recipe { none, uniforms, floats, volume, samples, integers, buffers, images };

std::vector<pgfx_layout_entry> entries_of(Recipe recipe);

struct ShaderChoice {
    pgfx_stages stage = 0;
    Recipe reads = Recipe::none;
    Recipe writes = Recipe::none;
    pgfx_scalar_type output = PGFX_SCALAR_FLOAT;

    auto operator<=>(const ShaderChoice&) const = default;
};

// Of the vertex shader: 1 makes every triangle cover the viewport, so that all the samples of a pixel are alike.
constexpr uint32_t covering_constant = 0;

const std::vector<uint32_t>& shader_code(const ShaderChoice& choice);

} // namespace random_programs
