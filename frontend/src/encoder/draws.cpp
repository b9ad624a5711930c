// Draws and the state that they read, in a render pass or a bundle.
#include "core/arguments.hpp"
#include "core/formats.hpp"
#include "encoder/encoder.hpp"

#include <bit>

namespace pgfx::frontend {
namespace {

constexpr uint32_t drawing_roles = Encoder::render_pass | Encoder::bundle;
constexpr uint32_t most_indirect_draws = 65535;

// Vertex and instance numbers have 32 bits.
constexpr uint64_t no_limit = uint64_t{1} << 32;

// How many vertices or instances a binding of `available` bytes holds. The last need not be a whole stride.
uint64_t element_count(uint64_t available, uint32_t bytes, uint32_t stride) {
    if (available < bytes) {
        return 0;
    }
    return stride == 0 ? no_limit : (available - bytes) / stride + 1;
}

std::string target_difference(const Targets& made, const Targets& pass) {
    for (uint32_t index = 0; index < PGFX_MAX_COLOR_TARGETS; ++index) {
        if (made.colors[index] != pass.colors[index]) {
            return fmt::format("colour target {} is {} and {}", index, format_name(made.colors[index]),
                               format_name(pass.colors[index]));
        }
    }
    if (made.depth != pass.depth) {
        return fmt::format("the depth format is {} and {}", format_name(made.depth), format_name(pass.depth));
    }
    return fmt::format("the number of samples is {} and {}", made.samples, pass.samples);
}

} // namespace

void Encoder::check_targets(const Object& object, const Targets& targets, bool writes_depth,
                            bool writes_stencil) const {
    if (targets != state_.targets) {
        refuse(ErrorId::target_mismatch, "{} doesn't match {}: {}", object.name(), name(),
               target_difference(targets, state_.targets));
    }
    if ((writes_depth && state_.depth_read_only) || (writes_stencil && state_.stencil_read_only)) {
        refuse(ErrorId::read_only_aspect, "{} may write {}, which is read-only in {}", object.name(),
               writes_depth && state_.depth_read_only ? "depth" : "stencil", name());
    }
}

void Encoder::set_render_pipeline(pgfx_render_pipeline handle) {
    require_role(drawing_roles);
    const auto& pipeline = hold<RenderPipeline>(handle);
    if (&pipeline == state_.pipeline) {
        return;
    }
    check_targets(pipeline, pipeline.targets, pipeline.writes_depth, pipeline.writes_stencil);
    put(pgfx_cmd_set_render_pipeline{.pipeline = handle});
    state_.pipeline = &pipeline;
    state_.topology = pipeline.desc.primitive.topology;
    state_.dirty |= dirty_groups | dirty_vertices;
}

void Encoder::set_vertex_buffer(uint32_t slot, pgfx_buffer handle, uint64_t offset) {
    require_role(drawing_roles);
    require_range(slot, 0, PGFX_MAX_VERTEX_BUFFERS - 1, "the slot");
    const uint32_t place = hold(handle.id, Kind::buffer);
    const auto& buffer = held<Buffer>(place);
    BufferBinding& binding = state_.vertex_buffers[slot];
    if (binding.buffer == &buffer && binding.offset == offset) {
        return;
    }
    buffer.require_usage(PGFX_BUFFER_VERTEX, "a vertex buffer");
    require_multiple(offset, 4, "the offset");
    buffer.require_inside(offset, 0);
    make_room(sizeof(pgfx_cmd_set_vertex_buffer));
    add_buffer_use(place, PGFX_ACCESS_VERTEX);
    binding = {&buffer, offset};
    state_.dirty |= dirty_vertices;
    put_vertex_buffer(slot);
}

void Encoder::put_vertex_buffer(uint32_t slot) {
    const BufferBinding& binding = state_.vertex_buffers[slot];
    put(pgfx_cmd_set_vertex_buffer{.buffer = {binding.buffer->id}, .offset = binding.offset, .slot = slot});
}

void Encoder::set_index_buffer(pgfx_buffer handle, pgfx_index_format format, uint64_t offset) {
    require_role(drawing_roles);
    resolve_enum(format, PGFX_INDEX_UINT32, PGFX_INDEX_UINT32, "format");
    const uint32_t place = hold(handle.id, Kind::buffer);
    const auto& buffer = held<Buffer>(place);
    if (state_.index_buffer.buffer == &buffer && state_.index_buffer.offset == offset &&
        state_.index_format == format) {
        return;
    }
    const uint32_t index_bytes = format == PGFX_INDEX_UINT16 ? 2 : 4;
    buffer.require_usage(PGFX_BUFFER_INDEX, "an index buffer");
    require_multiple(offset, index_bytes, "the offset");
    buffer.require_inside(offset, 0);
    make_room(sizeof(pgfx_cmd_set_index_buffer));
    add_buffer_use(place, PGFX_ACCESS_INDEX);
    state_.index_buffer = {&buffer, offset};
    state_.index_format = format;
    state_.index_limit = (buffer.desc.size - offset) / index_bytes;
    put_index_buffer();
}

void Encoder::put_index_buffer() {
    const BufferBinding& binding = state_.index_buffer;
    put(pgfx_cmd_set_index_buffer{
        .buffer = {binding.buffer->id}, .offset = binding.offset, .format = state_.index_format});
}

void Encoder::measure_vertex_buffers() {
    const auto& pipeline = static_cast<const RenderPipeline&>(*state_.pipeline);
    state_.vertex_limit = state_.instance_limit = no_limit;
    for (uint32_t rest = pipeline.vertex_buffer_mask; rest != 0; rest &= rest - 1) {
        const int slot = std::countr_zero(rest);
        const auto [buffer, offset] = state_.vertex_buffers[slot];
        if (buffer == nullptr) {
            refuse(ErrorId::no_vertex_buffer, "{} needs vertex buffer {}, which is not set", pipeline.name(), slot);
        }
        const pgfx_vertex_buffer_layout& layout = pipeline.desc.vertex_buffers[slot];
        uint64_t& limit = layout.step == PGFX_STEP_INSTANCE ? state_.instance_limit : state_.vertex_limit;
        limit = std::min(limit, element_count(buffer->desc.size - offset, pipeline.vertex_bytes[slot], layout.stride));
    }
}

void Encoder::check_draw_state() {
    require_role(drawing_roles);
    check_groups();
    if ((state_.dirty & dirty_vertices) != 0) {
        measure_vertex_buffers();
    }
    state_.dirty &= ~(dirty_vertices | dirty_role);
}

// With the most that restore_state puts before it.
void Encoder::make_room_for_draw(size_t bytes) {
    constexpr size_t group_bytes = sizeof(pgfx_cmd_set_bind_group) + sizeof(GroupBinding::offsets);
    constexpr size_t state_bytes = sizeof(pgfx_cmd_set_render_pipeline) + PGFX_MAX_BIND_GROUPS * group_bytes +
                                   PGFX_MAX_VERTEX_BUFFERS * sizeof(pgfx_cmd_set_vertex_buffer) +
                                   sizeof(pgfx_cmd_set_index_buffer) + sizeof(pgfx_cmd_set_push_constants) +
                                   PGFX_MAX_PUSH_CONSTANT_BYTES;
    make_room(bytes + ((state_.dirty & dirty_bundle) != 0 ? state_bytes : 0));
}

// The draw has room and will be recorded, so what is bound now counts as used.
void Encoder::commit_draw_state() {
    if ((state_.dirty & dirty_bundle) != 0) {
        restore_state();
    }
    mark_used();
    state_.dirty = 0;
}

void Encoder::require_index_buffer() const {
    if (state_.index_buffer.buffer == nullptr) {
        refuse(ErrorId::no_index_buffer, "{} has no index buffer set", name());
    }
}

void Encoder::refuse_vertex_range(pgfx_vertex_step step, uint64_t first, uint64_t count) const {
    const auto& pipeline = static_cast<const RenderPipeline&>(*state_.pipeline);
    const char* noun = step == PGFX_STEP_INSTANCE ? "instances" : "vertices";
    for (uint32_t slot = 0; slot < PGFX_MAX_VERTEX_BUFFERS; ++slot) {
        const pgfx_vertex_buffer_layout& layout = pipeline.desc.vertex_buffers[slot];
        if (layout.step != step) {
            continue;
        }
        const auto [buffer, offset] = state_.vertex_buffers[slot];
        const uint64_t held = element_count(buffer->desc.size - offset, pipeline.vertex_bytes[slot], layout.stride);
        if (first + count > held) {
            refuse(ErrorId::draw_out_of_range,
                   "{} {} from {} overrun {} in slot {}, which holds {} ({} bytes from offset {}, at a stride of {})",
                   count, noun, first, buffer->name(), slot, held, buffer->desc.size - offset, offset, layout.stride);
        }
    }
    refuse(ErrorId::draw_out_of_range, "{} {} from {} pass the last number that 32 bits hold", count, noun, first);
}

void Encoder::check_instances(uint32_t first, uint32_t count) const {
    if (!fits(first, count, state_.instance_limit)) {
        refuse_vertex_range(PGFX_STEP_INSTANCE, first, count);
    }
}

void Encoder::draw(const pgfx_draw_arguments& arguments) {
    check_draw_state();
    if (arguments.vertex_count == 0 || arguments.instance_count == 0) {
        return;
    }
    if (!fits(arguments.first_vertex, arguments.vertex_count, state_.vertex_limit)) {
        refuse_vertex_range(PGFX_STEP_VERTEX, arguments.first_vertex, arguments.vertex_count);
    }
    check_instances(arguments.first_instance, arguments.instance_count);
    make_room_for_draw(sizeof(pgfx_cmd_draw));
    commit_draw_state();
    put(pgfx_cmd_draw{.arguments = arguments});
    count_draw(arguments.vertex_count, arguments.instance_count);
}

void Encoder::draw_indexed(const pgfx_draw_indexed_arguments& arguments) {
    check_draw_state();
    require_index_buffer();
    if (arguments.index_count == 0 || arguments.instance_count == 0) {
        return;
    }
    if (!fits(arguments.first_index, arguments.index_count, state_.index_limit)) {
        refuse(ErrorId::draw_out_of_range, "{} indices from {} overrun {}, which holds {} from offset {}",
               arguments.index_count, arguments.first_index, state_.index_buffer.buffer->name(), state_.index_limit,
               state_.index_buffer.offset);
    }
    // The indices are unknown, but none of them can be inside a buffer that holds no vertex.
    if (state_.vertex_limit == 0) {
        refuse_vertex_range(PGFX_STEP_VERTEX, 0, 1);
    }
    check_instances(arguments.first_instance, arguments.instance_count);
    make_room_for_draw(sizeof(pgfx_cmd_draw_indexed));
    commit_draw_state();
    put(pgfx_cmd_draw_indexed{.arguments = arguments});
    count_draw(arguments.index_count, arguments.instance_count);
}

void Encoder::draw_indirect(bool indexed, pgfx_buffer handle, uint64_t offset, uint32_t count, uint32_t stride) {
    check_draw_state();
    if (indexed) {
        require_index_buffer();
    }
    const uint32_t place = hold(handle.id, Kind::buffer);
    const auto& buffer = held<Buffer>(place);
    const uint32_t bytes = indexed ? sizeof(pgfx_draw_indexed_arguments) : sizeof(pgfx_draw_arguments);
    buffer.require_usage(PGFX_BUFFER_INDIRECT, "an indirect buffer");
    resolve_default(stride, bytes);
    require_multiple(offset, 4, "the offset");
    require_multiple(stride, 4, "the stride");
    require_range(stride, bytes, UINT32_MAX, "the stride");
    require_range(count, 0, most_indirect_draws, "the count");
    if (count == 0) {
        return;
    }
    buffer.require_inside(offset, uint64_t{count - 1} * stride + bytes);
    make_room_for_draw(indexed ? sizeof(pgfx_cmd_draw_indexed_indirect) : sizeof(pgfx_cmd_draw_indirect));
    add_buffer_use(place, PGFX_ACCESS_INDIRECT);
    commit_draw_state();
    if (indexed) {
        put(pgfx_cmd_draw_indexed_indirect{.buffer = handle, .offset = offset, .count = count, .stride = stride});
    } else {
        put(pgfx_cmd_draw_indirect{.buffer = handle, .offset = offset, .count = count, .stride = stride});
    }
    recording_.work.draws += count;
}

} // namespace pgfx::frontend

