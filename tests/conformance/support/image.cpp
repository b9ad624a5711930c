#include "support/image.hpp"

#include <png.h>

#include <algorithm>
#include <cmath>

namespace conformance {

Image make_image(int width, int height, Pattern pattern) {
    Image image{.width = width, .height = height};
    image.texels.reserve(static_cast<size_t>(width) * height);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            image.texels.push_back(pattern(x, y));
        }
    }
    return image;
}

Image decode_image(pgfx_format format, int width, const Blob& bytes) {
    const size_t texel_bytes = info_of(format).block_bytes;
    Image image = make_image(width, static_cast<int>(bytes.size() / texel_bytes / width),
                             [&](int x, int y) { return decode(format, &bytes[(y * width + x) * texel_bytes]); });
    image.format = format;
    return image;
}

Image read_image(const pgfx::Texture& texture, const pgfx_texture_region& region) {
    const pgfx_texture_desc desc = texture.desc();
    const uint32_t width = region.width != 0 ? region.width : std::max(desc.width >> region.level, 1U) - region.x;
    return decode_image(aspect_format(desc.format, region.aspect), static_cast<int>(width), texture.read(region));
}

pgfx_format aspect_format(pgfx_format format, pgfx_aspect aspect) {
    if (format != PGFX_FORMAT_D32_FLOAT_S8_UINT) {
        return format;
    }
    return aspect == PGFX_ASPECT_STENCIL ? PGFX_FORMAT_R8_UINT : PGFX_FORMAT_D32_FLOAT;
}

std::string write_picture(const std::string& path, const Image& image, double low, double high) {
    std::vector<uint8_t> pixels;
    for (const Texel& texel : image.texels) {
        for (size_t channel = 0; channel < 3; ++channel) {
            const double shade = (texel[channel] - low) / (high - low);
            pixels.push_back(std::isnan(shade) ? 128 : std::lround(std::clamp(shade, 0.0, 1.0) * 255));
        }
    }
    png_image png{};
    png.version = PNG_IMAGE_VERSION;
    png.width = image.width;
    png.height = image.height;
    png.format = PNG_FORMAT_RGB;
    return png_image_write_to_file(&png, path.c_str(), 0, pixels.data(), 0, nullptr) != 0 ? "" : png.message;
}

} // namespace conformance
