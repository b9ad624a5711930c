#pragma once

#include "barriers.hpp"
#include "memory.hpp"

#include <polygfx/resources.h>

namespace pgfx::vulkan {

struct Buffer {
    Buffer(const Device& device, MemoryAllocator& allocator, const pgfx_buffer_desc& desc, Placement placement);

    Allocation memory;
    OwnedBuffer handle;
    bool readable = false; // The host reads it where it lies.
    BufferHistory history;
    // Serials of the queue.
    uint64_t last_use = 0;
    uint64_t last_write = 0;
};

// With `staged`, only a readback buffer is ever mapped, as on a discrete GPU whose memory the host can't see.
Placement placement_of(pgfx_memory hint, pgfx_adapter_kind adapter, bool staged);

} // namespace pgfx::vulkan
