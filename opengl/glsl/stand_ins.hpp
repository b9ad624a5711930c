// The built-in functions that every SPIR-V module may use, and that GLSL 330 lacks.
#pragma once

#include <string>
#include <string_view>

namespace pgfx::opengl::glsl {

// Definitions of those that `text` calls, to go before it.
std::string stand_ins_for(std::string_view text);

} // namespace pgfx::opengl::glsl
