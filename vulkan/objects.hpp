// Every object of a device, by handle.
#pragma once

#include "bindings.hpp"
#include "buffer.hpp"
#include "pipeline.hpp"
#include "sampler.hpp"
#include "shader_module.hpp"
#include "texture.hpp"

#include <polygfx/sdk/slot_table.hpp>

#include <memory>

namespace pgfx::vulkan {

// An object may refer to those declared before it.
struct Objects {
    // Null for the zero handle.
    [[nodiscard]] Texture* find(pgfx_texture handle) const { return handle.id != 0 ? textures[handle].get() : nullptr; }

    sdk::SlotTable<pgfx_buffer, Buffer> buffers;
    // A swapchain shares its images, each of which gets a new handle whenever it is acquired.
    sdk::SlotTable<pgfx_texture, std::shared_ptr<Texture>> textures;
    sdk::SlotTable<pgfx_sampler, SharedSampler> samplers;
    sdk::SlotTable<pgfx_query_set, OwnedQueryPool> query_sets;
    sdk::SlotTable<pgfx_bind_group_layout, BindGroupLayout> layouts;
    sdk::SlotTable<pgfx_bind_group, BindGroup> groups;
    sdk::SlotTable<pgfx_shader_module, ShaderModule> modules;
    sdk::SlotTable<pgfx_render_pipeline, Pipeline> render_pipelines;
    sdk::SlotTable<pgfx_compute_pipeline, Pipeline> compute_pipelines;
};

} // namespace pgfx::vulkan
