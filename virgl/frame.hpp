// Turns a frame's command list into VirGL commands.
#pragma once

#include "virgl/pass_bindings.hpp"

#include <polygfx/sdk/command_reader.hpp>

namespace pgfx::virgl {

class FrameEncoder {
public:
    FrameEncoder(Queue& queue, ObjectCache& cache, Transfers& transfers, Objects& objects);

    void encode(const pgfx_command_list& list);

private:
    struct BufferPlace {
        uint32_t resource = 0;
        uint32_t offset = 0;

        bool operator==(const BufferPlace&) const = default;
    };

    struct Indirect {
        uint32_t resource;
        uint32_t offset;
        uint32_t stride;
        uint32_t count;
    };

    void run(const pgfx_cmd_write_buffer& command);
    void run(const pgfx_cmd_write_texture& command);
    void run(const pgfx_cmd_fill_buffer& command);
    void run(const pgfx_cmd_clear_texture& command);
    void run(const pgfx_cmd_copy_buffer& command);
    void run(const pgfx_cmd_copy_buffer_to_texture& command);
    void run(const pgfx_cmd_copy_texture_to_buffer& command);
    void run(const pgfx_cmd_copy_texture& command);
    void run(const pgfx_cmd_generate_mipmaps& command);
    void run(const pgfx_cmd_push_debug_group&) {}
    void run(const pgfx_cmd_pop_debug_group&) {}
    void run(const pgfx_cmd_set_bind_group& command);
    void run(const pgfx_cmd_set_push_constants& command);
    void run(const pgfx_cmd_begin_render_pass& command);
    void run(const pgfx_cmd_end_render_pass& command);
    void run(const pgfx_cmd_set_render_pipeline& command);
    void run(const pgfx_cmd_set_vertex_buffer& command);
    void run(const pgfx_cmd_set_index_buffer& command);
    void run(const pgfx_cmd_set_viewport& command);
    void run(const pgfx_cmd_set_scissor& command);
    void run(const pgfx_cmd_set_stencil_reference& command);
    void run(const pgfx_cmd_set_blend_constant& command);
    void run(const pgfx_cmd_draw& command) { draw(command.arguments, 0); }
    void run(const pgfx_cmd_draw_indexed& command) { draw(command.arguments, 0); }
    void run(const pgfx_cmd_draw_indirect& command);
    void run(const pgfx_cmd_draw_indexed_indirect& command);
    void run(const pgfx_cmd_begin_compute_pass&) {}
    void run(const pgfx_cmd_end_compute_pass& command);
    void run(const pgfx_cmd_set_compute_pipeline& command);
    void run(const pgfx_cmd_dispatch& command);
    void run(const pgfx_cmd_dispatch_indirect& command);
    void run(const pgfx_cmd_begin_query& command);
    void run(const pgfx_cmd_end_query& command);
    void run(const pgfx_cmd_write_timestamp& command);
    void run(const pgfx_cmd_resolve_queries& command);

    void begin_scope(pgfx_scope scope);
    void wait_for_readers(std::span<const pgfx_use> uses);
    uint64_t& read_in(const pgfx_use& use);
    void barrier();
    void end_scope(pgfx_scope scope);
    Texture* stand_in(const pgfx_color_attachment& color);
    uint32_t attach(const pgfx_color_attachment& color);
    void finish(const pgfx_color_attachment& color);
    void clear_color(uint32_t index, const pgfx_color_attachment& color);
    void prepare_draw(const DrawNumbers& numbers);
    void release_draw_buffers();
    void bind_indices(uint32_t first_index);
    void draw(const pgfx_draw_arguments& arguments, uint32_t draw_index);
    void draw(const pgfx_draw_indexed_arguments& arguments, uint32_t draw_index);
    void emit_draw(const pgfx_draw_indexed_arguments& arguments, bool indexed, const Indirect* indirect = nullptr);
    template <class Arguments, class Record>
    void draw_indirect(const Record& command);
    void dispatch(const pgfx_dispatch_arguments& groups, BufferPlace indirect, pgfx_scope scope);

    Queue& queue_;
    Transfers& transfers_;
    Objects& objects_;
    PassBindings bindings_;
    SharedObject default_rasterizer_;
    Buffer spare_buffer_;
    sdk::CommandReader list_;
    bool scope_stores_ = false;
    uint64_t period_ = 0; // Rises whenever all earlier draws are known to be over.

    const pgfx_cmd_begin_render_pass* pass_ = nullptr;
    std::array<BufferPlace, PGFX_MAX_VERTEX_BUFFERS> vertex_buffers_;
    bool vertex_buffers_changed_ = false;
    bool host_holds_buffers_ = false;
    BufferPlace indices_;
    uint64_t index_bytes_ = 0; // From the binding's offset to the buffer's end.
    uint32_t index_size_ = 4;
    BufferPlace host_indices_;
    std::vector<std::byte> arguments_;
};

} // namespace pgfx::virgl
