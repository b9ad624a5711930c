#include "device.hpp"

#include "driver_libraries.hpp"

#include <polygfx/sdk/error.hpp>

namespace pgfx::vulkan {

Device::Device(const Instance& instance, const Adapter& adapter) : instance(instance), adapter(adapter) {
    const float priority = 1.0F;
    const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueFamilyIndex = adapter.queue_family,
                                        .queueCount = 1,
                                        .pQueuePriorities = &priority};
    DeviceFeatures features = adapter.enabled;
    const bool with_robustness = features.robustness.robustImageAccess2 != VK_FALSE;
    std::vector<const char*> extensions;
    if (with_robustness) {
        extensions.push_back(VK_EXT_ROBUSTNESS_2_EXTENSION_NAME);
    }
    if (adapter.has(PGFX_FEATURE_SURFACES)) {
        extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    }
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = features.link(with_robustness),
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                  .ppEnabledExtensionNames = extensions.data()};
    const VkResult result = instance.vk.vkCreateDevice(adapter.handle, &info, nullptr, &handle);
    if (result != VK_SUCCESS) {
        throw sdk::Error(is_out_of_memory(result) ? PGFX_ERROR_OUT_OF_MEMORY : PGFX_ERROR_UNAVAILABLE, "driver_failed",
                         std::string(adapter.info.name) + " can't be opened: " + result_name(result));
    }
    instance.load_device_table(handle, vk);
    keep_drivers_loaded();
}

Device::~Device() {
    vk.vkDestroyDevice(handle, nullptr);
}

void Device::name(VkObjectType type, const void* object, const char* label) const {
    // A set is used again, and a null name takes away that of its last group.
    const bool has_label = label != nullptr && *label != '\0';
    if ((!has_label && type != VK_OBJECT_TYPE_DESCRIPTOR_SET) || !instance.has_debug_utils()) {
        return;
    }
    const VkDebugUtilsObjectNameInfoEXT info{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                             .objectType = type,
                                             .objectHandle = reinterpret_cast<uint64_t>(object),
                                             .pObjectName = label};
    instance.vk.vkSetDebugUtilsObjectNameEXT(handle, &info);
}

} // namespace pgfx::vulkan
