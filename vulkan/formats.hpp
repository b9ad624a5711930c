// polygfx's formats as Vulkan's, and what a driver can do with each.
#pragma once

#include "device.hpp"

#include <polygfx/resources.h>

namespace pgfx::vulkan {

VkFormat to_vulkan(pgfx_format format);
VkImageAspectFlags to_vulkan(pgfx_aspect aspect);
VkImageUsageFlags attachment_usage(pgfx_format format);

pgfx_format_abilities abilities_of(const Device& device, pgfx_format format);
bool can_blit(const Device& device, pgfx_format format);

} // namespace pgfx::vulkan
