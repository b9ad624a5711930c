#pragma once

#include "device.hpp"

#include <polygfx/resources.h>

namespace pgfx::vulkan {

OwnedSampler make_sampler(const Device& device, const pgfx_sampler_desc& desc);

} // namespace pgfx::vulkan
