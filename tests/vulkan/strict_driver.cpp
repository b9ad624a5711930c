// A Vulkan driver that is lavapipe, but for what the words in POLYGFX_STRICT_DRIVER take away or make fail. It lies
// under the validation layer, which so holds the backend to the changed properties. The variable is read at each call.
#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <string_view>
#include <vector>

namespace {

bool is(std::string_view trait) {
    const char* traits = std::getenv("POLYGFX_STRICT_DRIVER");
    return traits != nullptr && std::string_view(traits).find(trait) != std::string_view::npos;
}

// Lavapipe's function, for each one here that stands in front of it.
template <auto Ours>
std::atomic<decltype(Ours)> next;

template <class Struct>
Struct* find_in_chain(void* chain, VkStructureType type) {
    auto* link = static_cast<VkBaseOutStructure*>(chain);
    while (link != nullptr && link->sType != type) {
        link = link->pNext;
    }
    return reinterpret_cast<Struct*>(link);
}

// Properties.

void change_properties(VkPhysicalDeviceProperties& properties) {
    VkPhysicalDeviceLimits& limits = properties.limits;
    if (is("discrete")) { // The worst that Vulkan allows.
        properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
        limits.nonCoherentAtomSize = 256;
        limits.bufferImageGranularity = 131072;
        limits.minTexelBufferOffsetAlignment = 256;
        limits.minUniformBufferOffsetAlignment = 256;
        limits.minStorageBufferOffsetAlignment = 256;
    }
    if (is("scarce")) {
        limits.maxMemoryAllocationCount = 16;
        limits.maxSamplerAllocationCount = 8;
        limits.maxFragmentCombinedOutputResources = 4;
    }
}

void get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties* properties) {
    next<get_properties>.load()(device, properties);
    change_properties(*properties);
}

void get_properties_2(VkPhysicalDevice device, VkPhysicalDeviceProperties2* properties) {
    next<get_properties_2>.load()(device, properties);
    change_properties(properties->properties);
}

void get_features(VkPhysicalDevice device, VkPhysicalDeviceFeatures2* features) {
    next<get_features>.load()(device, features);
    if (is("featureless")) {
        features->features = {.robustBufferAccess = 1, .fullDrawIndexUint32 = 1, .shaderClipDistance = 1};
    }
    if (is("small_points")) {
        features->features.largePoints = VK_FALSE;
    }
}

VkResult list_extensions(VkPhysicalDevice device, const char* layer, uint32_t* count, VkExtensionProperties* list) {
    const VkResult result = next<list_extensions>.load()(device, layer, count, list);
    if (is("subset") && list != nullptr) {
        list[*count - 1] = {"VK_KHR_portability_subset", 1};
    }
    return result;
}

// Memory: a discrete GPU's, with a small window for the host, and cached memory that is not coherent.

enum MemoryType : uint32_t { hidden_type, uncached_type, incoherent_type, window_type, type_count };
constexpr VkDeviceSize window_bytes = VkDeviceSize{16} << 20;

struct Memory {
    uint32_t type;
    VkDeviceSize size;
    std::byte* real = nullptr;
    std::vector<std::byte> cache; // What the host sees of memory that is not coherent.
};

std::mutex memory_mutex;
std::map<VkDeviceMemory, Memory> memories;

void change_memory(VkPhysicalDeviceMemoryProperties& memory) {
    constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    constexpr VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
    constexpr VkMemoryPropertyFlags coherent = visible | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const VkMemoryHeap heap = memory.memoryHeaps[0];
    if (is("discrete")) {
        memory = {type_count,
                  {{local, 0}, {coherent, 1}, {visible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, 1}, {local | coherent, 2}},
                  3,
                  {heap, {heap.size, 0}, {window_bytes, heap.flags}}};
    }
}

void get_memory(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties* memory) {
    next<get_memory>.load()(device, memory);
    change_memory(*memory);
}

void get_memory_2(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties2* memory) {
    next<get_memory_2>.load()(device, memory);
    change_memory(memory->memoryProperties);
}

void change_needs(VkMemoryRequirements& needs, bool is_image) {
    if (is("discrete")) {
        needs.alignment = std::max<VkDeviceSize>(needs.alignment, is_image ? 65536 : 4);
        needs.memoryTypeBits = is_image ? 1U << hidden_type : (1U << type_count) - 1;
    }
}

