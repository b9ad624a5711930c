// One compilation, from a descriptor of this version's size.
#pragma once

#include <polygfx/glsl.hpp>

namespace pgfx::glsl {

// Throws Error.
Output run_compiler(const pgfx_glsl_desc& desc);

} // namespace pgfx::glsl
