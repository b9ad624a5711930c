#include "limits.hpp"

#include <polygfx/sdk/adapter.hpp>

#include <algorithm>

namespace pgfx::vulkan {
namespace {

// Vulkan also limits a kind of binding over all stages together, and all kinds together in one stage.
void limit_bindings(const VkPhysicalDeviceLimits& driver, bool tessellates, pgfx_limits& limits) {
    const uint32_t stages = tessellates ? 5 : 3;
    limits.uniform_buffers =
        std::min(driver.maxPerStageDescriptorUniformBuffers, driver.maxDescriptorSetUniformBuffers / stages);
    limits.storage_buffers =
        std::min(driver.maxPerStageDescriptorStorageBuffers, driver.maxDescriptorSetStorageBuffers / stages);
    limits.sampled_textures =
        std::min(driver.maxPerStageDescriptorSampledImages, driver.maxDescriptorSetSampledImages / stages);
    limits.samplers = std::min(driver.maxPerStageDescriptorSamplers, driver.maxDescriptorSetSamplers / stages);
    limits.storage_textures =
        std::min(driver.maxPerStageDescriptorStorageImages, driver.maxDescriptorSetStorageImages / stages);
    limits = sdk::capped(limits);
    const uint32_t others =
        limits.uniform_buffers + limits.storage_buffers + limits.storage_textures + PGFX_MAX_COLOR_TARGETS;
    limits.sampled_textures = std::min(limits.sampled_textures, driver.maxPerStageResources - others);
}

uint32_t varying_locations(const VkPhysicalDeviceLimits& driver, bool tessellates) {
    // The built-ins count too: the position, the point size and eight clip or cull distances.
    constexpr uint32_t built_in_components = 16;
    uint32_t components = std::min(driver.maxVertexOutputComponents, driver.maxFragmentInputComponents);
    if (tessellates) {
        constexpr uint32_t most_control_points = 32;
        components = std::min({components, driver.maxTessellationControlPerVertexInputComponents,
                               driver.maxTessellationControlPerVertexOutputComponents,
                               driver.maxTessellationControlPerPatchOutputComponents + built_in_components,
                               driver.maxTessellationControlTotalOutputComponents / most_control_points,
                               driver.maxTessellationEvaluationInputComponents,
                               driver.maxTessellationEvaluationOutputComponents});
    }
    return std::max((components - built_in_components) / 4, 15U);
}

} // namespace

pgfx_limits limits_of(const VkPhysicalDeviceLimits& driver, VkDeviceSize buffer_bytes, pgfx_features features) {
    const bool tessellates = (features & PGFX_FEATURE_TESSELLATION) != 0;
    pgfx_limits limits{
        .buffer_bytes = buffer_bytes,
        .texture_size = std::min({driver.maxImageDimension1D, driver.maxImageDimension2D, driver.maxImageDimensionCube,
                                  driver.maxFramebufferWidth, driver.maxFramebufferHeight}),
        .texture_size_3d = driver.maxImageDimension3D,
        .texture_layers = driver.maxImageArrayLayers,
        .uniform_buffer_bytes = driver.maxUniformBufferRange,
        .storage_buffer_bytes = driver.maxStorageBufferRange,
        .texel_buffer_elements = driver.maxTexelBufferElements,
        .varying_locations = varying_locations(driver, tessellates),
        .patch_control_points = driver.maxTessellationPatchSize,
        .tessellation_level = driver.maxTessellationGenerationLevel,
        .point_size = (features & PGFX_FEATURE_LARGE_POINTS) != 0 ? static_cast<uint32_t>(driver.pointSizeRange[1]) : 1,
        .anisotropy = static_cast<uint32_t>(driver.maxSamplerAnisotropy),
        .workgroup_invocations = driver.maxComputeWorkGroupInvocations,
        .workgroup_size_x = driver.maxComputeWorkGroupSize[0],
        .workgroup_size_y = driver.maxComputeWorkGroupSize[1],
        .workgroup_size_z = driver.maxComputeWorkGroupSize[2],
        .workgroup_bytes = driver.maxComputeSharedMemorySize,
        .workgroups = std::min({driver.maxComputeWorkGroupCount[0], driver.maxComputeWorkGroupCount[1],
                                driver.maxComputeWorkGroupCount[2]}),
        .dynamic_storage_buffers = driver.maxDescriptorSetStorageBuffersDynamic};
    limit_bindings(driver, tessellates, limits);
    return limits;
}

} // namespace pgfx::vulkan
