// From SPIR-V to the IR. Any thread may call these.
#pragma once

#include "shader.hpp"

#include <functional>
#include <span>
#include <stdexcept>

namespace pgfx::ir {

/// A shader that is valid but can't be lowered. The message names the instruction or the limit.
class Unsupported : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Specialization {
    uint32_t id = 0;
    uint32_t bits = 0;
};

struct Source {
    std::span<const uint32_t> words; ///< Validated for Vulkan.
    Stage stage = Stage::vertex;
    std::string_view entry_point; ///< Empty: the first of the stage.
    std::span<const Specialization> constants;
};

/// Inlines, specialises, scalarises and simplifies one entry point. Throws Unsupported.
Shader lower(const Source& source);

/// Drops each output that `is_needed` rejects, with the code that only it needed, and updates the summary. An output
/// that a tessellation control shader reads back stays.
void remove_outputs(Shader& shader, const std::function<bool(const Port&)>& is_needed);

} // namespace pgfx::ir
