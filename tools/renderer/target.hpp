#pragma once

#include "image/image.hpp"

#include <polygfx/polygfx.hpp>

namespace pgfx::tools {

constexpr pgfx_format depth_format = PGFX_FORMAT_D32_FLOAT;

// What a pass of `samples` needs beside its picture: a depth buffer and, for 4, the texture that is resolved.
class PassBuffers {
public:
    PassBuffers(const Device& device, Size size, pgfx_format format, uint32_t samples);

    // Clears to `clear` and the far plane, and keeps only the picture.
    RenderPass begin_pass(Frame& frame, pgfx_texture picture, const pgfx_clear_color& clear) const;

private:
    Texture samples_;
    Texture depth_;
};

// A picture to draw into and read back.
class Target {
public:
    // `format` is RGBA8, with or without sRGB.
    Target(const Device& device, Size size, pgfx_format format, uint32_t samples);

    RenderPass begin_pass(Frame& frame, const pgfx_clear_color& clear = {{0, 0, 0, 1}}) const {
        return buffers_.begin_pass(frame, picture_, clear);
    }

    Image read() const;

private:
    Size size_;
    Texture picture_;
    PassBuffers buffers_;
};

// What data.frag writes, with one sample a pixel. The background is all zero.
class DataTarget {
public:
    static constexpr pgfx_format geometry_format = PGFX_FORMAT_RGBA32_FLOAT;
    static constexpr pgfx_format id_format = PGFX_FORMAT_R32_UINT;

    DataTarget(const Device& device, Size size);

    RenderPass begin_pass(Frame& frame) const;

    // Four for each pixel: the normal in view space, then the depth as a fraction of the far plane's.
    std::vector<float> read_geometry() const { return geometry_.read<float>(); }
    std::vector<uint32_t> read_ids() const { return ids_.read<uint32_t>(); }

private:
    Texture geometry_;
    Texture ids_;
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
