// Choosing the levels to sample. Private to texture/.
#pragma once

#include "texture/routine.hpp"

namespace pgfx::software {

/// Of the weight between two texels, and between two levels.
inline constexpr uint32_t weight_bits = 8;

/// Each is a scalar, pairs (see quad_of_pair) or lanes.
struct LevelOfDetail {
    jit::Value unclamped;
    jit::Value magnified;
    jit::Value level;       // Empty if the view has only one.
    jit::Value next_weight; // That of the level after; empty if levels aren't blended.

    /// An anisotropic footprint is sampled this many times along its long axis; else these are empty.
    jit::Value tap_count;
    Coordinates long_axis;
};

LevelOfDetail choose_level(const Routine& routine, const Coordinates& coordinates);

} // namespace pgfx::software
