// The commonest sampling, several times as fast as in floats: four 8-bit channels in 2D, blended in 16-bit integers.
// Vectors here have two numbers to a lane. Private to texture/.
#pragma once

#include "texture/float_filter.hpp"

namespace pgfx::software {

bool can_filter_packed(const Routine& routine);
Channels filter_packed(const Routine& routine, const SamplePoint& point, const LevelOfDetail& lod);

/// The first two channels, and the last two.
using PackedColor = std::array<jit::Value, 2>;

/// A lane's four texels, and its place among them.
struct PackedFootprint {
    /// The left and right column. Each number has the upper texel's byte, and then the lower one's.
    std::array<PackedColor, 2> columns;

    /// i32 lanes with a fraction in their low bits: weight_bits across, and vertical_bits() down.
    jit::Value across;
    jit::Value down;
};

uint32_t vertical_bits(const Routine& routine);

PackedColor blend_footprint(const Routine& routine, const PackedFootprint& footprint);

/// `weight` has i32 lanes with a fraction in their low weight_bits.
PackedColor blend_colors(const PackedColor& first, const PackedColor& second, jit::Value weight);

/// A shortcut to the same bits, for where no lane's texels are across an edge. Otherwise it jumps to `at_edge`.
bool can_filter_interior(const Routine& routine, const SamplePoint& point, const LevelOfDetail& lod);
PackedColor filter_interior(const Routine& routine, const SamplePoint& point, const LevelOfDetail& lod,
                            jit::Block at_edge);

} // namespace pgfx::software
