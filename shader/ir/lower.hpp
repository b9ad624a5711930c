// From SPIR-V to the IR. Any thread may call this.
#pragma once

#include "shader.hpp"

#include <polygfx/pipelines.h>
#include <polygfx/sdk/error.hpp>

#include <span>

namespace pgfx::ir {

/// A shader that is valid but can't be lowered. The message names the instruction or the limit. A backend may let
/// it pass: the pipeline is then refused, and the device carries on.
class Unsupported : public sdk::Error {
public:
    explicit Unsupported(const std::string& message) : Error(PGFX_ERROR_UNSUPPORTED, "shader_refused", message) {}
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
