#include "virgl/buffer.hpp"

#include <polygfx/sdk/regions.hpp>

namespace pgfx::virgl {

Buffer::Buffer(Queue& queue, const pgfx_buffer_desc& desc) : size(desc.size) {
    // Shaders read a uniform buffer 16 bytes at a time.
    const uint64_t bytes = sdk::align_up(desc.size, 16);
    resource = Resource(queue, {.bind = bind::vertex_buffer, .width = to_word(bytes)}, bytes);
    for (uint64_t done = 0; desc.memory == PGFX_MEMORY_READBACK && done < bytes; done += mirror_piece_bytes) {
        const uint64_t piece = std::min(bytes - done, mirror_piece_bytes);
        mirror.emplace_back(queue, ResourceDesc{.bind = bind::staging, .width = to_word(piece)}, piece);
    }
}

} // namespace pgfx::virgl
