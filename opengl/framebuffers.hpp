// A framebuffer object for each recent set of attachments, since changing one makes the driver check it again.
#pragma once

#include "texture.hpp"

#include <polygfx/passes.h>

namespace pgfx::opengl {

struct Attachment {
    Texture* texture = nullptr; // Null if it is absent.
    pgfx_format format = PGFX_FORMAT_NONE;
    uint32_t level = 0;
    uint32_t layer = 0;

    bool operator==(const Attachment&) const = default;
};

struct Attachments {
    Attachments() = default;
    // As the first colour attachment, or as that of depth.
    explicit Attachments(const Attachment& only);

    bool operator==(const Attachments&) const = default;

    std::array<Attachment, PGFX_MAX_COLOR_TARGETS> colors;
    Attachment depth;
};

class Framebuffers {
public:
    explicit Framebuffers(Device& device);

    // Each throws if the driver refuses the attachments. The second keeps the first's binding, but not the reverse.
    void draw_to(const Attachments& attachments);
    void read_from(const Attachment& attachment);

    // Clears one aspect of an attachment that is drawn to, as far as the scissor and masks allow. Depth and stencil
    // take the first number of the value.
    void clear(pgfx_format format, pgfx_aspect aspect, uint32_t index, const pgfx_clear_color& value) const;

    // Call it before a texture is destroyed.
    void forget(const Texture& texture);

    [[nodiscard]] uint64_t made() const { return made_.value(); }

private:
    struct Entry {
        Attachments attachments;
        GLenum target;
        FramebufferName name;
        uint64_t last_use;
    };

    void bind(GLenum target, const Attachments& attachments);
    void attach(GLenum target, GLenum point, const Attachment& attachment) const;
    void fill(GLenum target, const Attachments& attachments) const;

    Device& device_;
    std::vector<Entry> entries_;
    uint64_t uses_ = 0;
    GLuint drawn_to_ = 0;
    Tally made_;
};

} // namespace pgfx::opengl
