// OpenGL's older dialects, which glslang won't turn into SPIR-V as they are.
#pragma once

#include <polygfx/base.h>

#include <string>
#include <string_view>

namespace pgfx::glsl {

constexpr std::string_view word_characters = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

// How the name of a member begins that only keeps the place of a sampler.
constexpr std::string_view lifted_placeholder = "pgfx_lifted_";

// The output that stands in for gl_FragColor.
constexpr std::string_view old_color = "pgfx_FragColor";

// Raises the version to at least 3.30 and defines the words that it dropped, and takes samplers out of structs.
// Lines keep their numbers.
std::string modernize(std::string_view original, pgfx_stages stage);

// What the shader's author calls a variable of the modernised text.
std::string original_name(std::string name);

} // namespace pgfx::glsl
