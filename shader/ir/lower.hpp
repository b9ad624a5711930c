// From SPIR-V to the IR. Any thread may call this.
#pragma once

#include "shader.hpp"

#include <polygfx/pipelines.h>

#include <span>
#include <stdexcept>

namespace pgfx::ir {

/// A shader that is valid but can't be lowered. The message names the instruction or the limit.
class Unsupported : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Source {
    std::span<const uint32_t> words; ///< Validated for Vulkan.
    Stage stage = Stage::vertex;
    std::string_view entry_point;             ///< Empty: the first of the stage.
    std::span<const pgfx_constant> constants; ///< Ids that the module lacks are ignored.
};

/// Inlines, specialises, scalarises and simplifies one entry point. Throws Unsupported.
Shader lower(const Source& source);

} // namespace pgfx::ir
