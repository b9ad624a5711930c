#include "framebuffers.hpp"

#include <polygfx/sdk/error.hpp>
#include <polygfx/sdk/regions.hpp>

namespace pgfx::opengl {
namespace {

constexpr size_t most_framebuffers = 128;

} // namespace

Attachments::Attachments(const Attachment& only) {
    (sdk::has_depth(only.format) ? depth : colors[0]) = only;
}

Framebuffers::Framebuffers(Device& device) : device_(device) {
    entries_.reserve(most_framebuffers);
}

void Framebuffers::draw_to(const Attachments& attachments) {
    bind(GL_DRAW_FRAMEBUFFER, attachments);
}

void Framebuffers::read_from(const Attachment& attachment) {
    bind(GL_READ_FRAMEBUFFER, Attachments(attachment));
}

void Framebuffers::clear(pgfx_format format, pgfx_aspect aspect, uint32_t index, const pgfx_clear_color& value) const {
    const Functions& gl = device_.gl;
    const pgfx_numeric numeric = pgfx_describe_format(format)->numeric;
    const auto buffer = static_cast<GLint>(index);
    if (aspect == PGFX_ASPECT_STENCIL || numeric == PGFX_NUMERIC_SINT) {
        gl.ClearBufferiv(aspect == PGFX_ASPECT_STENCIL ? GL_STENCIL : GL_COLOR, buffer, value.i32);
    } else if (numeric == PGFX_NUMERIC_UINT) {
        gl.ClearBufferuiv(GL_COLOR, buffer, value.u32);
    } else {
        gl.ClearBufferfv(aspect == PGFX_ASPECT_DEPTH ? GL_DEPTH : GL_COLOR, buffer, value.f32);
    }
}

void Framebuffers::forget(const Texture& texture) {
    std::erase_if(entries_, [&](const Entry& entry) {
        const Attachments& held = entry.attachments;
        const bool holds = held.depth.texture == &texture ||
                           std::ranges::find(held.colors, &texture, &Attachment::texture) != held.colors.end();
        drawn_to_ = holds && entry.name == drawn_to_ ? 0 : drawn_to_;
        return holds;
    });
}

void Framebuffers::bind(GLenum target, const Attachments& attachments) {
    const bool draws = target == GL_DRAW_FRAMEBUFFER;
    auto entry = std::ranges::find_if(
        entries_, [&](const Entry& known) { return known.target == target && known.attachments == attachments; });
    const bool is_new = entry == entries_.end();
    if (is_new) {
        if (entries_.size() == most_framebuffers) { // A read may come in the midst of a pass, whose own must stay.
            entries_.erase(std::ranges::min_element(entries_, {}, [&](const Entry& known) {
                return known.name == drawn_to_ ? UINT64_MAX : known.last_use;
            }));
        }
        entry = entries_.insert(entries_.end(), {attachments, target, FramebufferName(device_), 0});
        made_.add();
    }
    entry->last_use = ++uses_;
    drawn_to_ = draws ? entry->name : drawn_to_;
    State::Bindings& bound = device_.state.bound;
    device_.state.set(draws ? bound.draw_framebuffer : bound.read_framebuffer, device_.gl.BindFramebuffer, target,
                      entry->name);
    try {
        if (is_new) {
            fill(target, attachments);
        }
    } catch (...) {
        entries_.pop_back(); // A later read must fail too.
        throw;
    }
}

void Framebuffers::attach(GLenum target, GLenum point, const Attachment& attachment) const {
    Texture& texture = *attachment.texture;
    const GLuint name = texture.name_as(attachment.format);
    const auto level = static_cast<GLint>(attachment.level);
    switch (texture.desc.dimension) {
    case PGFX_DIMENSION_1D:
        return device_.gl.FramebufferTexture(target, point, name, level);
    case PGFX_DIMENSION_2D:
    case PGFX_DIMENSION_CUBE:
        return device_.gl.FramebufferTexture2D(target, point, texture.image_target(attachment.layer), name, level);
    default:
        return device_.gl.FramebufferTextureLayer(target, point, name, level, static_cast<GLint>(attachment.layer));
    }
}

// Sets up the newest entry. OpenGL 3.3 wants both its draw and its read buffers attached, whichever it is bound for.
void Framebuffers::fill(GLenum target, const Attachments& attachments) const {
    const Functions& gl = device_.gl;
    std::array<GLenum, PGFX_MAX_COLOR_TARGETS> points{};
    for (uint32_t index = 0; index < points.size(); ++index) {
        if (attachments.colors[index].texture != nullptr) {
            points[index] = GL_COLOR_ATTACHMENT0 + index;
            attach(target, points[index], attachments.colors[index]);
        }
    }
    if (attachments.depth.texture != nullptr) {
        attach(target, sdk::has_stencil(attachments.depth.format) ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT,
               attachments.depth);
    }
    State& state = device_.state;
    const GLuint name = entries_.back().name;
    state.set(state.bound.draw_framebuffer, gl.BindFramebuffer, GL_DRAW_FRAMEBUFFER, name);
    gl.DrawBuffers(points.size(), points.data());
    state.set(state.bound.draw_framebuffer, gl.BindFramebuffer, GL_DRAW_FRAMEBUFFER, drawn_to_);
    state.set(state.bound.read_framebuffer, gl.BindFramebuffer, GL_READ_FRAMEBUFFER, name);
    gl.ReadBuffer(points[0]);
    if (const GLenum status = gl.CheckFramebufferStatus(target); status != GL_FRAMEBUFFER_COMPLETE) {
        throw sdk::Error(PGFX_ERROR_UNSUPPORTED, "fbo_incomplete",
                         "the OpenGL driver refuses a set of attachments, with the status " + std::to_string(status));
    }
}

} // namespace pgfx::opengl
