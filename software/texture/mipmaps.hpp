// Making a level from the one before. Private to texture/.
#pragma once

#include "texture/routine.hpp"

namespace pgfx::software {

/// Makes one row of the view's second level from its first, by a linear sample at each texel's centre.
using DownsampleRoutine = void (*)(const ImageView* view, uint32_t y, uint32_t slice);

/// For a view that is 3D or a 2D array. The function is named "downsample".
std::shared_ptr<const jit::Code> compile_downsample_routine(jit::Engine& engine, const ViewClass& image);

/// The commonest case needs no compiler: four 8-bit channels, and sides that halve exactly.
bool can_average_bytes(const pgfx_texture_desc& desc, uint32_t level);
void average_bytes(const Texture& texture, uint32_t level, uint32_t layer, uint32_t y);

} // namespace pgfx::software
