#include "execute/render_commands.hpp"

#include <cmath>

namespace pgfx::software {
namespace {

// A pass is drawn in parts rather than keep more state than this.
constexpr size_t state_budget = size_t{16} << 20;

ViewportTransform transform_of(const pgfx_viewport& viewport) {
    return {{viewport.width / 2, viewport.height / 2, viewport.max_depth - viewport.min_depth},
            {viewport.x + viewport.width / 2, viewport.y + viewport.height / 2, viewport.min_depth}};
}

// Nothing is clipped to the view volume's sides, so the scissor keeps to the pixels whose centres are in the viewport.
PixelRange visible_pixels(const pgfx_viewport& viewport, const pgfx_rect& scissor) {
    const auto first_centre_from = [](float edge) { return static_cast<int32_t>(std::ceil(edge - 0.5F)); };
    const float other_y = viewport.y + viewport.height;
    return {
        std::max(scissor.x, first_centre_from(viewport.x)),
        std::max(scissor.y, first_centre_from(std::min(viewport.y, other_y))),
        std::min(scissor.x + static_cast<int32_t>(scissor.width), first_centre_from(viewport.x + viewport.width)) - 1,
        std::min(scissor.y + static_cast<int32_t>(scissor.height), first_centre_from(std::max(viewport.y, other_y))) -
            1};
}

} // namespace

RenderCommands::RenderCommands(Objects& objects, jit::Engine& engine, ThreadPool& pool,
                               const std::atomic<uint32_t>& abort)
    : objects_(objects), states_(state_budget + (size_t{1} << 20)), memory_(states_), attachments_(engine),
      renderer_(pool, kernels_for(engine.isa()), states_, abort), resources_(abort) {}

void RenderCommands::operator()(const pgfx_cmd_begin_render_pass& command) {
    renderer_.begin(attachments_.describe(objects_, command), command.width, command.height, command.samples);
}

void RenderCommands::operator()(const pgfx_cmd_end_render_pass&) {
    renderer_.end();
    release_states();
    pipeline_ = nullptr;
}

void RenderCommands::operator()(const pgfx_cmd_set_render_pipeline& command) {
    const RenderPipeline* pipeline = &objects_.render_pipelines[command.pipeline];
    if (pipeline != pipeline_) {
        pipeline_ = pipeline;
        kept_.state = nullptr;
    }
}

void RenderCommands::operator()(const pgfx_cmd_set_bind_group& command) {
    resources_.apply(objects_, command);
    kept_.bindings = nullptr;
    if (kept_.state != nullptr && pipeline_->fragment_reads.has_group(command.index)) {
        kept_.state = nullptr;
    }
}

void RenderCommands::operator()(const pgfx_cmd_set_push_constants& command) {
    resources_.apply(command);
    kept_.push_constants = nullptr;
    if (kept_.state != nullptr &&
        !pipeline_->fragment_reads.same_push_constants(kept_.state->push_constants, resources_.push_constants.data())) {
        kept_.state = nullptr;
    }
}

void RenderCommands::operator()(const pgfx_cmd_set_vertex_buffer& command) {
    const BufferObject& buffer = objects_.buffers[command.buffer];
    vertex_buffers_[command.slot] = {buffer.memory.data() + command.offset, buffer.size - command.offset};
    kept_.vertex_buffers = nullptr;
}

void RenderCommands::operator()(const pgfx_cmd_set_index_buffer& command) {
    const BufferObject& buffer = objects_.buffers[command.buffer];
    index_buffer_ = {buffer.memory.data() + command.offset, buffer.size - command.offset};
    index_bytes_ = command.format == PGFX_INDEX_UINT16 ? 2 : 4;
}

void RenderCommands::operator()(const pgfx_cmd_set_viewport& command) {
    viewport_ = command.viewport;
    kept_.viewport = nullptr;
    kept_.state = nullptr;
}

void RenderCommands::operator()(const pgfx_cmd_set_scissor& command) {
    scissor_ = command.scissor;
    kept_.state = nullptr;
}

void RenderCommands::operator()(const pgfx_cmd_set_stencil_reference& command) {
    stencil_reference_ = static_cast<int32_t>(command.reference);
    kept_.state = nullptr;
}

void RenderCommands::operator()(const pgfx_cmd_set_blend_constant& command) {
    std::ranges::copy(command.color, blend_constant_.begin());
    kept_.state = nullptr;
}

void RenderCommands::operator()(const pgfx_cmd_begin_query& command) {
    query_ = &objects_.query_sets[command.set][command.query];
    *query_ = 0;
    kept_.state = nullptr;
}

void RenderCommands::operator()(const pgfx_cmd_end_query&) {
    query_ = nullptr;
    kept_.state = nullptr;
}

void RenderCommands::operator()(const pgfx_cmd_draw_indirect& command) {
    draw_indirect<pgfx_draw_arguments>(command);
}

void RenderCommands::operator()(const pgfx_cmd_draw_indexed_indirect& command) {
    draw_indirect<pgfx_draw_indexed_arguments>(command);
}

template <class Arguments, class Command>
void RenderCommands::draw_indirect(const Command& command) {
    const std::byte* first = objects_.buffers[command.buffer].memory.data() + command.offset;
    for (uint32_t index = 0; index < command.count; ++index) {
        Arguments arguments;
        std::memcpy(&arguments, first + size_t{index} * command.stride, sizeof arguments);
        draw(arguments, index);
    }
}

void RenderCommands::draw(const pgfx_draw_arguments& arguments, uint32_t draw_index) {
    Draw& draw = keep_draw();
    draw.inputs.base_vertex = arguments.first_vertex;
    draw.inputs.base_instance = arguments.first_instance;
    draw.inputs.draw_index = draw_index;
    renderer_.add_draw(draw, arguments.vertex_count, arguments.instance_count);
}

// Indirect arguments have not been checked, so the indices are cut to their buffer.
void RenderCommands::draw(const pgfx_draw_indexed_arguments& arguments, uint32_t draw_index) {
    const uint64_t available = index_bytes_ == 2 ? index_buffer_.size / 2 : index_buffer_.size / 4;
    if (arguments.first_index >= available) {
        return;
    }
    Draw& draw = keep_draw();
    draw.inputs.base_vertex = static_cast<uint32_t>(arguments.base_vertex);
    draw.inputs.base_instance = arguments.first_instance;
    draw.inputs.draw_index = draw_index;
    draw.indices = index_buffer_.data + size_t{arguments.first_index} * index_bytes_;
    draw.index_bytes = index_bytes_;
    renderer_.add_draw(
        draw, static_cast<uint32_t>(std::min<uint64_t>(arguments.index_count, available - arguments.first_index)),
        arguments.instance_count);
}

Draw& RenderCommands::keep_draw() {
    if (states_.used() >= state_budget) {
        renderer_.flush();
        release_states();
    }
    if (kept_.bindings == nullptr) {
        kept_.bindings = memory_.keep(resources_.bindings);
    }
    if (kept_.push_constants == nullptr) {
        kept_.push_constants = memory_.keep(resources_.push_constants)->data();
    }
    if (kept_.vertex_buffers == nullptr) {
        kept_.vertex_buffers = memory_.keep(vertex_buffers_);
    }
    if (kept_.viewport == nullptr) {
        kept_.viewport = memory_.keep(transform_of(viewport_));
    }
    if (kept_.state == nullptr) {
        kept_.state = memory_.keep(describe_state());
    }
    return *memory_.keep(Draw{.inputs = {kept_.bindings, kept_.push_constants, kept_.vertex_buffers, kept_.viewport},
                              .state_offset = states_.offset_of(kept_.state),
                              .geometry = &pipeline_->geometry,
                              .state = kept_.state});
}

DrawState RenderCommands::describe_state() const {
    DrawState state{.scissor = visible_pixels(viewport_, scissor_),
                    .raster = &pipeline_->raster,
                    .bindings = kept_.bindings,
                    .push_constants = kept_.push_constants,
                    .samples_passed = query_,
                    .blend_constant = blend_constant_,
                    .stencil_reference = stencil_reference_};
    if (!pipeline_->geometry.clips_depth) {
        state.least_depth = std::abs(std::min(viewport_.min_depth, viewport_.max_depth));
        state.greatest_depth = std::abs(std::max(viewport_.min_depth, viewport_.max_depth));
    }
    return state;
}

void RenderCommands::release_states() {
    states_.reset();
    memory_.reset();
    kept_ = {};
}

} // namespace pgfx::software
