// Compressed blocks, built from chosen fields as the Khronos Data Format Specification lays them out. Each comes with
// the texels that those fields stand for, so no decoder is needed.
#pragma once

#include "support/texel.hpp"

namespace conformance {

struct Block {
    Blob bytes;
    Texel texels[16]; // Row by row, before any sRGB decoding.
    uint32_t used_bits = 0;

    // Appends the low bits of a value, least significant first, and gives them back.
    uint32_t put(uint32_t value, uint32_t bits);
};

// BC1 to BC5.
Block random_s3tc_block(pgfx_format format, Random& random);

inline constexpr int bc6h_mode_count = 14;
inline constexpr int bc7_mode_count = 8;

Block random_bc6h_block(int mode, bool is_signed, Random& random);
Block random_bc7_block(int mode, Random& random);

} // namespace conformance
