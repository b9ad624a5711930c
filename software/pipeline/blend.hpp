#pragma once

#include "texture/texel_codec.hpp"

#include <polygfx/pipelines.h>

namespace pgfx::software {

/// Vulkan's blend equation, in linear light. `constant` points to four floats.
Channels blend(const pgfx_color_target& target, const Channels& source, const Channels& destination,
               jit::Value constant);

} // namespace pgfx::software
