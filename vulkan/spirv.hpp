// What the backend reads from, and changes in, a valid SPIR-V module.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace pgfx::vulkan {

bool declares_push_constants(std::span<const uint32_t> module);

// Robust access covers the insides of buffers and images. This covers the rest: every index that might leave a local,
// shared or interface array, the push constants or an array of bindings is clamped to the last element.
std::vector<uint32_t> clamp_indices(std::span<const uint32_t> module);

} // namespace pgfx::vulkan
