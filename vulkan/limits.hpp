// A driver's limits as polygfx's.
#pragma once

#include <polygfx/features.h>
#include <volk.h>

namespace pgfx::vulkan {

pgfx_limits limits_of(const VkPhysicalDeviceLimits& driver, VkDeviceSize buffer_bytes, pgfx_features features);

} // namespace pgfx::vulkan
