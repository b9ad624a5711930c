// A rewrite of a valid SPIR-V module, for a backend that hands shaders to a driver. Any thread may call it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace pgfx::shader {

// A driver's robust access covers the insides of buffers and images. This covers the rest: every index that might
// leave a vector, a local, shared or interface array, the push constants or an array of bindings is clamped to the
// last element. It also withdraws each promise that an access is in bounds, on which a driver may drop its own check.
std::vector<uint32_t> make_robust(std::span<const uint32_t> module);

} // namespace pgfx::shader
