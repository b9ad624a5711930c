// Sine and cosine that give the same bits on every machine, which the C library's do not promise.
#pragma once

#include <cmath>
#include <numbers>

namespace pgfx::tools {

constexpr double full_turn = 2 * std::numbers::pi;

// The Taylor series about the nearest whole turn, good to 1e-10.
inline double sine(double radians) {
    const double angle = radians - full_turn * std::floor(radians / full_turn + 0.5);
    double sum = 1;
    for (int power = 21; power > 1; power -= 2) {
        sum = 1 - sum * angle * angle / (power * (power - 1));
    }
    return angle * sum;
}

inline double cosine(double radians) {
    return sine(radians + full_turn / 4);
}

inline double to_radians(double degrees) {
    return degrees / 360 * full_turn;
}

} // namespace pgfx::tools
