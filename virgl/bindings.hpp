// Bind groups.
#pragma once

#include "virgl/view_copy.hpp"

#include <polygfx/bindings.h>

namespace pgfx::virgl {

struct Objects;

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
