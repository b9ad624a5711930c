// Reading back what a replay has made, and the numbers that its bytes stand for.
#pragma once

#include "image/image.hpp"
#include "replay/objects.hpp"

#include <array>

namespace pgfx::tools::replay {

// One layer or slice of a region, packed.
struct Texels {
    pgfx_format format = PGFX_FORMAT_NONE; // Of one aspect: stencil is R8_UINT.
    Size size;                             // In texels, or blocks.
    ByteVector bytes;

    // Red to alpha. Normalised formats give 0 to 1 or -1 to 1, and sRGB is left encoded. Not for a compressed format.
    std::array<double, 4> values(size_t index) const;
};

// These take the capture's handles, and check the range before they allocate. The region's depth is ignored.
Texels read_texels(const Objects& objects, pgfx_texture texture, pgfx_texture_region region);
ByteVector read_bytes(const Objects& objects, pgfx_buffer buffer, uint64_t offset, uint64_t size);

// Numbers are clamped to 0 to 1, or to 0 to 255 if they are integers. A single channel is grey.
Image to_image(const Texels& texels);

} // namespace pgfx::tools::replay
