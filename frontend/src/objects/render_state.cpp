#include "objects/render_state.hpp"

#include "core/arguments.hpp"
#include "core/formats.hpp"
#include "device/checker.hpp"

namespace pgfx::frontend {
namespace {

uint32_t channel_bytes(pgfx_format format) {
    const pgfx_format_info& info = describe(format);
    return info.layout == PGFX_LAYOUT_PACKED ? 4 : info.block_bytes / info.channels;
}

uint32_t attribute_end(const pgfx_vertex_attribute& attribute) {
    return attribute.offset + describe(attribute.format).block_bytes;
}

template <class Visit>
void for_each_attribute(pgfx_render_pipeline_desc& desc, const Visit& visit) {
    for (uint32_t location = 0; location < PGFX_MAX_VERTEX_ATTRIBUTES; ++location) {
        pgfx_vertex_attribute& attribute = desc.attributes[location];
        require_reserved(attribute.reserved, "pgfx_vertex_attribute");
        if (attribute.format == PGFX_FORMAT_NONE) {
            attribute = {};
        } else {
            explained([&] { return fmt::format("the attribute at location {}", location); }, [&] { visit(attribute); });
        }
    }
}

void resolve_vertex_buffer(pgfx_vertex_buffer_layout& buffer, uint32_t bytes) {
    require_reserved(buffer.reserved, "pgfx_vertex_buffer_layout");
    resolve_enum(buffer.step, PGFX_STEP_VERTEX, PGFX_STEP_CONSTANT, "step");
    if (bytes == 0) {
        buffer = {};
    } else if (buffer.step == PGFX_STEP_CONSTANT) {
        buffer = {.stride = 0, .step = PGFX_STEP_VERTEX};
    } else {
        resolve_default(buffer.stride, bytes);
        require_range(buffer.stride, 1, PGFX_MAX_VERTEX_STRIDE, "a vertex buffer's stride");
    }
}

void resolve_vertex_input(const Checker& checker, RenderPipeline& pipeline) {
    pgfx_render_pipeline_desc& desc = pipeline.desc;
    for_each_attribute(desc, [&](const pgfx_vertex_attribute& attribute) {
        checker.require_ability(attribute.format, PGFX_CAN_VERTEX);
        require_range(attribute.buffer, 0, PGFX_MAX_VERTEX_BUFFERS - 1, "its buffer's slot");
        require_range(attribute.offset, 0, PGFX_MAX_VERTEX_STRIDE - describe(attribute.format).block_bytes,
                      "its offset");
        require_multiple(attribute.offset, channel_bytes(attribute.format), "its offset");
        uint32_t& bytes = pipeline.vertex_bytes[attribute.buffer];
        bytes = std::max(bytes, attribute_end(attribute));
        pipeline.vertex_buffer_mask |= 1U << attribute.buffer;
    });
    for (uint32_t slot = 0; slot < PGFX_MAX_VERTEX_BUFFERS; ++slot) {
        resolve_vertex_buffer(desc.vertex_buffers[slot], pipeline.vertex_bytes[slot]);
    }
    for_each_attribute(desc, [&](const pgfx_vertex_attribute& attribute) {
        const uint32_t stride = desc.vertex_buffers[attribute.buffer].stride;
        if (stride != 0 && attribute_end(attribute) > stride) {
            refuse(ErrorId::attribute_past_stride, "{} at offset {} ends at {}, past the stride of {} of buffer {}",
                   format_name(attribute.format), attribute.offset, attribute_end(attribute), stride, attribute.buffer);
        }
        require_multiple(stride, channel_bytes(attribute.format), "its buffer's stride");
    });
}

void resolve_primitive(const Checker& checker, pgfx_primitive_state& state, bool tessellated) {
    require_reserved(state.reserved, "pgfx_primitive_state");
    resolve_enum(state.topology, tessellated ? PGFX_TOPOLOGY_PATCHES : PGFX_TOPOLOGY_TRIANGLES, PGFX_TOPOLOGY_PATCHES,
                 "topology");
    resolve_enum(state.cull, PGFX_CULL_NONE, PGFX_CULL_BACK, "cull");
    resolve_enum(state.front_face, PGFX_WINDING_COUNTER_CLOCKWISE, PGFX_WINDING_CLOCKWISE, "front_face");
    resolve_bool(state.restart);
    if (tessellated != (state.topology == PGFX_TOPOLOGY_PATCHES)) {
        refuse(ErrorId::bad_topology, "patches and the tessellation stages need each other");
    }
    if (tessellated != (state.patch_control_points != 0)) {
        refuse(ErrorId::bad_topology, "`patch_control_points` is {}; patches need it, and nothing else has it",
               state.patch_control_points);
    }
    checker.require_limit(state.patch_control_points, Limit::patch_control_points, "`patch_control_points`");
    if (state.restart != 0 && state.topology != PGFX_TOPOLOGY_LINE_STRIP &&
        state.topology != PGFX_TOPOLOGY_TRIANGLE_STRIP) {
        refuse(ErrorId::bad_topology, "`restart` is for strips only");
    }
}

void resolve_equation(pgfx_blend_equation& equation) {
    require_reserved(equation.reserved, "pgfx_blend_equation");
    resolve_enum(equation.source, PGFX_FACTOR_ONE, PGFX_FACTOR_SOURCE_ALPHA_SATURATE, "source");
    resolve_enum(equation.destination, PGFX_FACTOR_ZERO, PGFX_FACTOR_SOURCE_ALPHA_SATURATE, "destination");
    resolve_enum(equation.op, PGFX_BLEND_ADD, PGFX_BLEND_MAX, "op");
}

void resolve_color_target(const Checker& checker, pgfx_color_target& target, uint32_t samples) {
    require_reserved(target.reserved, "pgfx_color_target");
    require_known_flags(target.unwritten_channels, PGFX_CHANNEL_ALL, "unwritten_channels");
    resolve_equation(target.color);
    resolve_equation(target.alpha);
    resolve_bool(target.blend);
    if (target.format == PGFX_FORMAT_NONE) {
        target = {};
        return;
    }
    require_target_format(checker, target.format, PGFX_ASPECT_COLOR, samples);
    if (target.blend != 0) {
        checker.require_ability(target.format, PGFX_CAN_BLEND);
    } else {
        target.color = target.alpha = {PGFX_FACTOR_ONE, PGFX_FACTOR_ZERO, PGFX_BLEND_ADD};
    }
}

void resolve_depth(const Checker& checker, pgfx_depth_state& state, uint32_t samples) {
    require_reserved(state.reserved, "pgfx_depth_state");
    resolve_enum(state.compare, PGFX_COMPARE_LESS, PGFX_COMPARE_ALWAYS, "compare");
    resolve_bool(state.read_only);
    resolve_bool(state.clamp);
    if (state.clamp != 0) {
        checker.require(PGFX_FEATURE_DEPTH_CLAMP, "`depth.clamp`");
    }
    if (state.format == PGFX_FORMAT_NONE) {
        state = {.clamp = state.clamp};
        return;
    }
    require_target_format(checker, state.format, PGFX_ASPECT_DEPTH, samples);
    require_finite(state.bias, "`depth.bias`");
    require_finite(state.bias_slope, "`depth.bias_slope`");
    require_finite(state.bias_clamp, "`depth.bias_clamp`");
    if (state.bias_clamp != 0) {
        checker.require(PGFX_FEATURE_DEPTH_BIAS_CLAMP, "`depth.bias_clamp`");
    }
}

// Returns whether the face can change the stencil.
bool resolve_stencil_face(pgfx_stencil_face& face) {
    require_reserved(face.reserved, "pgfx_stencil_face");
    resolve_enum(face.compare, PGFX_COMPARE_ALWAYS, PGFX_COMPARE_ALWAYS, "compare");
    resolve_enum(face.fail, PGFX_STENCIL_KEEP, PGFX_STENCIL_DECREMENT_WRAP, "fail");
    resolve_enum(face.depth_fail, PGFX_STENCIL_KEEP, PGFX_STENCIL_DECREMENT_WRAP, "depth_fail");
    resolve_enum(face.pass, PGFX_STENCIL_KEEP, PGFX_STENCIL_DECREMENT_WRAP, "pass");
    return face.fail != PGFX_STENCIL_KEEP || face.depth_fail != PGFX_STENCIL_KEEP || face.pass != PGFX_STENCIL_KEEP;
}

// Likewise.
bool resolve_stencil(pgfx_stencil_state& state, pgfx_format format) {
    require_reserved(state.reserved, "pgfx_stencil_state");
    resolve_bool(state.enabled);
    const bool front_writes = resolve_stencil_face(state.front);
    const bool back_writes = resolve_stencil_face(state.back);
    state.unread_bits &= 0xFFU;
    state.unwritten_bits &= 0xFFU;
    if (state.enabled != 0) {
        require_aspect(format, PGFX_ASPECT_STENCIL);
    }
    return state.enabled != 0 && state.unwritten_bits != 0xFF && (front_writes || back_writes);
}

} // namespace

void require_target_format(const Checker& checker, pgfx_format format, pgfx_aspect aspect, uint32_t samples) {
    require_aspect(format, aspect);
    checker.require_ability(format, PGFX_CAN_ATTACH | (samples > 1 ? PGFX_CAN_MULTISAMPLE : 0));
}

void resolve_render_state(const Checker& checker, RenderPipeline& pipeline) {
    pgfx_render_pipeline_desc& desc = pipeline.desc;
    resolve_samples(desc.samples);
    resolve_bool(desc.alpha_to_coverage);
    if (desc.samples == 1) {
        require_unset(desc.alpha_to_coverage, "alpha_to_coverage", "a pipeline of one sample");
    }
    resolve_vertex_input(checker, pipeline);
    resolve_primitive(checker, desc.primitive, desc.tess_control.module.id != 0);
    for (uint32_t index = 0; index < PGFX_MAX_COLOR_TARGETS; ++index) {
        explained([&] { return fmt::format("colour target {}", index); },
                  [&] { resolve_color_target(checker, desc.colors[index], desc.samples); });
        pipeline.targets.colors[index] = desc.colors[index].format;
    }
    resolve_depth(checker, desc.depth, desc.samples);
    pipeline.targets.depth = desc.depth.format;
    pipeline.targets.samples = desc.samples;
    pipeline.writes_depth = desc.depth.format != PGFX_FORMAT_NONE && desc.depth.read_only == 0;
    pipeline.writes_stencil = resolve_stencil(desc.stencil, desc.depth.format);
}

} // namespace pgfx::frontend
