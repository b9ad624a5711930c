// The commands of one render pass.
#pragma once

#include "machine.hpp"

namespace pgfx::opengl {

class RenderPass {
public:
    // The record must outlive the pass.
    RenderPass(Machine& machine, const pgfx_cmd_begin_render_pass& begin);

    void operator()(const pgfx_cmd_set_render_pipeline& record);
    void operator()(const pgfx_cmd_set_vertex_buffer& record);
    void operator()(const pgfx_cmd_set_index_buffer& record);
    void operator()(const pgfx_cmd_set_viewport& record);
    void operator()(const pgfx_cmd_set_scissor& record);
    void operator()(const pgfx_cmd_set_stencil_reference& record);
    void operator()(const pgfx_cmd_set_blend_constant& record);
    void operator()(const pgfx_cmd_draw& record);
    void operator()(const pgfx_cmd_draw_indexed& record);
    void operator()(const pgfx_cmd_draw_indirect& record);
    void operator()(const pgfx_cmd_draw_indexed_indirect& record);
    void operator()(const pgfx_cmd_end_render_pass& record);

private:
    // What a shader's built-ins must show, which OpenGL's own may not.
    struct Parameters {
        GLint base_vertex = 0;
        GLuint first_instance = 0;
        GLuint index = 0;
    };

    void clear();
    void prepare(const Parameters& parameters, GLuint indices);
    void apply_viewport_and_scissor();
    void draw(const pgfx_draw_arguments& arguments, GLuint index);
    [[nodiscard]] GLenum index_type() const { return index_bytes_ == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT; }

    Machine& machine_;
    Device& device_;
    const Functions& gl_;
    const pgfx_cmd_begin_render_pass& begin_;
    Attachments attachments_;
    RenderPipeline* pipeline_ = nullptr;
    std::array<VertexBuffer, PGFX_MAX_VERTEX_BUFFERS> vertex_buffers_;
    const Buffer* index_buffer_ = nullptr;
    uint64_t index_offset_ = 0;
    uint32_t index_bytes_ = 0;
    GLuint shifted_indices_ = 0; // A copy of the index buffer from its offset on, once an indirect draw has needed it.
    pgfx_viewport viewport_{};
    pgfx_rect scissor_{};
    uint32_t stencil_reference_ = 0;
    uint32_t applied_first_instance_ = 0;
    bool vertices_are_stale_ = true;
    bool dynamic_state_is_stale_ = true;
};

} // namespace pgfx::opengl
