#include "device.hpp"

#include "adapter.hpp"
#include "formats.hpp"
#include "glsl/translate.hpp"

#include <utility>

namespace pgfx::opengl {
namespace {

constexpr size_t longest_label = 255; // Every driver takes as many.

auto all_abilities(const Context& context, pgfx_features features) {
    std::array<pgfx_format_abilities, PGFX_FORMAT_COUNT> abilities{};
    for (uint32_t format = 1; format < PGFX_FORMAT_COUNT; ++format) {
        abilities[format] = abilities_of(context, features, static_cast<pgfx_format>(format));
    }
    return abilities;
}

std::array<uint32_t, glsl::resource_kind_count> count_units(const Functions& gl, bool is_45) {
    const auto count = [&](GLenum name) { return static_cast<uint32_t>(get_integer(gl, name)); };
    return {count(GL_MAX_UNIFORM_BUFFER_BINDINGS), is_45 ? count(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS) : 0,
            count(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS) - 1, is_45 ? count(GL_MAX_IMAGE_UNITS) : 0};
}

} // namespace

Device::Device(Context opened, Messages* messages)
    : context(std::move(opened)), gl(context.functions()), is_45(context.capabilities().level == Level::gl45),
      info(describe_adapter(context)), abilities(all_abilities(context, info.features)),
      unit_counts(count_units(gl, is_45)) {
    if (messages != nullptr) {
        messages->listen(gl);
    }
    // Clip space's y = -1 lands in row 0 of a texture, as in Vulkan, and nothing is ever flipped. What OpenGL calls
    // lower is then the top of the picture.
    if (is_45) {
        gl.ClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    }
    gl.PointParameteri(GL_POINT_SPRITE_COORD_ORIGIN, GL_LOWER_LEFT);
    gl.ProvokingVertex(GL_FIRST_VERTEX_CONVENTION);
    gl.Enable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    gl.Disable(GL_DITHER);
    gl.ClampColor(GL_CLAMP_READ_COLOR, GL_FALSE);
    gl.PixelStorei(GL_PACK_ALIGNMENT, 1);
    gl.PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    GLuint vertex_array = 0; // It goes with the context.
    gl.GenVertexArrays(1, &vertex_array);
    gl.BindVertexArray(vertex_array);
    check("opening the device");
}

void Device::bind_texture(uint32_t unit, GLenum target, GLuint texture) {
    if (state.unit(unit).texture.changes(target, texture)) {
        state.set(state.active_texture, gl.ActiveTexture, GL_TEXTURE0 + unit);
        gl.BindTexture(target, texture);
    }
}

void Device::edit_texture(GLenum target, GLuint texture) {
    const uint32_t unit = unit_counts[static_cast<size_t>(glsl::ResourceKind::texture)];
    state.set(state.active_texture, gl.ActiveTexture, GL_TEXTURE0 + unit);
    state.set(state.bound.edited_texture, gl.BindTexture, target, texture);
}

void Device::unmask() {
    enable(state.scissor_test, GL_SCISSOR_TEST, false);
    enable(state.srgb, GL_FRAMEBUFFER_SRGB, true);
    state.set(state.depth_mask, gl.DepthMask, GL_TRUE);
    state.set(state.stencil_mask, gl.StencilMask, 0xFF);
    for (uint32_t index = 0; index < PGFX_MAX_COLOR_TARGETS; ++index) {
        state.set(state.color_masks[index], gl.ColorMaski, index, GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    }
}

void Device::label(GLenum kind, GLuint name, const char* text) const {
    if (text != nullptr && gl.ObjectLabel != nullptr) {
        gl.ObjectLabel(kind, name, static_cast<GLsizei>(strnlen(text, longest_label)), text);
    }
}

} // namespace pgfx::opengl
