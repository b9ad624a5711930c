// A device's objects.
#pragma once

#include "compute/compute_program.hpp"
#include "pipeline/render_pipeline.hpp"
#include "runtime/memory.hpp"
#include "texture/image_library.hpp"

#include <polygfx/sdk/slot_table.hpp>

namespace pgfx::software {

// `last_job` is the last of the queue's jobs to use a resource. Only the frontend's calls touch it.

struct BufferObject {
    explicit BufferObject(const pgfx_buffer_desc& desc)
        : memory(desc.size + buffer_padding), size(desc.size), is_readback(desc.memory == PGFX_MEMORY_READBACK) {}

    Memory memory;
    uint64_t size;
    bool is_readback;
    uint64_t last_job = 0;
};

struct TextureObject {
    explicit TextureObject(const pgfx_texture_desc& desc) : texture(desc) {}

    Texture texture;
    uint64_t last_job = 0;
};

struct BindGroup {
    std::vector<Descriptor> descriptors;
    std::vector<std::shared_ptr<const ImageView>> views;
};

using QuerySet = std::vector<std::atomic<uint64_t>>;

struct Objects {
    sdk::SlotTable<pgfx_buffer, BufferObject> buffers;
    sdk::SlotTable<pgfx_texture, TextureObject> textures;
    sdk::SlotTable<pgfx_sampler, std::shared_ptr<const Sampler>> samplers;
    LayoutTable layouts;
    sdk::SlotTable<pgfx_bind_group, BindGroup> groups;
    ModuleTable modules;
    sdk::SlotTable<pgfx_render_pipeline, RenderPipeline> render_pipelines;
    sdk::SlotTable<pgfx_compute_pipeline, std::unique_ptr<ComputeProgram>> compute_pipelines;
    sdk::SlotTable<pgfx_query_set, QuerySet> query_sets;
};

} // namespace pgfx::software
