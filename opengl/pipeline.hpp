// A render pipeline: its program, and the state that it sets.
#pragma once

#include "program.hpp"

namespace pgfx::opengl {

struct VertexBuffer {
    GLuint name = 0;
    uint64_t offset = 0;
};

class RenderPipeline {
public:
    RenderPipeline(Device& device, Linker& linker, const Objects& objects, const pgfx_render_pipeline_desc& desc);

    // Sets all but the program and what the next two set.
    void apply() const;
    void apply_stencil_reference(uint32_t reference) const;
    // OpenGL 3.3 has no first instance, so there the instanced attributes start further on.
    void apply_vertex_buffers(std::span<const VertexBuffer, PGFX_MAX_VERTEX_BUFFERS> buffers,
                              uint32_t first_instance) const;

    Program program;
    const GLenum mode;
    const bool restarts;

private:
    void apply_rasteriser() const;
    void apply_depth_and_stencil() const;
    void apply_target(uint32_t index) const;

    Device& device_;
    const pgfx_render_pipeline_desc desc_; // Its pointers are stale.
};

} // namespace pgfx::opengl
