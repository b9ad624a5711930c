// Every object of a device, by handle.
#pragma once

#include "virgl/bindings.hpp"
#include "virgl/pipeline.hpp"
#include "virgl/query_set.hpp"
#include "virgl/sampler.hpp"

#include <polygfx/sdk/bind_layout.hpp>
#include <polygfx/sdk/slot_table.hpp>

namespace pgfx::virgl {

// An object may refer to those declared before it.
struct Objects {
    sdk::SlotTable<pgfx_buffer, Buffer> buffers;
    sdk::SlotTable<pgfx_texture, Texture> textures;
    sdk::SlotTable<pgfx_sampler, SharedObject> samplers;
    sdk::SlotTable<pgfx_query_set, QuerySet> query_sets;
    sdk::SlotTable<pgfx_bind_group_layout, sdk::BindLayout> layouts;
    sdk::SlotTable<pgfx_bind_group, BindGroup> groups;
    sdk::SlotTable<pgfx_shader_module, std::vector<uint32_t>> modules;
    sdk::SlotTable<pgfx_render_pipeline, Pipeline> render_pipelines;
    sdk::SlotTable<pgfx_compute_pipeline, Pipeline> compute_pipelines;
};

} // namespace pgfx::virgl
