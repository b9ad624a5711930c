#include "image/difference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace pgfx::tools {
namespace {

std::array<uint32_t, 4> channel_distances(const Image& first, const Image& second, size_t pixel) {
    std::array<uint32_t, 4> distances = {};
    for (size_t channel = 0; channel < 4; ++channel) {
        distances[channel] = std::abs(first.bytes[pixel * 4 + channel] - second.bytes[pixel * 4 + channel]);
    }
    return distances;
}

} // namespace

Difference measure_difference(const Image& first, const Image& second) {
    Difference result;
    uint64_t color_squares = 0;
    uint64_t alpha_squares = 0;
    for (size_t pixel = 0; pixel < first.size.area(); ++pixel) {
        const auto [red, green, blue, alpha] = channel_distances(first, second, pixel);
        const uint32_t largest = std::max({red, green, blue, alpha});
        color_squares += red * red + green * green + blue * blue;
        alpha_squares += alpha * alpha;
        result.max_difference = std::max(result.max_difference, largest);
        result.differing_pixels += largest != 0;
    }
    if (result.differing_pixels != 0) {
        // Counting the alpha of two opaque pictures would flatter them by 1.25 dB.
        const auto values = static_cast<double>(first.size.area() * (alpha_squares != 0 ? 4 : 3));
        result.psnr = 10 * std::log10(255.0 * 255.0 * values / static_cast<double>(color_squares + alpha_squares));
    }
    return result;
}

Image draw_difference(const Image& first, const Image& second) {
    Image result(first.size);
    for (size_t pixel = 0; pixel < first.size.area(); ++pixel) {
        const uint32_t largest = std::ranges::max(channel_distances(first, second, pixel));
        const uint8_t* source = &first.bytes[pixel * 4];
        const auto grey = static_cast<uint8_t>((source[0] + source[1] + source[2]) / 12);
        const auto heat = static_cast<uint8_t>((std::clamp(largest, 1U, 32U) - 1) * 255 / 31);
        using Color = std::array<uint8_t, 4>;
        const Color color = largest == 0 ? Color{grey, grey, grey, 255} : Color{255, heat, 0, 255};
        std::ranges::copy(color, &result.bytes[pixel * 4]);
    }
    return result;
}

std::string hash_pixels(const Image& image) {
    uint64_t hash = 0xCBF29CE484222325;
    for (const uint8_t byte : image.bytes) {
        hash = (hash ^ byte) * 0x100000001B3;
    }
    return fmt::format("{:016x}", hash);
}

} // namespace pgfx::tools
