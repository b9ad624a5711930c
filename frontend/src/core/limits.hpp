// The limits that are the same on every device, and are not in the public headers. docs/limits.md lists them.
#pragma once

#include <cstdint>

namespace pgfx::frontend {

constexpr uint64_t default_frame_bytes = uint64_t{1} << 30;
constexpr uint32_t default_time_limit_ms = 60000;

constexpr uint64_t most_texture_bytes = uint64_t{16} << 30;

// Of one kind. A handle has room for more, but a program that leaks should hear of it before they fill the memory.
constexpr uint32_t most_objects = 1U << 20;

constexpr uint32_t most_list_elements = 1U << 16;
constexpr uint32_t most_label_bytes = 1U << 16;

// Dropping an owner recurses into those that it made.
constexpr uint32_t most_nested_owners = 64;

// In a frame, and again in each pass or bundle.
constexpr uint32_t most_open_debug_groups = 64;

// The spare memory without which a shader is not handed to a compiler, and how much more for each byte of its SPIR-V.
constexpr uint64_t compiler_headroom = uint64_t{32} << 20;
constexpr uint64_t compiler_headroom_per_byte = 64;

} // namespace pgfx::frontend
