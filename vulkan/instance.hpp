// A Vulkan instance, and what the validation layer says on it. Each device has its own, so messages never mix.
#pragma once

#include "result.hpp"

#include <polygfx/sdk/log.hpp>

#include <mutex>
#include <span>
#include <string>
#include <string_view>

namespace pgfx::vulkan {

// volk keeps an instance's functions in globals, which several instances can't share.
#define PGFX_INSTANCE_FUNCTIONS(X)                                                                                     \
    X(vkCmdBeginDebugUtilsLabelEXT)                                                                                    \
    X(vkCmdEndDebugUtilsLabelEXT)                                                                                      \
    X(vkCreateDebugUtilsMessengerEXT)                                                                                  \
    X(vkCreateDevice)                                                                                                  \
    X(vkDestroyDebugUtilsMessengerEXT)                                                                                 \
    X(vkDestroyInstance)                                                                                               \
    X(vkDestroySurfaceKHR)                                                                                             \
    X(vkEnumerateDeviceExtensionProperties)                                                                            \
    X(vkEnumeratePhysicalDevices)                                                                                      \
    X(vkGetDeviceProcAddr)                                                                                             \
    X(vkGetPhysicalDeviceFeatures2)                                                                                    \
    X(vkGetPhysicalDeviceFormatProperties2)                                                                            \
    X(vkGetPhysicalDeviceImageFormatProperties)                                                                        \
    X(vkGetPhysicalDeviceMemoryProperties)                                                                             \
    X(vkGetPhysicalDeviceProperties)                                                                                   \
    X(vkGetPhysicalDeviceProperties2)                                                                                  \
    X(vkGetPhysicalDeviceQueueFamilyProperties)                                                                        \
    X(vkGetPhysicalDeviceSurfaceCapabilitiesKHR)                                                                       \
    X(vkGetPhysicalDeviceSurfaceFormatsKHR)                                                                            \
    X(vkGetPhysicalDeviceSurfacePresentModesKHR)                                                                       \
    X(vkGetPhysicalDeviceSurfaceSupportKHR)                                                                            \
    X(vkSetDebugUtilsObjectNameEXT)

struct InstanceTable {
#define PGFX_MEMBER(name) PFN_##name name = nullptr;
    PGFX_INSTANCE_FUNCTIONS(PGFX_MEMBER)
#undef PGFX_MEMBER
};

bool has_extension(std::span<const VkExtensionProperties> extensions, std::string_view name);

class Instance {
public:
    // Throws unavailable with the reason no_loader, no_driver or no_validation_layer.
    Instance(const char* application, bool validate, sdk::Log log);
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;
    // Logs the messages that nobody took, which include those about closing the device.
    ~Instance();

    [[nodiscard]] VkInstance handle() const { return handle_; }
    [[nodiscard]] bool has_debug_utils() const { return has_debug_utils_; }
    [[nodiscard]] bool has_surfaces() const { return has_surfaces_; }
    void load_device_table(VkDevice device, VolkDeviceTable& table) const;
    std::vector<std::string> take_messages();

    InstanceTable vk;

private:
    void create(const char* application, bool validate);
    void listen();
    void keep_message(const char* text) noexcept;

    sdk::Log log_;
    VkInstance handle_ = VK_NULL_HANDLE;
    VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
    bool has_debug_utils_ = false;
    bool has_surfaces_ = false;

    std::mutex messages_mutex_;
    std::vector<std::string> messages_;
    size_t dropped_messages_ = 0;
};

} // namespace pgfx::vulkan
