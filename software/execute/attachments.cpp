#include "execute/attachments.hpp"

#include "pipeline/resolve_routine.hpp"
#include "texture/texel_codec.hpp"

#include <polygfx/sdk/regions.hpp>

#include <bit>

namespace pgfx::software {

std::span<const Attachment> AttachmentList::describe(const Objects& objects, const pgfx_cmd_begin_render_pass& pass) {
    count_ = 0;
    uint32_t next_plane = first_color_plane;
    for (const pgfx_color_attachment& color : std::span(pass.colors, pass.color_count)) {
        if (color.texture.id == 0) {
            continue;
        }
        Attachment& attachment =
            add(objects.textures[color.texture].texture, color.level, color.layer, PGFX_ASPECT_COLOR);
        attachment.first_plane = next_plane;
        attachment.words = word_count(color.format);
        attachment.clear = encode_clear_color(color.format, color.clear);
        attachment.clears = color.load == PGFX_LOAD_CLEAR;
        attachment.stores = color.store == PGFX_STORE_KEEP;
        if (color.resolve.id != 0) {
            attachment.resolve = objects.textures[color.resolve].texture.plane(color.resolve_level, color.resolve_layer,
                                                                               PGFX_ASPECT_COLOR, 0);
            attachment.resolve_routine = resolve_routine(color.format);
        }
        next_plane += attachment.words * pass.samples;
    }
    if (pass.depth.texture.id != 0) {
        add_depth_and_stencil(objects.textures[pass.depth.texture].texture, pass.depth);
    }
    return std::span(attachments_).first(count_);
}

Attachment& AttachmentList::add(const Texture& texture, uint32_t level, uint32_t layer, pgfx_aspect aspect) {
    Attachment& attachment = attachments_[count_++] = {};
    for (uint32_t sample = 0; sample < texture.desc().samples; ++sample) {
        attachment.samples[sample] = texture.plane(level, layer, aspect, sample);
    }
    return attachment;
}

void AttachmentList::add_depth_and_stencil(const Texture& texture, const pgfx_depth_attachment& depth) {
    const pgfx_format format = texture.desc().format;
    const float clear = depth.clear > 0 ? depth.clear : 0; // A negative zero would not sort as its bits do.
    Attachment& depths = add(texture, depth.level, depth.layer, PGFX_ASPECT_DEPTH);
    depths.first_plane = first_depth_plane;
    depths.clear[0] = format == PGFX_FORMAT_D16_UNORM ? to_unorm_depth(clear) : std::bit_cast<uint32_t>(clear);
    depths.clears = depth.load == PGFX_LOAD_CLEAR;
    depths.stores = depth.store == PGFX_STORE_KEEP;
    depths.read_only = depth.read_only != 0;
    if (sdk::has_stencil(format)) {
        Attachment& stencil = add(texture, depth.level, depth.layer, PGFX_ASPECT_STENCIL);
        stencil.first_plane = first_stencil_plane;
        stencil.clear[0] = depth.stencil_clear & UINT8_MAX;
        stencil.clears = depth.stencil_load == PGFX_LOAD_CLEAR;
        stencil.stores = depth.stencil_store == PGFX_STORE_KEEP;
        stencil.read_only = depth.stencil_read_only != 0;
    }
}

ResolveRoutine AttachmentList::resolve_routine(pgfx_format format) {
    Resolver& resolver = resolvers_[format];
    if (!resolver.code) {
        resolver.code = engine_.compile(jit::Key("resolve").add(format), [&](jit::Builder& builder) {
            emit_resolve_routine(builder, "resolve", format);
        });
        resolver.routine = resolver.code->function<ResolveRoutine>("resolve");
    }
    return resolver.routine;
}

} // namespace pgfx::software
