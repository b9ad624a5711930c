// Vulkan's results as the SDK's errors.
#pragma once

#include <volk.h>

#include <type_traits>
#include <vector>

namespace pgfx::vulkan {

// Throws out of memory or device lost, naming the call and the result.
[[noreturn]] void fail(VkResult result, const char* call);

// Such as "VK_ERROR_DEVICE_LOST".
const char* result_name(VkResult result);

inline bool is_out_of_memory(VkResult result) {
    return result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY ||
           result == VK_ERROR_TOO_MANY_OBJECTS || result == VK_ERROR_MEMORY_MAP_FAILED ||
           result == VK_ERROR_OUT_OF_POOL_MEMORY || result == VK_ERROR_FRAGMENTED_POOL ||
           result == VK_ERROR_FRAGMENTATION;
}

inline void check(VkResult result, const char* call) {
    if (result < VK_SUCCESS) {
        fail(result, call);
    }
}

// What function(arguments..., &count, items) lists. Throws if memory runs out; any other failure lists nothing.
template <class Item, class Function, class... Arguments>
std::vector<Item> enumerate(Function function, Arguments... arguments) {
    uint32_t count = 0;
    const auto call = [&](Item* items) {
        if constexpr (std::is_void_v<decltype(function(arguments..., &count, items))>) {
            function(arguments..., &count, items);
            return VK_SUCCESS;
        } else {
            return function(arguments..., &count, items);
        }
    };
    std::vector<Item> items;
    VkResult result = VK_INCOMPLETE; // The list may grow between the two calls.
    while (result == VK_INCOMPLETE) {
        result = call(nullptr);
        if (result == VK_SUCCESS && count != 0) {
            items.resize(count);
            result = call(items.data());
        }
    }
    if (is_out_of_memory(result)) {
        fail(result, "a query of the Vulkan driver");
    }
    items.resize(result == VK_SUCCESS ? count : 0);
    return items;
}

} // namespace pgfx::vulkan
