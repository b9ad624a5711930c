#include "instance.hpp"

#include <polygfx/sdk/error.hpp>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace pgfx::vulkan {
namespace {

constexpr const char* validation_layer = "VK_LAYER_KHRONOS_validation";
constexpr size_t most_messages = 256;

[[noreturn]] void unavailable(const char* reason, const std::string& message) {
    throw sdk::Error(PGFX_ERROR_UNAVAILABLE, reason, message);
}

void require_loader() {
    static const bool loaded = volkInitialize() == VK_SUCCESS;
    if (!loaded) {
        unavailable("no_loader", "the Vulkan loader, libvulkan.so.1, can't be loaded (Debian has it in libvulkan1)");
    }
    if (volkGetInstanceVersion() < VK_API_VERSION_1_3) {
        unavailable("no_loader", "the Vulkan loader is older than version 1.3");
    }
}

void require_validation_layer() {
    const auto layers = enumerate<VkLayerProperties>(vkEnumerateInstanceLayerProperties);
    const auto is_it = [](const VkLayerProperties& layer) {
        return std::string_view(layer.layerName) == validation_layer;
    };
    if (std::none_of(layers.begin(), layers.end(), is_it)) {
        unavailable("no_validation_layer", "driver validation needs the Khronos validation layer, which is not "
                                           "installed (Debian has it in vulkan-validationlayers)");
    }
}

std::vector<const char*> surface_extensions(std::span<const VkExtensionProperties> offered) {
    std::vector<const char*> extensions{"VK_KHR_xcb_surface", "VK_KHR_xlib_surface"};
    // With this one on, Mesa looks for a compositor as it lists devices, and complains on standard error if there is
    // none.
    if (std::getenv("WAYLAND_DISPLAY") != nullptr && std::getenv("XDG_RUNTIME_DIR") != nullptr) {
        extensions.push_back("VK_KHR_wayland_surface");
    }
    std::erase_if(extensions, [&](const char* name) { return !has_extension(offered, name); });
    if (!extensions.empty()) {
        extensions.push_back(VK_KHR_SURFACE_EXTENSION_NAME);
    }
    return extensions;
}

// A fragment output with no target is discarded, in Vulkan as in polygfx, but the layer warns of it. Version 1.3.239
// does so for a gap between targets as if the types differed.
bool is_about_unused_output(const VkDebugUtilsMessengerCallbackDataEXT& data) {
    return (data.pMessageIdName != nullptr && std::strstr(data.pMessageIdName, "OutputNotConsumed") != nullptr) ||
           std::strstr(data.pMessage, "`VK_FORMAT_UNDEFINED` does not match fragment shader output") != nullptr;
}

} // namespace

bool has_extension(std::span<const VkExtensionProperties> extensions, std::string_view name) {
    return std::any_of(extensions.begin(), extensions.end(),
                       [&](const VkExtensionProperties& extension) { return extension.extensionName == name; });
}

Instance::Instance(const char* application, bool validate, sdk::Log log) : log_(log) {
    require_loader();
    if (validate) {
        require_validation_layer();
    }
    create(application, validate);
#define PGFX_LOAD(name) vk.name = reinterpret_cast<PFN_##name>(vkGetInstanceProcAddr(handle_, #name));
    PGFX_INSTANCE_FUNCTIONS(PGFX_LOAD)
#undef PGFX_LOAD
    if (validate) {
        listen();
    }
}

Instance::~Instance() {
    if (messenger_ != VK_NULL_HANDLE) {
        vk.vkDestroyDebugUtilsMessengerEXT(handle_, messenger_, nullptr);
    }
    vk.vkDestroyInstance(handle_, nullptr);
    for (const std::string& message : messages_) {
        log_.warning("driver_validation", {{"message", message.c_str()}});
    }
}

void Instance::create(const char* application, bool validate) {
    const auto offered = enumerate<VkExtensionProperties>(vkEnumerateInstanceExtensionProperties, nullptr);
    std::vector<const char*> extensions = surface_extensions(offered);
    has_surfaces_ = !extensions.empty();
    has_debug_utils_ = validate || has_extension(offered, VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    if (has_debug_utils_) {
        extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    }
    if (validate) {
        extensions.push_back(VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);
    }
    const auto synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const auto disk_cache = VK_VALIDATION_FEATURE_DISABLE_SHADER_VALIDATION_CACHE_EXT;
    const VkValidationFeaturesEXT checks{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                         .enabledValidationFeatureCount = 1,
                                         .pEnabledValidationFeatures = &synchronization,
                                         .disabledValidationFeatureCount = 1,
                                         .pDisabledValidationFeatures = &disk_cache};
    const VkApplicationInfo program{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                    .pApplicationName = application,
                                    .pEngineName = "polygfx",
                                    .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pNext = validate ? &checks : nullptr,
                                    .pApplicationInfo = &program,
                                    .enabledLayerCount = validate ? 1U : 0U,
                                    .ppEnabledLayerNames = &validation_layer,
                                    .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                    .ppEnabledExtensionNames = extensions.data()};
    const VkResult result = vkCreateInstance(&info, nullptr, &handle_);
    if (is_out_of_memory(result)) {
        fail(result, "vkCreateInstance");
    }
    if (result == VK_ERROR_LAYER_NOT_PRESENT && validate) {
        unavailable("no_validation_layer", "the Khronos validation layer is installed but can't be loaded");
    }
    if (result != VK_SUCCESS) {
        unavailable("no_driver", std::string("the Vulkan loader found no driver that works (") + result_name(result) +
                                     "); Debian has drivers in mesa-vulkan-drivers");
    }
}

void Instance::listen() {
    const auto receive = [](VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT,
                            const VkDebugUtilsMessengerCallbackDataEXT* data, void* user) -> VkBool32 {
        if (severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT || !is_about_unused_output(*data)) {
            static_cast<Instance*>(user)->keep_message(data->pMessage);
        }
        return VK_FALSE;
    };
    const VkDebugUtilsMessengerCreateInfoEXT info{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                                  .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                                                                     VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                                  .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
                                                  .pfnUserCallback = receive,
                                                  .pUserData = this};
    const VkResult result = vk.vkCreateDebugUtilsMessengerEXT(handle_, &info, nullptr, &messenger_);
    if (result != VK_SUCCESS) {
        vk.vkDestroyInstance(handle_, nullptr);
        fail(result, "vkCreateDebugUtilsMessengerEXT");
    }
}

void Instance::load_device_table(VkDevice device, VolkDeviceTable& table) const {
    // volk fills a table through this one global.
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    vkGetDeviceProcAddr = vk.vkGetDeviceProcAddr;
    volkLoadDeviceTable(&table, device);
}

void Instance::keep_message(const char* text) noexcept {
    const std::lock_guard lock(messages_mutex_);
    try {
        if (messages_.size() < most_messages) {
            messages_.emplace_back(text);
        } else {
            ++dropped_messages_;
        }
    } catch (const std::bad_alloc&) {
        ++dropped_messages_;
    }
}

std::vector<std::string> Instance::take_messages() {
    const std::lock_guard lock(messages_mutex_);
    if (dropped_messages_ != 0) {
        messages_.push_back(std::to_string(std::exchange(dropped_messages_, 0)) + " further messages were dropped");
    }
    return std::exchange(messages_, {});
}

} // namespace pgfx::vulkan
