// The context that runs a device's commands, with what it offers and what it has been told.
#pragma once

#include "context.hpp"
#include "messages.hpp"
#include "state.hpp"

#include <polygfx/features.h>
#include <polygfx/formats.h>

namespace pgfx::opengl {

// It is made, used and destroyed on the thread where its context is current, as is every object that refers to it.
// Other threads may read its constant members.
struct Device {
    Device(Context opened, Messages* messages);

    [[nodiscard]] bool can(pgfx_format format, pgfx_format_abilities ability) const {
        return (abilities[format] & ability) != 0;
    }

    void enable(Memo& memo, GLenum capability, bool on) { state.set(memo, on ? gl.Enable : gl.Disable, capability); }
    void bind_buffer(Memo& memo, GLenum target, GLuint buffer) { state.set(memo, gl.BindBuffer, target, buffer); }
    void bind_texture(uint32_t unit, GLenum target, GLuint texture);
    // Binds a texture where no shader sees it, so that it can be changed or read.
    void edit_texture(GLenum target, GLuint texture);
    // Lets a clear or blit reach every pixel and channel.
    void unmask();

    void label(GLenum kind, GLuint name, const char* text) const;
    void check(const char* what) const { context.check(what); }

    const Context context;
    const Functions& gl;
    const bool is_45;
    const bool is_llvmpipe = context.capabilities().renderer.starts_with("llvmpipe");
    const pgfx_adapter_info info;
    const std::array<pgfx_format_abilities, PGFX_FORMAT_COUNT> abilities;
    const std::array<uint32_t, 4> unit_counts; // By glsl::ResourceKind. The texture unit after those is for editing.
    State state;
    uint64_t period = 1; // On llvmpipe, it rises whenever all earlier draws are known to be over.
};

} // namespace pgfx::opengl
