#include "result.hpp"

#include <polygfx/sdk/error.hpp>

namespace pgfx::vulkan {

const char* result_name(VkResult result) {
#define PGFX_RESULT(name)                                                                                              \
    case name:                                                                                                         \
        return #name;
    switch (result) {
        PGFX_RESULT(VK_ERROR_OUT_OF_HOST_MEMORY)
        PGFX_RESULT(VK_ERROR_OUT_OF_DEVICE_MEMORY)
        PGFX_RESULT(VK_ERROR_INITIALIZATION_FAILED)
        PGFX_RESULT(VK_ERROR_DEVICE_LOST)
        PGFX_RESULT(VK_ERROR_MEMORY_MAP_FAILED)
        PGFX_RESULT(VK_ERROR_LAYER_NOT_PRESENT)
        PGFX_RESULT(VK_ERROR_EXTENSION_NOT_PRESENT)
        PGFX_RESULT(VK_ERROR_FEATURE_NOT_PRESENT)
        PGFX_RESULT(VK_ERROR_INCOMPATIBLE_DRIVER)
        PGFX_RESULT(VK_ERROR_TOO_MANY_OBJECTS)
        PGFX_RESULT(VK_ERROR_FORMAT_NOT_SUPPORTED)
        PGFX_RESULT(VK_ERROR_OUT_OF_POOL_MEMORY)
        PGFX_RESULT(VK_ERROR_FRAGMENTED_POOL)
        PGFX_RESULT(VK_ERROR_FRAGMENTATION)
        PGFX_RESULT(VK_ERROR_VALIDATION_FAILED_EXT)
        PGFX_RESULT(VK_ERROR_INVALID_SHADER_NV)
        PGFX_RESULT(VK_ERROR_SURFACE_LOST_KHR)
        PGFX_RESULT(VK_ERROR_NATIVE_WINDOW_IN_USE_KHR)
        PGFX_RESULT(VK_ERROR_OUT_OF_DATE_KHR)
        PGFX_RESULT(VK_ERROR_UNKNOWN)
    default:
        return "an unknown result";
    }
#undef PGFX_RESULT
}

void fail(VkResult result, const char* call) {
    const std::string message = std::string(call) + " failed with " + result_name(result);
    if (is_out_of_memory(result)) {
        throw sdk::Error(PGFX_ERROR_OUT_OF_MEMORY, "out_of_memory", message);
    }
    throw sdk::Error(PGFX_ERROR_DEVICE_LOST, result == VK_ERROR_DEVICE_LOST ? "device_lost" : "driver_failed", message);
}

} // namespace pgfx::vulkan
