// How far two pictures of one size are apart.
#pragma once

#include "image/image.hpp"

namespace pgfx::tools {

// JSON has no infinity, so equal pictures get this. One level in one channel of the largest picture gives 138 dB.
constexpr double psnr_of_equal_pictures = 999;

struct Difference {
    double psnr = psnr_of_equal_pictures; // In decibels, over the colour channels, and alpha too if that differs.
    uint32_t max_difference = 0;          // In any one channel.
    uint64_t differing_pixels = 0;
};

Difference measure_difference(const Image& first, const Image& second);

// A dim grey copy of `first`, with each differing pixel from red (one level) to yellow (32 or more).
Image draw_difference(const Image& first, const Image& second);

// 16 hexadecimal digits: the 64-bit FNV-1a hash of the pixels.
std::string hash_pixels(const Image& image);

} // namespace pgfx::tools
