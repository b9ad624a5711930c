// A way around one driver's fault, so it is not installed.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace pgfx::shader {

// Works out the size of a texture's level from that of level 0, for a driver that answers that query with the level of
// one invocation for all, as old llvmpipe does.
std::vector<uint32_t> shift_texture_sizes(std::span<const uint32_t> module);

} // namespace pgfx::shader
