#pragma once

#include "image/image.hpp"

#include <polygfx/polygfx.hpp>

namespace pgfx::tools {

constexpr pgfx_format depth_format = PGFX_FORMAT_D32_FLOAT;

// A picture to draw into, with its depth buffer and, for 4 samples, the texture that is resolved into it.
class Target {
public:
    // `format` is RGBA8, with or without sRGB.
    Target(const Device& device, Size size, pgfx_format format, uint32_t samples);

    // Clears to opaque black and the far plane, and keeps only the picture.
    RenderPass begin_pass(Frame& frame) const;

    Image read() const;

private:
    Size size_;
    Texture picture_;
    Texture samples_;
    Texture depth_;
};

// Source over destination, with straight alpha in and premultiplied alpha out.
constexpr pgfx_color_target blended_target(pgfx_format format) {
    return {.format = format,
            .blend = true,
            .color = {PGFX_FACTOR_SOURCE_ALPHA, PGFX_FACTOR_ONE_MINUS_SOURCE_ALPHA},
            .alpha = {PGFX_FACTOR_ONE, PGFX_FACTOR_ONE_MINUS_SOURCE_ALPHA}};
}

} // namespace pgfx::tools
