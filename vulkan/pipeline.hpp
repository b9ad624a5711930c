// Render and compute pipelines. Any thread may make one at any time.
#pragma once

#include "device.hpp"

#include <polygfx/pipelines.h>

#include <array>

namespace pgfx::vulkan {

struct Objects;

struct Pipeline {
    Pipeline(const Device& device, const Objects& objects, const pgfx_render_pipeline_desc& desc);
    Pipeline(const Device& device, const Objects& objects, const pgfx_compute_pipeline_desc& desc);

    // Null for a group that is left out or empty.
    std::array<VkDescriptorSetLayout, PGFX_MAX_BIND_GROUPS> set_layouts{};
    // Only those that declare push constants: a driver does work for each stage that a push names.
    VkShaderStageFlags push_stages = 0;
    OwnedDescriptorSetLayout gap; // Stands for the null layouts.
    OwnedPipelineLayout layout;
    OwnedPipeline handle;

private:
    void make_layout(const Device& device, const Objects& objects,
                     std::span<const pgfx_bind_group_layout, PGFX_MAX_BIND_GROUPS> groups);
    void adopt(const Device& device, VkResult result, VkPipeline pipeline, const char* label);
};

} // namespace pgfx::vulkan
