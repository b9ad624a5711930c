// Decoders for BC1 to BC7.
#pragma once

#include <polygfx/formats.h>

#include <array>
#include <cstddef>
#include <cstdint>

namespace pgfx::software {

/// The plain format that holds a compressed one's texels. Any other format is given back.
pgfx_format decoded_format(pgfx_format format);

/// Sixteen texels of the decoded format, packed, row after row.
using DecodedBlock = std::array<std::byte, 128>;

DecodedBlock decode_block(pgfx_format format, const std::byte* block);

} // namespace pgfx::software
