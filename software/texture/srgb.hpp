// The sRGB transfer function, exactly, on the host.
#pragma once

#include <cmath>

namespace pgfx::software {

inline double srgb_to_linear(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

} // namespace pgfx::software
