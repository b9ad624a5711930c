#include "image/image.hpp"

#include "image/codecs.hpp"
#include "support/failure.hpp"

#include <algorithm>
#include <cmath>

namespace pgfx::tools {
namespace {

struct Codec {
    Size (*measure)(ByteSpan);
    Image (*decode)(ByteSpan);
};

Codec codec_of(ByteSpan file) {
    if (as_text(file).starts_with("\x89PNG")) {
        return {measure_png, decode_png};
    }
    if (as_text(file).starts_with("\xFF\xD8")) {
        return {measure_jpeg, decode_jpeg};
    }
    if (as_text(file).starts_with("RIFF") && as_text(file).find("WEBP") == 8) {
        return {measure_webp, decode_webp};
    }
    fail("is {}", file.empty() ? "empty" : "not a PNG, JPEG or WebP image");
}

Size checked(Size size) {
    if (size.width > largest_image_side || size.height > largest_image_side) {
        fail("is {}x{} pixels, and the most is {} a side", size.width, size.height, largest_image_side);
    }
    return size;
}

} // namespace

Image::Image(Size size) : size(checked(size)), bytes(size.area() * 4) {}

Image decode_image(ByteSpan file) {
    return codec_of(file).decode(file);
}

Size measure_image(ByteSpan file) {
    return checked(codec_of(file).measure(file));
}

double srgb_to_linear(uint8_t code) {
    const double value = code / 255.0;
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

void unpremultiply(Image& image) {
    for (size_t pixel = 0; pixel < image.bytes.size(); pixel += 4) {
        const uint8_t alpha = image.bytes[pixel + 3];
        for (size_t channel = pixel; channel < pixel + 3 && alpha != 255; ++channel) {
            const double value = alpha == 0 ? 0 : std::min(srgb_to_linear(image.bytes[channel]) * 255 / alpha, 1.0);
            const double encoded = value <= 0.0031308 ? 12.92 * value : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
            image.bytes[channel] = static_cast<uint8_t>(std::lround(255 * encoded));
        }
    }
}

Image load_image(const std::string& path) {
    return concerning(path, [&] { return decode_image(read_file(path)); });
}

void save_png(const std::string& path, const Image& image) {
    concerning(path, [&] { write_file(path, encode_png(image)); });
}

} // namespace pgfx::tools
