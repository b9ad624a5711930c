// BC6H and BC7, as the appendix of ARB_texture_compression_bptc defines them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace pgfx::software {

/// Red, green, blue and alpha of sixteen texels.
template <class Channel>
using BlockColors = std::array<std::array<Channel, 4>, 16>;

/// As halves.
BlockColors<uint16_t> decode_bc6h(const std::byte* block, bool is_signed);
BlockColors<uint8_t> decode_bc7(const std::byte* block);

} // namespace pgfx::software
