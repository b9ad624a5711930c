// Physical devices: which can be used, and what each offers in polygfx's terms.
#pragma once

#include "instance.hpp"

#include <polygfx/features.h>

#include <optional>

namespace pgfx::vulkan {

// Vulkan's feature structs, which can be copied while they are not linked.
struct DeviceFeatures {
    VkPhysicalDeviceFeatures2 core{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    VkPhysicalDeviceVulkan11Features v11{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
    VkPhysicalDeviceVulkan12Features v12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    VkPhysicalDeviceVulkan13Features v13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    VkPhysicalDeviceRobustness2FeaturesEXT robustness{.sType =
                                                          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT};

    // Makes the pNext chain, and gives its head.
    VkPhysicalDeviceFeatures2* link(bool with_robustness);
};

struct Adapter {
    VkPhysicalDevice handle = VK_NULL_HANDLE;
    pgfx_adapter_info info{};
    DeviceFeatures enabled; // What a device is created with.
    uint32_t queue_family = 0;
    VkPhysicalDeviceLimits limits{};
    VkPhysicalDeviceMemoryProperties memory{};
    VkDeviceSize largest_allocation = 0;
    VkSampleCountFlags integer_attachment_samples = 0;
    bool is_lavapipe = false;
    bool is_old_lavapipe = false; // Before Mesa 26.2, the first version known to be rid of several faults.

    [[nodiscard]] bool has(pgfx_features features) const { return (info.features & features) == features; }
};

// Best first. With none, throws unavailable with the reason no_driver or no_adapter, and says what each one lacks.
std::vector<Adapter> find_adapters(const Instance& instance);

// `wanted` is a position in the list, or else part of a name in any case. Without it, the best.
Adapter choose_adapter(const Instance& instance, std::optional<std::string_view> wanted);

} // namespace pgfx::vulkan