void get_buffer_needs(VkDevice device, VkBuffer buffer, VkMemoryRequirements* needs) {
    next<get_buffer_needs>.load()(device, buffer, needs);
    change_needs(*needs, false);
}

void get_buffer_needs_2(VkDevice device, const VkBufferMemoryRequirementsInfo2* info, VkMemoryRequirements2* needs) {
    next<get_buffer_needs_2>.load()(device, info, needs);
    change_needs(needs->memoryRequirements, false);
}

void get_image_needs(VkDevice device, VkImage image, VkMemoryRequirements* needs) {
    next<get_image_needs>.load()(device, image, needs);
    change_needs(*needs, true);
}

void get_image_needs_2(VkDevice device, const VkImageMemoryRequirementsInfo2* info, VkMemoryRequirements2* needs) {
    next<get_image_needs_2>.load()(device, info, needs);
    change_needs(needs->memoryRequirements, true);
    if (auto* own =
            find_in_chain<VkMemoryDedicatedRequirements>(needs, VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS)) {
        own->prefersDedicatedAllocation = is("scarce");
    }
}

VkResult allocate(VkDevice device, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks* host,
                  VkDeviceMemory* memory) {
    const std::lock_guard lock(memory_mutex);
    VkDeviceSize used = info->allocationSize;
    for (const auto& [handle, other] : memories) {
        used += other.type == info->memoryTypeIndex ? other.size : 0;
    }
    if (is("full") || (info->memoryTypeIndex == window_type && used > window_bytes)) {
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    VkMemoryAllocateInfo real = *info;
    real.memoryTypeIndex = 0;
    const VkResult result = next<allocate>.load()(device, &real, host, memory);
    if (result == VK_SUCCESS) {
        memories[*memory] = {info->memoryTypeIndex, info->allocationSize};
    }
    return result;
}

void release(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* host) {
    const std::lock_guard lock(memory_mutex);
    memories.erase(memory);
    next<release>.load()(device, memory, host);
}

VkResult map(VkDevice device, VkDeviceMemory handle, VkDeviceSize offset, VkDeviceSize size, VkFlags flags,
             void** data) {
    const std::lock_guard lock(memory_mutex);
    if (is("unmappable")) {
        return VK_ERROR_MEMORY_MAP_FAILED;
    }
    const VkResult result = next<map>.load()(device, handle, offset, size, flags, data);
    if (Memory& memory = memories.at(handle); result == VK_SUCCESS && memory.type == incoherent_type) {
        memory.real = static_cast<std::byte*>(*data) - offset;
        memory.cache.assign(memory.size, std::byte{0xCD});
        *data = memory.cache.data() + offset;
    }
    return result;
}

VkResult invalidate(VkDevice /*device*/, uint32_t count, const VkMappedMemoryRange* ranges) {
    const std::lock_guard lock(memory_mutex);
    for (const VkMappedMemoryRange* range = ranges; range != ranges + count; ++range) {
        if (Memory& memory = memories.at(range->memory); memory.real != nullptr) {
            std::memcpy(memory.cache.data() + range->offset, memory.real + range->offset,
                        std::min(range->size, memory.size - range->offset));
        }
    }
    return VK_SUCCESS;
}

// Faults.

VkResult allocate_sets(VkDevice device, const VkDescriptorSetAllocateInfo* info, VkDescriptorSet* sets) {
    return is("fragmented") ? VK_ERROR_FRAGMENTED_POOL : next<allocate_sets>.load()(device, info, sets);
}

VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo2* infos, VkFence fence) {
    return is("lost") ? VK_ERROR_DEVICE_LOST : next<submit>.load()(queue, count, infos, fence);
}

VkResult wait(VkDevice device, const VkSemaphoreWaitInfo* info, uint64_t timeout) {
    if (is("lost")) {
        return VK_ERROR_DEVICE_LOST;
    }
    return next<wait>.load()(device, info, is("impatient") ? std::min<uint64_t>(timeout, 1000) : timeout);
}

// Windows.

VkResult get_support(VkPhysicalDevice device, uint32_t family, VkSurfaceKHR surface, VkBool32* presents) {
    const VkResult result = next<get_support>.load()(device, family, surface, presents);
    *presents = *presents && !is("headless");
    return result;
}

VkResult get_capabilities(VkPhysicalDevice device, VkSurfaceKHR surface, VkSurfaceCapabilitiesKHR* capabilities) {
    const VkResult result = next<get_capabilities>.load()(device, surface, capabilities);
    if (is("roomy")) {
        capabilities->minImageExtent = {32, 32};
    }
    return result;
}

