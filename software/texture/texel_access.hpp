// Finding a level, and reading and writing its texels. Private to texture/.
#pragma once

#include "texture/routine.hpp"

namespace pgfx::software {

/// What is the same within each quad is worked out in a vector of eight, two lanes to a quad. This is the quad of each
/// pair of lanes: the order that is cheapest where a vector is two registers.
inline constexpr std::array<int, 4> quad_of_pair = {0, 2, 1, 3};

/// From a pair to a quad. Scalars and full vectors are given back.
jit::Value spread_over_quads(jit::Value value);

/// ImageView::Level, in scalars or lanes.
struct LevelValues {
    std::array<jit::Value, 3> size;
    jit::Value row_pitch;
    jit::Value slice_pitch;
    jit::Value offset;

    /// The number of a texel; `y` and `slice` may be empty.
    jit::Value index_of(jit::Value x, jit::Value y, jit::Value slice) const;
};

/// Of the level `further` past `level`, which is a scalar, pairs or lanes; or empty for the first.
LevelValues load_level(jit::Value view, jit::Value level = {}, uint32_t further = 0);

TexelWords load_texels(pgfx_format format, jit::Value data, jit::Value indices);

/// Only in the lanes that have their bit in `active_lanes`.
void store_texels(pgfx_format format, jit::Value data, jit::Value indices, const TexelWords& words,
                  jit::Value active_lanes);

} // namespace pgfx::software
