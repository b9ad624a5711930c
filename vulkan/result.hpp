// Vulkan's results as the SDK's errors.
#pragma once

#include <volk.h>

#include <vector>

namespace pgfx::vulkan {

// Throws out of memory or device lost, naming the call and the result.
[[noreturn]] void fail(VkResult result, const char* call);

// Such as "VK_ERROR_DEVICE_LOST".
const char* result_name(VkResult result);

inline bool is_out_of_memory(VkResult result) {
    return result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY ||
           result == VK_ERROR_TOO_MANY_OBJECTS || result == VK_ERROR_MEMORY_MAP_FAILED ||
           result == VK_ERROR_OUT_OF_POOL_MEMORY;
}

inline void check(VkResult result, const char* call) {
    if (result < VK_SUCCESS) {
        fail(result, call);
    }
}

// What function(arguments..., &count, items) lists. A failure lists nothing.
template <class Item, class Function, class... Arguments>
std::vector<Item> enumerate(Function function, Arguments... arguments) {
    uint32_t count = 0;
    function(arguments..., &count, nullptr);
    std::vector<Item> items(count);
    if (count != 0) {
        function(arguments..., &count, items.data());
        items.resize(count);
    }
    return items;
}

} // namespace pgfx::vulkan
