// Reflection's way in.
#pragma once

#include "instructions.hpp"

#include <optional>

namespace pgfx::shader {

// The entry points of a valid module with these requirements, specialised: all, or only that of one index. Throws
// Error.
std::vector<std::shared_ptr<const EntryPoint>> reflect_entry_points(std::span<const uint32_t> words,
                                                                    const Instructions& instructions,
                                                                    std::span<const Requirement> requirements,
                                                                    std::span<const pgfx_constant> constants,
                                                                    std::optional<size_t> only);

} // namespace pgfx::shader
