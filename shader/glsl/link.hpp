// A vertex and a fragment shader in OpenGL's dialects, made into two Vulkan stages that fit each other.
#pragma once

#include <polygfx/glsl.hpp>

#include <array>

namespace pgfx::glsl {

struct Uniform {
    std::string name;
    std::vector<uint32_t> initial;
    pgfx_glsl_uniform info; // Without its two pointers.
};

struct Program {
    std::array<std::vector<uint32_t>, 2> code;
    std::vector<Uniform> uniforms;
    std::string warnings;
};

// Throws Error.
Program link_program(const pgfx_glsl_desc& vertex, const pgfx_glsl_desc& fragment);

} // namespace pgfx::glsl
