// The most that a SPIR-V module may hold, on every device. Module refuses more with a LimitError, before it validates.
// A later version may raise these, and never lowers them.
#pragma once

#include <cstdint>

namespace pgfx::shader::limits {

inline constexpr uint32_t module_bytes = 16U << 20;
inline constexpr uint32_t id_bound = 1U << 20;
inline constexpr uint32_t entry_points = 256;
inline constexpr uint32_t functions = 4096;

// In a function, with those of each call in its place. One that makes or moves a large value counts once for every
// 16 scalars.
inline constexpr uint32_t inlined_instructions = 500'000;
// Basic blocks in a function, without those of its calls.
inline constexpr uint32_t function_blocks = 16'384;
// Calls, selections and loops inside each other.
inline constexpr uint32_t nesting = 256;

// Arrays and structures inside each other.
inline constexpr uint32_t type_nesting = 64;
// The members of a structure and of the structures in it. An array counts as one element.
inline constexpr uint32_t type_members = 16'384;

// In one value, constant, input, output, or private or function variable.
inline constexpr uint32_t value_scalars = 16'384;
// In the private variables and the function variables of a chain of calls, together.
inline constexpr uint32_t variable_scalars = 1U << 18;
// In all of a module's constants.
inline constexpr uint32_t constant_scalars = 1U << 22;

} // namespace pgfx::shader::limits
