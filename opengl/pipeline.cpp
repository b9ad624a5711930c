#include "pipeline.hpp"

#include "enums.hpp"
#include "formats.hpp"
#include "transfers.hpp"

namespace pgfx::opengl {
namespace {

constexpr GLenum faces[] = {GL_FRONT, GL_BACK};

std::array<ShaderStage, 4> stages_of(const pgfx_render_pipeline_desc& desc) {
    return {{{PGFX_STAGE_VERTEX, desc.vertex},
             {PGFX_STAGE_TESS_CONTROL, desc.tess_control},
             {PGFX_STAGE_TESS_EVALUATION, desc.tess_evaluation},
             {PGFX_STAGE_FRAGMENT, desc.fragment}}};
}

struct AttributeFormat {
    explicit AttributeFormat(pgfx_format format)
        : type(pixel_type(format, PGFX_ASPECT_COLOR).type), integer(is_integer(format)) {
        const pgfx_format_info& info = *pgfx_describe_format(format);
        size = info.layout == PGFX_LAYOUT_BGRA ? GL_BGRA : static_cast<GLint>(info.channels);
        normalised = info.numeric == PGFX_NUMERIC_UNORM || info.numeric == PGFX_NUMERIC_SNORM ? GL_TRUE : GL_FALSE;
    }