using namespace pgfx::frontend;

pgfx_result pgfx_set_render_pipeline(pgfx_encoder handle, pgfx_render_pipeline pipeline) {
    return encoder_call("set_render_pipeline", handle,
                        [&](Encoder& encoder) { encoder.set_render_pipeline(pipeline); });
}

pgfx_result pgfx_set_vertex_buffer(pgfx_encoder handle, uint32_t slot, pgfx_buffer buffer, uint64_t offset) {
    return encoder_call("set_vertex_buffer", handle,
                        [&](Encoder& encoder) { encoder.set_vertex_buffer(slot, buffer, offset); });
}

pgfx_result pgfx_set_index_buffer(pgfx_encoder handle, pgfx_buffer buffer, pgfx_index_format format, uint64_t offset) {
    return encoder_call("set_index_buffer", handle,
                        [&](Encoder& encoder) { encoder.set_index_buffer(buffer, format, offset); });
}

pgfx_result pgfx_draw_indirect(pgfx_encoder handle, pgfx_buffer buffer, uint64_t offset, uint32_t count,
                               uint32_t stride) {
    return encoder_call("draw_indirect", handle,
                        [&](Encoder& encoder) { encoder.draw_indirect(false, buffer, offset, count, stride); });
}

pgfx_result pgfx_draw_indexed_indirect(pgfx_encoder handle, pgfx_buffer buffer, uint64_t offset, uint32_t count,
                                       uint32_t stride) {
    return encoder_call("draw_indexed_indirect", handle,
                        [&](Encoder& encoder) { encoder.draw_indirect(true, buffer, offset, count, stride); });
}
