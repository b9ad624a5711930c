// Decoded pictures.
#pragma once

#include "support/texel.hpp"

#include <polygfx/polygfx.hpp>

namespace conformance {

// Row 0 is the top. The slices or layers of a region lie one below the other.
struct Image {
    pgfx_format format = PGFX_FORMAT_RGBA32_FLOAT;
    int width = 0;
    int height = 0;
    std::vector<Texel> texels;

    Texel& at(int x, int y) { return texels[y * width + x]; }
    [[nodiscard]] const Texel& at(int x, int y) const { return texels[y * width + x]; }
};

using Pattern = FunctionRef<Texel(int x, int y)>;

Image make_image(int width, int height, Pattern pattern);
Image decode_image(pgfx_format format, int width, const Blob& bytes);
Image read_image(const pgfx::Texture& texture, const pgfx_texture_region& region = {});

// The format in which one aspect of a texture is written and read.
pgfx_format aspect_format(pgfx_format format, pgfx_aspect aspect);

// Writes an opaque PNG with `low` as black and `high` as white, and gives the reason if it can't.
std::string write_picture(const std::string& path, const Image& image, double low, double high);

} // namespace conformance
