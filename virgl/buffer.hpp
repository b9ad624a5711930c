// A buffer, and the copy that makes a readback buffer readable without the host.
#pragma once

#include "virgl/queue.hpp"

#include <polygfx/resources.h>

namespace pgfx::virgl {

struct Buffer {
    Buffer(Queue& queue, const pgfx_buffer_desc& desc);

    uint64_t size;
    Resource resource;
    uint64_t version = 1;                              // Rises whenever it is written.
    uint64_t read_in = 0;                              // The encoder's period in which a draw last read it.
    std::optional<std::array<uint32_t, 3>> texel_view; // The offset, size and format that view the buffer itself.

    // A readback buffer has a copy on our side. What a frame writes follows at that frame's end.
    // It is in pieces, since QEMU refuses a resource whose memory is more than 16384 runs of pages.
    static constexpr uint64_t mirror_piece_bytes = 32U << 20U;
    std::vector<Resource> mirror;
    uint64_t stale_begin = UINT64_MAX;
    uint64_t stale_end = 0;
    uint64_t mirror_serial = 0; // The fence after which the mirror is right.
};

} // namespace pgfx::virgl
