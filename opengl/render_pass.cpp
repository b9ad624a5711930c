#include "render_pass.hpp"

#include <cmath>

namespace pgfx::opengl {
namespace {

// OpenGL's viewport is whole pixels and never flipped. Along one axis, this is the least that holds ours, and the map
// from our clip space to its.
struct ViewportAxis {
    ViewportAxis(double start, double size, GLint limit) {
        const double low = std::min(start, start + size);
        const double high = std::max(start, start + size);
        first = static_cast<GLint>(std::floor(low));
        length = std::clamp(static_cast<GLint>(std::ceil(high)) - first, 1, limit);
        scale = static_cast<float>(size / length);
        offset = static_cast<float>((low + high - 2 * first - length) / length);
        if (low != first || high != first + length) {
            first_inside = static_cast<GLint>(std::ceil(low - 0.5));
            end_inside = static_cast<GLint>(std::ceil(high - 0.5));
        }
    }

    // A scissor's start and length, without the pixels whose centres are in OpenGL's viewport but not in ours.
    [[nodiscard]] std::pair<GLint, GLsizei> trim(int32_t start, uint32_t size) const {
        const GLint from = std::max(start, first_inside);
        return {from, std::max(std::min(start + static_cast<GLint>(size), end_inside) - from, 0)};
    }

