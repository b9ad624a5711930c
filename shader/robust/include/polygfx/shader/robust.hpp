// What a backend that hands shaders to a driver reads from, and changes in, a valid SPIR-V module.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace pgfx::shader {

bool declares_push_constants(std::span<const uint32_t> module);

// Robust access covers the insides of buffers and images. This covers the rest: every index that might leave a local,
// shared or interface array, the push constants or an array of bindings is clamped to the last element.
//
// With `shift_sizes`, the size of a texture's level is also worked out from that of level 0. Old llvmpipe answers that
// query with the level of the first invocation, for all of them.
std::vector<uint32_t> rewrite_module(std::span<const uint32_t> module, bool shift_sizes);

} // namespace pgfx::shader