VkResult acquire(VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout, VkSemaphore semaphore, VkFence fence,
                 uint32_t* image) {
    if (is("outdated") || is("occluded")) {
        return is("outdated") ? VK_ERROR_OUT_OF_DATE_KHR : VK_TIMEOUT;
    }
    const VkResult result = next<acquire>.load()(device, swapchain, timeout, semaphore, fence, image);
    return result == VK_SUCCESS && is("suboptimal") ? VK_SUBOPTIMAL_KHR : result;
}

VkResult present(VkQueue queue, const VkPresentInfoKHR* info) {
    const VkResult result = next<present>.load()(queue, info);
    if (is("stale")) {
        return VK_ERROR_OUT_OF_DATE_KHR;
    }
    return result == VK_SUCCESS && is("suboptimal") ? VK_SUBOPTIMAL_KHR : result;
}

// Dispatch.

PFN_vkVoidFunction intercept(std::string_view name, PFN_vkVoidFunction theirs);

PFN_vkVoidFunction get_device_function(VkDevice device, const char* name) {
    return intercept(name, next<get_device_function>.load()(device, name));
}

template <auto Ours>
PFN_vkVoidFunction stand_in(PFN_vkVoidFunction theirs) {
    next<Ours> = reinterpret_cast<decltype(Ours)>(theirs);
    return reinterpret_cast<PFN_vkVoidFunction>(Ours);
}

constexpr std::pair<std::string_view, PFN_vkVoidFunction (*)(PFN_vkVoidFunction)> stand_ins[] = {
    {"vkAcquireNextImageKHR", stand_in<acquire>},
    {"vkAllocateDescriptorSets", stand_in<allocate_sets>},
    {"vkAllocateMemory", stand_in<allocate>},
    {"vkEnumerateDeviceExtensionProperties", stand_in<list_extensions>},
    {"vkFreeMemory", stand_in<release>},
    {"vkGetBufferMemoryRequirements", stand_in<get_buffer_needs>},
    {"vkGetBufferMemoryRequirements2", stand_in<get_buffer_needs_2>},
    {"vkGetDeviceProcAddr", stand_in<get_device_function>},
    {"vkGetImageMemoryRequirements", stand_in<get_image_needs>},
    {"vkGetImageMemoryRequirements2", stand_in<get_image_needs_2>},
    {"vkGetPhysicalDeviceFeatures2", stand_in<get_features>},
    {"vkGetPhysicalDeviceMemoryProperties", stand_in<get_memory>},
    {"vkGetPhysicalDeviceMemoryProperties2", stand_in<get_memory_2>},
    {"vkGetPhysicalDeviceProperties", stand_in<get_properties>},
    {"vkGetPhysicalDeviceProperties2", stand_in<get_properties_2>},
    {"vkGetPhysicalDeviceSurfaceCapabilitiesKHR", stand_in<get_capabilities>},
    {"vkGetPhysicalDeviceSurfaceSupportKHR", stand_in<get_support>},
    {"vkInvalidateMappedMemoryRanges", stand_in<invalidate>},
    {"vkMapMemory", stand_in<map>},
    {"vkQueuePresentKHR", stand_in<present>},
    {"vkQueueSubmit2", stand_in<submit>},
    {"vkWaitSemaphores", stand_in<wait>},
};

PFN_vkVoidFunction intercept(std::string_view name, PFN_vkVoidFunction theirs) {
    for (const auto& [known, make] : stand_ins) {
        if (known == name && theirs != nullptr) {
            return make(theirs);
        }
    }
    return theirs;
}

template <class Function>
Function* from_lavapipe(const char* name) {
    static void* const library = dlopen("libvulkan_lvp.so", RTLD_NOW | RTLD_LOCAL);
    return library != nullptr ? reinterpret_cast<Function*>(dlsym(library, name)) : nullptr;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): the loader looks for these names.
#pragma GCC visibility push(default)
extern "C" {

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t* version) {
    const auto negotiate = from_lavapipe<VkResult(uint32_t*)>(__func__);
    return negotiate != nullptr ? negotiate(version) : VK_ERROR_INCOMPATIBLE_DRIVER;
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char* name) {
    return intercept(name, from_lavapipe<PFN_vkVoidFunction(VkInstance, const char*)>(__func__)(instance, name));
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