    GLint first;
    GLsizei length;
    float scale;
    float offset;
    GLint first_inside = 0;
    GLint end_inside = INT32_MAX;
};

} // namespace

RenderPass::RenderPass(Machine& machine, const pgfx_cmd_begin_render_pass& begin)
    : machine_(machine), device_(machine.device), gl_(device_.gl), begin_(begin) {
    for (uint32_t index = 0; index < begin.color_count; ++index) {
        const pgfx_color_attachment& color = begin.colors[index];
        attachments_.colors[index] = {machine.objects.textures.find(color.texture), color.format, color.level,
                                      color.layer};
    }
    if (Texture* texture = machine.objects.textures.find(begin.depth.texture)) {
        attachments_.depth = {texture, texture->desc.format, begin.depth.level, begin.depth.layer};
    }
    machine.framebuffers.draw_to(attachments_);
    machine.bindings.begin_pass();
    clear();
}

void RenderPass::clear() {
    const Framebuffers& framebuffers = machine_.framebuffers;
    device_.unmask();
    for (uint32_t index = 0; index < begin_.color_count; ++index) {
        const pgfx_color_attachment& color = begin_.colors[index];
        if (color.texture.id != 0 && color.load == PGFX_LOAD_CLEAR) {
            framebuffers.clear(color.format, PGFX_ASPECT_COLOR, index, color.clear);
        }
    }
    const pgfx_depth_attachment& depth = begin_.depth;
    if (depth.texture.id != 0 && depth.load == PGFX_LOAD_CLEAR) {
        framebuffers.clear(attachments_.depth.format, PGFX_ASPECT_DEPTH, 0, {.f32 = {depth.clear}});
    }
    if (depth.texture.id != 0 && depth.stencil_load == PGFX_LOAD_CLEAR) {
        framebuffers.clear(attachments_.depth.format, PGFX_ASPECT_STENCIL, 0, {.u32 = {depth.stencil_clear}});
    }
}

void RenderPass::operator()(const pgfx_cmd_end_render_pass&) {
    const auto width = static_cast<GLint>(begin_.width);
    const auto height = static_cast<GLint>(begin_.height);
    for (uint32_t index = 0; index < begin_.color_count; ++index) {
        const pgfx_color_attachment& color = begin_.colors[index];
        if (Texture* resolve = machine_.objects.textures.find(color.resolve)) {
            device_.unmask();
            machine_.framebuffers.draw_to(
                Attachments({resolve, color.format, color.resolve_level, color.resolve_layer}));
            machine_.framebuffers.read_from(attachments_.colors[index]);
            gl_.BlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        }
    }
}

void RenderPass::operator()(const pgfx_cmd_set_render_pipeline& record) {
    pipeline_ = &machine_.objects.render_pipelines[record.pipeline];
    pipeline_->apply();
    machine_.bindings.set_program(pipeline_->program);
    vertices_are_stale_ = true;
    dynamic_state_is_stale_ = true;
}

void RenderPass::operator()(const pgfx_cmd_set_vertex_buffer& record) {
    vertex_buffers_[record.slot] = {machine_.objects.buffers[record.buffer].name, record.offset};
    vertices_are_stale_ = true;
}

void RenderPass::operator()(const pgfx_cmd_set_index_buffer& record) {
    index_buffer_ = &machine_.objects.buffers[record.buffer];
    index_offset_ = record.offset;
    index_bytes_ = record.format == PGFX_INDEX_UINT16 ? 2 : 4;
    shifted_indices_ = 0;
}

void RenderPass::operator()(const pgfx_cmd_set_viewport& record) {
    viewport_ = record.viewport;
    dynamic_state_is_stale_ = true;
}

void RenderPass::operator()(const pgfx_cmd_set_scissor& record) {
    scissor_ = record.scissor;
    dynamic_state_is_stale_ = true;
}

void RenderPass::operator()(const pgfx_cmd_set_stencil_reference& record) {
    stencil_reference_ = record.reference;
    dynamic_state_is_stale_ = true;
}

void RenderPass::operator()(const pgfx_cmd_set_blend_constant& record) {
    const float* color = record.color;
    device_.state.set(device_.state.blend_constant, gl_.BlendColor, color[0], color[1], color[2], color[3]);
}

void RenderPass::apply_viewport_and_scissor() {
    State& state = device_.state;
    const auto limit = static_cast<GLint>(device_.info.limits.texture_size);
    const ViewportAxis x(viewport_.x, viewport_.width, limit);
    const ViewportAxis y(viewport_.y, viewport_.height, limit);
    state.set(state.viewport, gl_.Viewport, x.first, y.first, x.length, y.length);
    state.set(state.depth_range, gl_.DepthRange, viewport_.min_depth, viewport_.max_depth);
    Program& program = pipeline_->program;
    state.set(program.viewport, gl_.Uniform4f, program.viewport_location, x.scale, y.scale, x.offset, y.offset);
    const auto [left, width] = x.trim(scissor_.x, scissor_.width);
    const auto [top, height] = y.trim(scissor_.y, scissor_.height);
    device_.enable(state.scissor_test, GL_SCISSOR_TEST, true);
    state.set(state.scissor, gl_.Scissor, left, top, width, height);
}

// `indices` is zero for a draw without them.
void RenderPass::prepare(const Parameters& parameters, GLuint indices) {
    State& state = device_.state;
    machine_.bindings.flush();
    if (std::exchange(dynamic_state_is_stale_, false)) {
        apply_viewport_and_scissor();
        pipeline_->apply_stencil_reference(stencil_reference_);
    }
    if (vertices_are_stale_ || (!device_.is_45 && applied_first_instance_ != parameters.first_instance)) {
        pipeline_->apply_vertex_buffers(vertex_buffers_, parameters.first_instance);
        applied_first_instance_ = parameters.first_instance;
        vertices_are_stale_ = false;
    }
    device_.enable(state.restart, GL_PRIMITIVE_RESTART, indices != 0 && pipeline_->restarts);
    if (indices != 0) {
        device_.bind_buffer(state.bound.index_buffer, GL_ELEMENT_ARRAY_BUFFER, indices);
        state.set(state.restart_index, gl_.PrimitiveRestartIndex, index_bytes_ == 2 ? UINT16_MAX : UINT32_MAX);
    }
    if (Program& program = pipeline_->program; program.draw_parameters_location >= 0) {
        // With the extension that indirect draws need, the driver supplies all but the first vertex.
        const bool is_supplied = (device_.info.features & PGFX_FEATURE_INDIRECT) != 0;
        state.set(program.draw_parameters, gl_.Uniform3i, program.draw_parameters_location,
                  is_supplied && indices != 0 ? 0 : parameters.base_vertex,
                  is_supplied ? 0 : static_cast<GLint>(parameters.first_instance),
                  static_cast<GLint>(parameters.index));
    }
}

void RenderPass::draw(const pgfx_draw_arguments& arguments, GLuint index) {
    const auto first = static_cast<GLint>(arguments.first_vertex);
    const auto count = static_cast<GLsizei>(arguments.vertex_count);
    const auto instances = static_cast<GLsizei>(arguments.instance_count);
    prepare({first, arguments.first_instance, index}, 0);
    if (device_.is_45) {
        gl_.DrawArraysInstancedBaseInstance(pipeline_->mode, first, count, instances, arguments.first_instance);
    } else {
        gl_.DrawArraysInstanced(pipeline_->mode, first, count, instances);
    }
}

void RenderPass::operator()(const pgfx_cmd_draw& record) {
    draw(record.arguments, 0);
}

void RenderPass::operator()(const pgfx_cmd_draw_indexed& record) {
    const pgfx_draw_indexed_arguments& arguments = record.arguments;
    const auto count = static_cast<GLsizei>(arguments.index_count);
    const auto instances = static_cast<GLsizei>(arguments.instance_count);
    const void* first = as_pointer(index_offset_ + uint64_t{arguments.first_index} * index_bytes_);
    prepare({arguments.base_vertex, arguments.first_instance}, index_buffer_->name);
    if (device_.is_45) {
        gl_.DrawElementsInstancedBaseVertexBaseInstance(pipeline_->mode, count, index_type(), first, instances,
                                                        arguments.base_vertex, arguments.first_instance);
    } else {
        gl_.DrawElementsInstancedBaseVertex(pipeline_->mode, count, index_type(), first, instances,
                                            arguments.base_vertex);
    }
}

void RenderPass::operator()(const pgfx_cmd_draw_indirect& record) {
    const GLuint buffer = machine_.objects.buffers[record.buffer].name;
    if (pipeline_->program.reads_base_vertex) { // Only the host can tell the shader each draw's first vertex.
        for (uint32_t index = 0; index < record.count; ++index) {
            pgfx_draw_arguments arguments{};
            machine_.transfers.read(buffer, record.offset + uint64_t{index} * record.stride,
                                    std::as_writable_bytes(std::span(&arguments, 1)));
            draw(arguments, index);
        }
        return;
    }
    prepare({}, 0);
    device_.bind_buffer(device_.state.bound.indirect_buffer, GL_DRAW_INDIRECT_BUFFER, buffer);
    gl_.MultiDrawArraysIndirect(pipeline_->mode, as_pointer(record.offset), static_cast<GLsizei>(record.count),
                                static_cast<GLsizei>(record.stride));
}

void RenderPass::operator()(const pgfx_cmd_draw_indexed_indirect& record) {
    if (index_offset_ != 0 && shifted_indices_ == 0) { // An indirect draw counts indices from the buffer's start.
        const uint64_t size = index_buffer_->size - index_offset_;
        shifted_indices_ = machine_.transfers.scratch_buffer(Transfers::ScratchUser::indices, size);
        machine_.transfers.copy(index_buffer_->name, index_offset_, shifted_indices_, 0, size);
    }
    prepare({}, index_offset_ != 0 ? shifted_indices_ : GLuint{index_buffer_->name});
    device_.bind_buffer(device_.state.bound.indirect_buffer, GL_DRAW_INDIRECT_BUFFER,
                        machine_.objects.buffers[record.buffer].name);
    gl_.MultiDrawElementsIndirect(pipeline_->mode, index_type(), as_pointer(record.offset),
                                  static_cast<GLsizei>(record.count), static_cast<GLsizei>(record.stride));
}

} // namespace pgfx::opengl
