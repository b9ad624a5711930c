#pragma once

#include "objects.hpp"
#include "runtime/thread_pool.hpp"

#include <polygfx/sdk/command_reader.hpp>

namespace pgfx::software {

/// Carries out the commands that come between passes.
struct TransferCommands {
    Objects& objects;
    ImageLibrary& images;
    ThreadPool& pool;
    const sdk::CommandReader& reader;

    void operator()(const pgfx_cmd_write_buffer& command) const;
    void operator()(const pgfx_cmd_write_texture& command) const;
    void operator()(const pgfx_cmd_fill_buffer& command) const;
    void operator()(const pgfx_cmd_clear_texture& command) const;
    void operator()(const pgfx_cmd_copy_buffer& command) const;
    void operator()(const pgfx_cmd_copy_buffer_to_texture& command) const;
    void operator()(const pgfx_cmd_copy_texture_to_buffer& command) const;
    void operator()(const pgfx_cmd_copy_texture& command) const;
    void operator()(const pgfx_cmd_generate_mipmaps& command) const;
    void operator()(const pgfx_cmd_write_timestamp& command) const;
    void operator()(const pgfx_cmd_resolve_queries& command) const;
    void operator()(const pgfx_cmd_push_debug_group&) const {}
    void operator()(const pgfx_cmd_pop_debug_group&) const {}

    std::byte* bytes_of(pgfx_buffer buffer, uint64_t offset) const {
        return objects.buffers[buffer].memory.data() + offset;
    }
    Texture& texture_of(pgfx_texture texture) const { return objects.textures[texture].texture; }
};

} // namespace pgfx::software
