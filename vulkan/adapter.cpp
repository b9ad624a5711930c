#include "adapter.hpp"

#include "limits.hpp"

#include <polygfx/sdk/adapter.hpp>
#include <polygfx/sdk/error.hpp>

#include <algorithm>

namespace pgfx::vulkan {
namespace {

struct Properties {
    Properties(const Instance& instance, VkPhysicalDevice device) {
        core.pNext = &v11;
        v11.pNext = &v12;
        v12.pNext = &v13;
        instance.vk.vkGetPhysicalDeviceProperties2(device, &core);
    }

    VkPhysicalDeviceProperties2 core{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
    VkPhysicalDeviceVulkan11Properties v11{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
    VkPhysicalDeviceVulkan12Properties v12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
    VkPhysicalDeviceVulkan13Properties v13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
};

// X(feature, member of DeviceFeatures): a feature is offered if the driver has every member listed for it.
#define PGFX_FEATURE_SOURCES(X)                                                                                        \
    X(DRAW, core.features.robustBufferAccess)                                                                          \
    X(DRAW, core.features.fullDrawIndexUint32)                                                                         \
    X(DRAW, core.features.shaderClipDistance)                                                                          \
    X(DRAW, v12.separateDepthStencilLayouts)                                                                           \
    X(DRAW, v12.timelineSemaphore)                                                                                     \
    X(DRAW, v13.dynamicRendering)                                                                                      \
    X(DRAW, v13.maintenance4)                                                                                          \
    X(DRAW, v13.robustImageAccess)                                                                                     \
    X(DRAW, v13.shaderTerminateInvocation)                                                                             \
    X(DRAW, v13.synchronization2)                                                                                      \
    X(COMPUTE, v13.shaderZeroInitializeWorkgroupMemory)                                                                \
    X(STORAGE_TEXTURES, core.features.shaderStorageImageExtendedFormats)                                               \
    X(FRAGMENT_STORAGE, core.features.fragmentStoresAndAtomics)                                                        \
    X(VERTEX_STORAGE, core.features.vertexPipelineStoresAndAtomics)                                                    \
    X(STORAGE_READ_WITHOUT_FORMAT, core.features.shaderStorageImageReadWithoutFormat)                                  \
    X(STORAGE_WRITE_WITHOUT_FORMAT, core.features.shaderStorageImageWriteWithoutFormat)                                \
    X(TESSELLATION, core.features.tessellationShader)                                                                  \
    X(INDIRECT, core.features.multiDrawIndirect)                                                                       \
    X(INDIRECT, core.features.drawIndirectFirstInstance)                                                               \
    X(OCCLUSION_QUERIES, core.features.occlusionQueryPrecise)                                                          \
    X(BC_TEXTURES, core.features.textureCompressionBC)                                                                 \
    X(CUBE_ARRAYS, core.features.imageCubeArray)                                                                       \
    X(ANISOTROPY, core.features.samplerAnisotropy)                                                                     \
    X(INDEPENDENT_BLEND, core.features.independentBlend)                                                               \
    X(DEPTH_CLAMP, core.features.depthClamp)                                                                           \
    X(DEPTH_BIAS_CLAMP, core.features.depthBiasClamp)                                                                  \
    X(LARGE_POINTS, core.features.largePoints)                                                                         \
    X(LARGE_POINTS, core.features.shaderTessellationAndGeometryPointSize)                                              \
    X(SAMPLE_SHADING, core.features.sampleRateShading)                                                                 \
    X(CULL_DISTANCE, core.features.shaderCullDistance)                                                                 \
    X(TEXTURE_GATHER, core.features.shaderImageGatherExtended)                                                         \
    X(DEMOTE, v13.shaderDemoteToHelperInvocation)                                                                      \
    X(DRAW_PARAMETERS, v11.shaderDrawParameters)                                                                       \
    X(DYNAMIC_BINDING_INDEX, core.features.shaderUniformBufferArrayDynamicIndexing)                                    \
    X(DYNAMIC_BINDING_INDEX, core.features.shaderStorageBufferArrayDynamicIndexing)                                    \
    X(DYNAMIC_BINDING_INDEX, core.features.shaderSampledImageArrayDynamicIndexing)                                     \
    X(DYNAMIC_BINDING_INDEX, core.features.shaderStorageImageArrayDynamicIndexing)                                     \
    X(DYNAMIC_BINDING_INDEX, v12.shaderUniformTexelBufferArrayDynamicIndexing)                                         \
    X(DYNAMIC_BINDING_INDEX, v12.shaderStorageTexelBufferArrayDynamicIndexing)

// What Vulkan 1.3 with robust buffer access always gives.
constexpr pgfx_features core_features = PGFX_FEATURE_STORAGE_BUFFERS | PGFX_FEATURE_SAFE_VERTEX_FETCH |
                                        PGFX_FEATURE_TEXTURE_VIEWS | PGFX_FEATURE_DERIVATIVE_CONTROL |
                                        PGFX_FEATURE_SAMPLE_MASK;

void negotiate_features(const Instance& instance, std::span<const VkExtensionProperties> extensions, Adapter& adapter) {
    DeviceFeatures supported;
    instance.vk.vkGetPhysicalDeviceFeatures2(
        adapter.handle, supported.link(has_extension(extensions, VK_EXT_ROBUSTNESS_2_EXTENSION_NAME)));

    pgfx_features listed = 0;
    pgfx_features lacking = 0;
#define PGFX_NEGOTIATE(feature, member)                                                                                \
    listed |= PGFX_FEATURE_##feature;                                                                                  \
    lacking |= supported.member ? 0 : PGFX_FEATURE_##feature;
    PGFX_FEATURE_SOURCES(PGFX_NEGOTIATE)
#undef PGFX_NEGOTIATE
    adapter.info.features = core_features | (listed & ~lacking);
    // Part of a feature is left off, since it may bring duties: with tessellated point sizes on, one must be written.
#define PGFX_ENABLE(feature, member) adapter.enabled.member = adapter.has(PGFX_FEATURE_##feature);
    PGFX_FEATURE_SOURCES(PGFX_ENABLE)
#undef PGFX_ENABLE
    if (instance.has_surfaces() && has_extension(extensions, VK_KHR_SWAPCHAIN_EXTENSION_NAME)) {
        adapter.info.features |= PGFX_FEATURE_SURFACES;
    }
    // It covers a fetch from a level that isn't there. Its twin for buffers promises more than we do, at a price.
    adapter.enabled.robustness.robustImageAccess2 = supported.robustness.robustImageAccess2;
}

bool choose_queue_family(const Instance& instance, Adapter& adapter) {
    constexpr VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    const auto families =
        enumerate<VkQueueFamilyProperties>(instance.vk.vkGetPhysicalDeviceQueueFamilyProperties, adapter.handle);
    for (uint32_t index = 0; index < families.size(); ++index) {
        if ((families[index].queueFlags & needed) == needed) {
            adapter.queue_family = index;
            adapter.info.features |= families[index].timestampValidBits != 0 ? PGFX_FEATURE_TIMESTAMPS : 0;
            return true;
        }
    }
    return false;
}

pgfx_adapter_kind kind_of(VkPhysicalDeviceType type) {
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
        return PGFX_ADAPTER_DISCRETE;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
        return PGFX_ADAPTER_INTEGRATED;
    case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU:
        return PGFX_ADAPTER_VIRTUAL;
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
        return PGFX_ADAPTER_CPU;
    default:
        return PGFX_ADAPTER_UNKNOWN;
    }
}

// Fills in the adapter. Gives what it lacks, or null if it can be used.
const char* survey(const Instance& instance, uint32_t api_version, Adapter& adapter) {
    if (api_version < VK_API_VERSION_1_3) {
        return "Vulkan 1.3";
    }
    const auto extensions =
        enumerate<VkExtensionProperties>(instance.vk.vkEnumerateDeviceExtensionProperties, adapter.handle, nullptr);
    if (has_extension(extensions, "VK_KHR_portability_subset")) {
        return "parts of Vulkan, as its VK_KHR_portability_subset says";
    }
    negotiate_features(instance, extensions, adapter);
    if (!adapter.has(PGFX_FEATURE_DRAW)) {
        return "clip distances, 32-bit indices or a feature that Vulkan 1.3 requires";
    }
    if (!choose_queue_family(instance, adapter)) {
        return "a queue for graphics and compute";
    }
    const Properties properties(instance, adapter.handle);
    const VkPhysicalDeviceLimits& limits = properties.core.properties.limits;
    if (std::min(limits.maxColorAttachments, limits.maxFragmentOutputAttachments) < PGFX_MAX_COLOR_TARGETS) {
        return "8 colour attachments";
    }
    sdk::copy_text(adapter.info.driver, std::string(properties.v12.driverName) + " " + properties.v12.driverInfo);
    adapter.is_lavapipe = properties.v12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
    adapter.is_old_lavapipe =
        adapter.is_lavapipe && properties.core.properties.driverVersion < VK_MAKE_API_VERSION(0, 26, 2, 0);
    if (adapter.is_old_lavapipe) {
        // It interpolates at a sample with the w of the pixel's centre.
        adapter.info.features &= ~PGFX_FEATURE_SAMPLE_SHADING;
    }
    adapter.info.kind = kind_of(properties.core.properties.deviceType);
    adapter.info.limits = limits_of(
        limits, std::min(properties.v13.maxBufferSize, properties.v11.maxMemoryAllocationSize), adapter.info.features);
    adapter.info.timestamp_period = limits.timestampPeriod;
    adapter.limits = limits;
    adapter.largest_allocation = properties.v11.maxMemoryAllocationSize;
    adapter.integer_attachment_samples = properties.v12.framebufferIntegerColorSampleCounts;
    instance.vk.vkGetPhysicalDeviceMemoryProperties(adapter.handle, &adapter.memory);
    return nullptr;
}

bool is_better(const Adapter& first, const Adapter& second) {
    // The kinds are declared best first, but for the unknown one.
    return first.info.kind - 1U < second.info.kind - 1U;
}

bool contains_ignoring_case(std::string_view text, std::string_view part) {
    const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
    const auto same = [&](char first, char second) { return lower(first) == lower(second); };
    return std::search(text.begin(), text.end(), part.begin(), part.end(), same) != text.end();
}

} // namespace

VkPhysicalDeviceFeatures2* DeviceFeatures::link(bool with_robustness) {
    core.pNext = &v11;
    v11.pNext = &v12;
    v12.pNext = &v13;
    v13.pNext = with_robustness ? &robustness : nullptr;
    return &core;
}

std::vector<Adapter> find_adapters(const Instance& instance) {
    std::vector<Adapter> adapters;
    std::string refusals;
    for (VkPhysicalDevice device :
         enumerate<VkPhysicalDevice>(instance.vk.vkEnumeratePhysicalDevices, instance.handle())) {
        VkPhysicalDeviceProperties basics{};
        instance.vk.vkGetPhysicalDeviceProperties(device, &basics);
        Adapter adapter{.handle = device};
        sdk::copy_text(adapter.info.name, basics.deviceName);
        if (const char* lack = survey(instance, basics.apiVersion, adapter)) {
            refusals.append(refusals.empty() ? "" : "; ").append(basics.deviceName).append(" lacks ").append(lack);
        } else {
            adapters.insert(std::upper_bound(adapters.begin(), adapters.end(), adapter, is_better), adapter);
        }
    }
    if (adapters.empty() && refusals.empty()) {
        throw sdk::Error(PGFX_ERROR_UNAVAILABLE, "no_driver",
                         "no Vulkan driver found a device; Debian has drivers in mesa-vulkan-drivers");
    }
    if (adapters.empty()) {
        throw sdk::Error(PGFX_ERROR_UNAVAILABLE, "no_adapter", "no Vulkan adapter can be used: " + refusals);
    }
    // By position, since two adapters may have one name, and a name may hold the backend string's separators.
    for (size_t index = 1; index < adapters.size(); ++index) {
        sdk::copy_text(adapters[index].info.options, "adapter=" + std::to_string(index));
    }
    return adapters;
}

Adapter choose_adapter(const Instance& instance, std::optional<std::string_view> wanted) {
    const std::vector<Adapter> adapters = find_adapters(instance);
    const std::string_view text = wanted.value_or("0");
    // One digit only, so that "4090" is part of a name.
    const bool is_position = text.size() == 1 && text[0] >= '0' && text[0] <= '9';
    std::string known;
    for (size_t index = 0; index < adapters.size(); ++index) {
        const std::string position = std::to_string(index);
        if (is_position ? text == position : contains_ignoring_case(adapters[index].info.name, text)) {
            return adapters[index];
        }
        known.append(index == 0 ? "" : "; ").append(position).append(" is ").append(adapters[index].info.name);
    }
    throw sdk::Error(PGFX_ERROR_UNAVAILABLE, "no_adapter",
                     "no Vulkan adapter matches \"" + std::string(text) + "\": " + known);
}

} // namespace pgfx::vulkan
