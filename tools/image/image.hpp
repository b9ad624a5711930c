// Pictures in memory and in files.
#pragma once

#include "support/files.hpp"

#include <cstdint>
#include <string>

namespace pgfx::tools {

constexpr uint32_t largest_image_side = 16384;

struct Size {
    uint32_t width = 0;
    uint32_t height = 0;

    size_t area() const { return size_t{width} * height; }
    double aspect() const { return static_cast<double>(width) / height; }
    bool operator==(const Size&) const = default;
};

// RGBA, 8 bits a channel, with straight alpha. Row 0 is the top.
struct Image {
    Image() = default;
    explicit Image(Size size); // All zero. Refuses a side above largest_image_side.

    uint8_t* pixel(uint32_t x, uint32_t y) { return &bytes[(size_t{y} * size.width + x) * 4]; }
    const uint8_t* pixel(uint32_t x, uint32_t y) const { return &bytes[(size_t{y} * size.width + x) * 4]; }

    Size size;
    ByteVector bytes;
};

// PNG, JPEG or WebP, told apart by content. Gamma and colour profiles are ignored, as glTF asks.
Image decode_image(ByteSpan file);

// The size that decode_image would give, from the header alone.
Size measure_image(ByteSpan file);

double srgb_to_linear(uint8_t code);

// Turns sRGB colours that were multiplied by their alpha, in linear light, into straight ones.
void unpremultiply(Image& image);

// These two name the file in a failure.
Image load_image(const std::string& path);
void save_png(const std::string& path, const Image& image);

} // namespace pgfx::tools
