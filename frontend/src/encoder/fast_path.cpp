// The calls that come once a draw. When all is in order, each is a leaf function that saves no register. Anything else,
// an error or merely a change of state, is a jump to the general function.
#include "encoder/encoder.hpp"

namespace pgfx::frontend {
namespace {

// Whether a range is not empty and ends within the limit.
bool within(uint32_t first, uint32_t count, uint64_t limit) {
    return count != 0 && uint64_t{first} + count <= limit;
}

// Copies from `Piece` to twice that many bytes as two pieces that may overlap.
template <size_t Piece>
void copy_ends(std::byte* to, const std::byte* from, size_t size) {
    std::memcpy(to, from, Piece);
    std::memcpy(to + size - Piece, from + size - Piece, Piece);
}

// For 4 to 128 bytes. A call to memcpy would cost as much as the rest of the function.
void copy_small(std::byte* to, const std::byte* from, size_t size) {
    if (size >= 64) {
        copy_ends<64>(to, from, size);
    } else if (size >= 32) {
        copy_ends<32>(to, from, size);
    } else if (size >= 16) {
        copy_ends<16>(to, from, size);
    } else if (size >= 8) {
        copy_ends<8>(to, from, size);
    } else {
        std::memcpy(to, from, 4);
    }
}

[[gnu::noinline]] pgfx_result set_push_constants(pgfx_encoder handle, uint32_t offset, const void* data,
                                                 uint32_t size) {
    return encoder_call("set_push_constants", handle,
                        [&](Encoder& encoder) { encoder.set_push_constants(offset, data, size); });
}

[[gnu::noinline]] pgfx_result draw(pgfx_encoder handle, uint32_t vertex_count, uint32_t instance_count,
                                   uint32_t first_vertex, uint32_t first_instance) {
    return encoder_call("draw", handle, [&](Encoder& encoder) {
        encoder.draw({vertex_count, instance_count, first_vertex, first_instance});
    });
}

[[gnu::noinline]] pgfx_result draw_indexed(pgfx_encoder handle, uint32_t index_count, uint32_t instance_count,
                                           uint32_t first_index, int32_t base_vertex, uint32_t first_instance) {
    return encoder_call("draw_indexed", handle, [&](Encoder& encoder) {
        encoder.draw_indexed({index_count, instance_count, first_index, base_vertex, first_instance});
    });
}

} // namespace

[[gnu::always_inline]] inline bool Encoder::try_set_push_constants(uint32_t offset, const void* data, uint32_t size) {
    using Command = pgfx_cmd_set_push_constants;
    const uint32_t record_size = sizeof(Command) + ((size + 7) & ~7U);
    if ((offset | size) % 4 != 0 || !within(offset, size, PGFX_MAX_PUSH_CONSTANT_BYTES) || data == nullptr ||
        !has_room(record_size)) {
        return false;
    }
    std::byte* record = recording_.commands.advance(record_size);
    copy_small(record + sizeof(Command), static_cast<const std::byte*>(data), size);
    if (size % 8 != 0) {
        std::memset(record + sizeof(Command) + size, 0, 4);
    }
    new (record) Command{{opcode_of<Command>, record_size}, offset, size};
    note_recorder();
    return true;
}

[[gnu::always_inline]] inline bool Encoder::try_draw(const pgfx_draw_arguments& arguments) {
    if (state_.dirty != 0 || !within(arguments.first_vertex, arguments.vertex_count, state_.vertex_limit) ||
        !within(arguments.first_instance, arguments.instance_count, state_.instance_limit) ||
        !has_room(sizeof(pgfx_cmd_draw))) {
        return false;
    }
    count_draw(arguments.vertex_count, arguments.instance_count);
    new (recording_.commands.advance(sizeof(pgfx_cmd_draw))) auto(stamped(pgfx_cmd_draw{.arguments = arguments}));
    note_recorder();
    return true;
}

[[gnu::always_inline]] inline bool Encoder::try_draw_indexed(const pgfx_draw_indexed_arguments& arguments) {
    if (state_.dirty != 0 || !within(arguments.first_index, arguments.index_count, state_.index_limit) ||
        state_.vertex_limit == 0 ||
        !within(arguments.first_instance, arguments.instance_count, state_.instance_limit) ||
        !has_room(sizeof(pgfx_cmd_draw_indexed))) {
        return false;
    }
    count_draw(arguments.index_count, arguments.instance_count);
    new (recording_.commands.advance(sizeof(pgfx_cmd_draw_indexed))) auto(
        stamped(pgfx_cmd_draw_indexed{.arguments = arguments}));
    note_recorder();
    return true;
}

} // namespace pgfx::frontend

using namespace pgfx::frontend;

pgfx_result pgfx_set_push_constants(pgfx_encoder handle, uint32_t offset, const void* data, uint32_t size) {
    Encoder* encoder = peek_encoder(handle.id);
    if (encoder != nullptr && encoder->try_set_push_constants(offset, data, size)) [[likely]] {
        return PGFX_OK;
    }
    return set_push_constants(handle, offset, data, size);
}

pgfx_result pgfx_draw(pgfx_encoder handle, uint32_t vertex_count, uint32_t instance_count, uint32_t first_vertex,
                      uint32_t first_instance) {
    Encoder* encoder = peek_encoder(handle.id);
    if (encoder != nullptr && encoder->try_draw({vertex_count, instance_count, first_vertex, first_instance}))
        [[likely]] {
        return PGFX_OK;
    }
    return draw(handle, vertex_count, instance_count, first_vertex, first_instance);
}

pgfx_result pgfx_draw_indexed(pgfx_encoder handle, uint32_t index_count, uint32_t instance_count, uint32_t first_index,
                              int32_t base_vertex, uint32_t first_instance) {
    Encoder* encoder = peek_encoder(handle.id);
    if (encoder != nullptr &&
        encoder->try_draw_indexed({index_count, instance_count, first_index, base_vertex, first_instance})) [[likely]] {
        return PGFX_OK;
    }
    return draw_indexed(handle, index_count, instance_count, first_index, base_vertex, first_instance);
}