    GLenum type;
    bool integer;
    GLint size;
    GLboolean normalised;
};

void set_attribute_45(Device& device, GLuint location, pgfx_format format, const pgfx_vertex_buffer_layout& layout,
                      const VertexBuffer& source) {
    State& state = device.state;
    if (state.attribute_formats[location].changes(format)) {
        const AttributeFormat attribute(format);
        if (attribute.integer) {
            device.gl.VertexAttribIFormat(location, attribute.size, attribute.type, 0);
        } else {
            device.gl.VertexAttribFormat(location, attribute.size, attribute.type, attribute.normalised, 0);
        }
    }
    state.set(state.attribute_divisors[location], device.gl.VertexBindingDivisor, location,
              layout.step == PGFX_STEP_INSTANCE ? 1 : 0);
    state.set(state.bound.attributes[location], device.gl.BindVertexBuffer, location, source.name,
              static_cast<GLintptr>(source.offset), static_cast<GLsizei>(layout.stride));
}

void set_attribute_33(Device& device, GLuint location, pgfx_format format, const pgfx_vertex_buffer_layout& layout,
                      const VertexBuffer& source) {
    State& state = device.state;
    // Here a stride of zero means packed, so a constant is an instanced attribute that never gets to step.
    const GLuint divisor = layout.stride == 0 ? INT32_MAX : layout.step == PGFX_STEP_INSTANCE ? 1 : 0;
    state.set(state.attribute_divisors[location], device.gl.VertexAttribDivisor, location, divisor);
    if (!state.bound.attributes[location].changes(format, layout.stride, source.name, source.offset)) {
        return;
    }
    const AttributeFormat attribute(format);
    const auto stride = static_cast<GLsizei>(layout.stride);
    device.bind_buffer(state.bound.array_buffer, GL_ARRAY_BUFFER, source.name);
    if (attribute.integer) {
        device.gl.VertexAttribIPointer(location, attribute.size, attribute.type, stride, as_pointer(source.offset));
    } else {
        device.gl.VertexAttribPointer(location, attribute.size, attribute.type, attribute.normalised, stride,
                                      as_pointer(source.offset));
    }
}

} // namespace

RenderPipeline::RenderPipeline(Device& device, Linker& linker, const Objects& objects,
                               const pgfx_render_pipeline_desc& desc)
    : program(device, linker, objects, {stages_of(desc), desc.layouts, desc.samples, desc.label}),
      mode(topologies[desc.primitive.topology]), restarts(desc.primitive.restart != 0), device_(device), desc_(desc) {}

void RenderPipeline::apply() const {
    State& state = device_.state;
    const Functions& gl = device_.gl;
    for (GLuint location = 0; location < PGFX_MAX_VERTEX_ATTRIBUTES; ++location) {
        const bool is_used = desc_.attributes[location].format != PGFX_FORMAT_NONE;
        state.set(state.attribute_arrays[location], is_used ? gl.EnableVertexAttribArray : gl.DisableVertexAttribArray,
                  location);
    }
    apply_rasteriser();
    apply_depth_and_stencil();
    for (uint32_t index = 0; index < PGFX_MAX_COLOR_TARGETS; ++index) {
        if (desc_.colors[index].format != PGFX_FORMAT_NONE) {
            apply_target(index);
        }
    }
}

void RenderPipeline::apply_rasteriser() const {
    State& state = device_.state;
    const Functions& gl = device_.gl;
    const pgfx_primitive_state& primitive = desc_.primitive;
    if (mode == GL_PATCHES) {
        state.set(state.patch_size, gl.PatchParameteri, GL_PATCH_VERTICES,
                  static_cast<GLint>(primitive.patch_control_points));
    }
    // OpenGL sees the picture upside down, which reverses the winding. Its tessellation domain reverses it once more.
    const bool clockwise = (primitive.front_face == PGFX_WINDING_CLOCKWISE) == (mode == GL_PATCHES);
    state.set(state.front_face, gl.FrontFace, clockwise ? GL_CW : GL_CCW);
    device_.enable(state.culling, GL_CULL_FACE, primitive.cull != PGFX_CULL_NONE);
    state.set(state.cull_face, gl.CullFace, primitive.cull == PGFX_CULL_FRONT ? GL_FRONT : GL_BACK);
    device_.enable(state.point_size, GL_PROGRAM_POINT_SIZE, program.writes_point_size);
    device_.enable(state.alpha_to_coverage, GL_SAMPLE_ALPHA_TO_COVERAGE, desc_.alpha_to_coverage != 0);
    for (uint32_t index = 0; index < state.clip_distances.size(); ++index) {
        device_.enable(state.clip_distances[index], GL_CLIP_DISTANCE0 + index, index < program.clip_distances);
    }
}

void RenderPipeline::apply_depth_and_stencil() const {
    State& state = device_.state;
    const Functions& gl = device_.gl;
    const pgfx_depth_state& depth = desc_.depth;
    const bool is_biased = depth.bias != 0 || depth.bias_slope != 0;
    device_.enable(state.depth_clamp, GL_DEPTH_CLAMP, depth.clamp != 0);
    device_.enable(state.depth_test, GL_DEPTH_TEST, depth.format != PGFX_FORMAT_NONE);
    device_.enable(state.biasing, GL_POLYGON_OFFSET_FILL, is_biased);
    device_.enable(state.stencil_test, GL_STENCIL_TEST, desc_.stencil.enabled != 0);
    if (depth.format != PGFX_FORMAT_NONE) {
        state.set(state.depth_compare, gl.DepthFunc, compares[depth.compare]);
        state.set(state.depth_mask, gl.DepthMask, depth.read_only != 0 ? GL_FALSE : GL_TRUE);
    }
    if (is_biased && depth.bias_clamp != 0) {
        state.set(state.bias, gl.PolygonOffsetClamp, depth.bias_slope, depth.bias, depth.bias_clamp);
    } else if (is_biased) {
        state.set(state.bias, gl.PolygonOffset, depth.bias_slope, depth.bias);
    }
    for (size_t side = 0; side < 2 && desc_.stencil.enabled != 0; ++side) {
        const pgfx_stencil_face& face = side == 0 ? desc_.stencil.front : desc_.stencil.back;
        state.set(state.stencil_mask, gl.StencilMask, ~desc_.stencil.unwritten_bits & 0xFF);
        state.set(state.stencil_ops[side], gl.StencilOpSeparate, faces[side], stencil_ops[face.fail],
                  stencil_ops[face.depth_fail], stencil_ops[face.pass]);
    }
}

void RenderPipeline::apply_stencil_reference(uint32_t reference) const {
    for (size_t side = 0; side < 2 && desc_.stencil.enabled != 0; ++side) {
        const pgfx_stencil_face& face = side == 0 ? desc_.stencil.front : desc_.stencil.back;
        device_.state.set(device_.state.stencil_compare[side], device_.gl.StencilFuncSeparate, faces[side],
                          compares[face.compare], static_cast<GLint>(reference), ~desc_.stencil.unread_bits & 0xFF);
    }
}

void RenderPipeline::apply_target(uint32_t index) const {
    State& state = device_.state;
    const Functions& gl = device_.gl;
    const pgfx_color_target& target = desc_.colors[index];
    const auto writes = [&](pgfx_channels channel) -> GLboolean {
        return (target.unwritten_channels & channel) == 0 && desc_.fragment.module.id != 0;
    };
    state.set(state.color_masks[index], gl.ColorMaski, index, writes(PGFX_CHANNEL_RED), writes(PGFX_CHANNEL_GREEN),
              writes(PGFX_CHANNEL_BLUE), writes(PGFX_CHANNEL_ALPHA));
    state.set(state.blending[index], target.blend != 0 ? gl.Enablei : gl.Disablei, GL_BLEND, index);
    if (target.blend == 0) {
        return;
    }
    const GLenum factors[] = {blend_factors[target.color.source], blend_factors[target.color.destination],
                              blend_factors[target.alpha.source], blend_factors[target.alpha.destination]};
    const GLenum ops[] = {blend_ops[target.color.op], blend_ops[target.alpha.op]};
    if (device_.is_45) {
        state.set(state.blend_factors[index], gl.BlendFuncSeparatei, index, factors[0], factors[1], factors[2],
                  factors[3]);
        state.set(state.blend_ops[index], gl.BlendEquationSeparatei, index, ops[0], ops[1]);
    } else {
        state.set(state.blend_factors[0], gl.BlendFuncSeparate, factors[0], factors[1], factors[2], factors[3]);
        state.set(state.blend_ops[0], gl.BlendEquationSeparate, ops[0], ops[1]);
    }
}

void RenderPipeline::apply_vertex_buffers(std::span<const VertexBuffer, PGFX_MAX_VERTEX_BUFFERS> buffers,
                                          uint32_t first_instance) const {
    for (GLuint location = 0; location < PGFX_MAX_VERTEX_ATTRIBUTES; ++location) {
        const pgfx_vertex_attribute& attribute = desc_.attributes[location];
        if (attribute.format == PGFX_FORMAT_NONE) {
            continue;
        }
        const pgfx_vertex_buffer_layout& layout = desc_.vertex_buffers[attribute.buffer];
        VertexBuffer source = buffers[attribute.buffer];
        source.offset += attribute.offset;
        if (device_.is_45) {
            set_attribute_45(device_, location, attribute.format, layout, source);
        } else {
            source.offset += layout.step == PGFX_STEP_INSTANCE ? uint64_t{first_instance} * layout.stride : 0;
            set_attribute_33(device_, location, attribute.format, layout, source);
        }
    }
}

} // namespace pgfx::opengl
