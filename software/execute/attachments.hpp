#pragma once

#include "objects.hpp"
#include "raster/tile.hpp"

#include <polygfx/commands.h>

namespace pgfx::software {

/// Lays a pass's attachments out in a tile.
class AttachmentList {
public:
    explicit AttachmentList(jit::Engine& engine) : engine_(engine) {}

    /// What it gives is good until the next call.
    std::span<const Attachment> describe(const Objects& objects, const pgfx_cmd_begin_render_pass& pass);

private:
    Attachment& add(const Texture& texture, uint32_t level, uint32_t layer, pgfx_aspect aspect);
    void add_depth_and_stencil(const Texture& texture, const pgfx_depth_attachment& depth);
    ResolveRoutine resolve_routine(pgfx_format format);

    struct Resolver {
        std::shared_ptr<const jit::Code> code;
        ResolveRoutine routine = nullptr;
    };

    jit::Engine& engine_;
    std::array<Attachment, PGFX_MAX_COLOR_TARGETS + 2> attachments_;
    size_t count_ = 0;
    std::array<Resolver, PGFX_FORMAT_COUNT> resolvers_;
};

} // namespace pgfx::software
