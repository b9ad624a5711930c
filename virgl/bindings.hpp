// Samplers, layouts and bind groups.
#pragma once

#include "virgl/object_cache.hpp"
#include "virgl/view_copy.hpp"

#include <polygfx/bindings.h>

namespace pgfx::virgl {

struct Objects;

SharedObject make_sampler(ObjectCache& cache, const pgfx_sampler_desc& desc);

struct BindGroupLayout {
    explicit BindGroupLayout(const pgfx_bind_group_layout_desc& desc);

    // Where a binding's first element is among a group's entries.
    [[nodiscard]] uint32_t first_entry(uint32_t binding) const;

    std::vector<pgfx_layout_entry> bindings;
};

// One element of a binding, as the host's commands want it.
struct BoundEntry {
    static constexpr uint32_t not_dynamic = UINT32_MAX;

    uint32_t resource = 0;
    uint32_t offset = 0; // Of a storage texture: its first and last layer.
    uint32_t size = 0;   // Of a storage texture: its level.
    uint32_t format = 0;
    uint32_t levels = 1;
    uint32_t dynamic_index = not_dynamic;
    uint32_t sampler = 0;
    bool writable = false;
    std::unique_ptr<ViewCopy> copy;
    HostObject view;
};

struct BindGroup {
    BindGroup(Queue& queue, Objects& objects, const pgfx_bind_group_desc& desc);

    std::vector<BoundEntry> entries;
};

} // namespace pgfx::virgl
