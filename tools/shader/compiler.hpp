// polygfx-glsl, loaded on first use: it holds all of glslang, which the other commands should not wait for.
#pragma once

#include <polygfx/glsl.h>

#include "support/files.hpp"

namespace pgfx::tools {

struct CompiledGlsl {
    ByteVector code;                   // SPIR-V; empty if there was an error.
    std::vector<std::string> messages; // Each like "FILE:LINE: error: TEXT".
};

CompiledGlsl compile_glsl(const pgfx_glsl_desc& desc);

} // namespace pgfx::tools
