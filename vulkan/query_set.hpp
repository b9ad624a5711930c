#pragma once

#include "device.hpp"

#include <polygfx/resources.h>

namespace pgfx::vulkan {

OwnedQueryPool make_query_pool(const Device& device, const pgfx_query_set_desc& desc);

} // namespace pgfx::vulkan
