#pragma once

#include "execute/attachments.hpp"
#include "execute/bound_resources.hpp"
#include "execute/pass_renderer.hpp"

namespace pgfx::software {

/// Follows the commands of render passes, and gives the renderer each draw with a lasting copy of its state. What has
/// not changed since the last draw is shared with it.
class RenderCommands {
public:
    RenderCommands(Objects& objects, jit::Engine& engine, ThreadPool& pool, const std::atomic<uint32_t>& abort);

    const PassRenderer& renderer() const { return renderer_; }

    void operator()(const pgfx_cmd_begin_render_pass& command);
    void operator()(const pgfx_cmd_end_render_pass& command);
    void operator()(const pgfx_cmd_set_render_pipeline& command);
    void operator()(const pgfx_cmd_set_bind_group& command);
    void operator()(const pgfx_cmd_set_push_constants& command);
    void operator()(const pgfx_cmd_set_vertex_buffer& command);
    void operator()(const pgfx_cmd_set_index_buffer& command);
    void operator()(const pgfx_cmd_set_viewport& command);
    void operator()(const pgfx_cmd_set_scissor& command);
    void operator()(const pgfx_cmd_set_stencil_reference& command);
    void operator()(const pgfx_cmd_set_blend_constant& command);
    void operator()(const pgfx_cmd_begin_query& command);
    void operator()(const pgfx_cmd_end_query& command);
    void operator()(const pgfx_cmd_draw& command) { draw(command.arguments, 0); }
    void operator()(const pgfx_cmd_draw_indexed& command) { draw(command.arguments, 0); }
    void operator()(const pgfx_cmd_draw_indirect& command);
    void operator()(const pgfx_cmd_draw_indexed_indirect& command);
    void operator()(const pgfx_cmd_push_debug_group&) {}
    void operator()(const pgfx_cmd_pop_debug_group&) {}

private:
    /// The lasting copies of the current state; each is null if its part has changed.
    struct Kept {
        const Bindings* bindings = nullptr;
        const std::byte* push_constants = nullptr;
        const VertexBuffers* vertex_buffers = nullptr;
        const ViewportTransform* viewport = nullptr;
        const DrawState* state = nullptr;
    };

    void draw(const pgfx_draw_arguments& arguments, uint32_t draw_index);
    void draw(const pgfx_draw_indexed_arguments& arguments, uint32_t draw_index);

    template <class Arguments, class Command>
    void draw_indirect(const Command& command);

    Draw& keep_draw();
    DrawState describe_state() const;
    void release_states();

    Objects& objects_;
    Arena states_;
    ArenaCursor memory_;
    AttachmentList attachments_;
    PassRenderer renderer_;

    Kept kept_;
    BoundResources resources_;
    const RenderPipeline* pipeline_ = nullptr;
    VertexBuffers vertex_buffers_;
    VertexBuffer index_buffer_;
    uint32_t index_bytes_ = 0;
    pgfx_viewport viewport_{};
    pgfx_rect scissor_{};
    std::array<float, 4> blend_constant_{};
    int32_t stencil_reference_ = 0;
    std::atomic<uint64_t>* query_ = nullptr;
};

} // namespace pgfx::software
