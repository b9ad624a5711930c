// Decides whether bytes are a SPIR-V module for Vulkan.
#pragma once

#include "instructions.hpp"

namespace pgfx::shader {

// Checks the header, and gives the words in the host's byte order, with any new source language as unknown. Throws
// Error.
std::vector<uint32_t> read_words(std::span<const std::byte> code);

// Throws Error.
void validate(std::span<const uint32_t> words);

// As the specification spells it, or the number if SPIRV-Tools doesn't know it.
std::string capability_name(uint32_t capability);

} // namespace pgfx::shader
