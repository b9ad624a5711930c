#include "encoder/attachments.hpp"

#include "core/arguments.hpp"
#include "core/formats.hpp"
#include "device/device.hpp"
#include "encoder/use_set.hpp"
#include "objects/render_state.hpp"

namespace pgfx::frontend {
namespace {

void resolve_format(const Backend& backend, const Texture& texture, pgfx_format& format) {
    texture.resolve_view_format(format);
    if (format != texture.desc.format) {
        Checker(backend).require(PGFX_FEATURE_TEXTURE_VIEWS, "an attachment that is its texture's sRGB twin");
    }
}

} // namespace

Attachments::Attachments(Device& device, const pgfx_render_pass_desc& desc) : device_(device) {
    for (uint32_t index = 0; index < PGFX_MAX_COLOR_TARGETS; ++index) {
        const pgfx_color_attachment& color = desc.colors[index];
        require_reserved(color.reserved, "pgfx_color_attachment");
        require_reserved(color.reserved_end, "pgfx_color_attachment");
        if (color.texture.id == 0) {
            require_unset(color.resolve, "resolve", "an attachment with no texture");
            continue;
        }
        explained([&] { return fmt::format("colour attachment {}", index); },
                  [&] { add_color(command.colors[index] = color); });
        command.color_count = index + 1;
        targets.colors[index] = command.colors[index].format;
    }
    require_reserved(desc.depth.reserved, "pgfx_depth_attachment");
    if (desc.depth.texture.id != 0) {
        explained([] { return std::string("the depth attachment"); }, [&] { add_depth(command.depth = desc.depth); });
    }
    if (use_count_ == 0) {
        refuse(ErrorId::no_attachments, "the pass has no attachment");
    }
    targets.samples = command.samples;
    require_no_hazard(uses(), "one render pass");
}

Texture& Attachments::find(pgfx_texture handle, uint32_t level, uint32_t layer) {
    Texture& texture = *(textures_[use_count_] = device_.find<Texture>(handle));
    texture.require_usage(PGFX_TEXTURE_ATTACHMENT, "an attachment");
    texture.require_levels(level, 1);
    texture.require_layers(layer, 1);
    return texture;
}

void Attachments::match_size(const Texture& texture, uint32_t level) {
    if (use_count_ == 0) {
        command.width = texture.width(level);
        command.height = texture.height(level);
        command.samples = texture.desc.samples;
    }
    if (texture.width(level) != command.width || texture.height(level) != command.height ||
        texture.desc.samples != command.samples) {
        refuse(ErrorId::attachment_mismatch,
               "level {} of {} is {} x {} with {} samples, and the first attachment is {} x {} with {}", level,
               texture.name(), texture.width(level), texture.height(level), texture.desc.samples, command.width,
               command.height, command.samples);
    }
}

void Attachments::add_aspect(Texture& texture, const Subresources& range, pgfx_load_op& load, pgfx_store_op& store,
                             bool read_only) {
    resolve_enum(load, read_only ? PGFX_LOAD_KEEP : PGFX_LOAD_CLEAR, PGFX_LOAD_KEEP, "load");
    resolve_enum(store, PGFX_STORE_KEEP, PGFX_STORE_DISCARD, "store");
    if (read_only && (load != PGFX_LOAD_KEEP || store != PGFX_STORE_KEEP)) {
        refuse(ErrorId::read_only_aspect, "the {} of {} is read-only, so it can't be cleared or discarded",
               aspect_name(range.aspect), texture.name());
    }
    Use& use = uses_[use_count_++];
    use = texture_use(texture, read_only ? PGFX_ACCESS_ATTACHMENT_READ : PGFX_ACCESS_ATTACHMENT_WRITE, range,
                      load == PGFX_LOAD_CLEAR);
    use.effect.discards = store == PGFX_STORE_DISCARD;
}

void Attachments::add_color(pgfx_color_attachment& color) {
    Texture& texture = find(color.texture, color.level, color.layer);
    resolve_format(*device_.backend, texture, color.format);
    require_target_format(Checker(*device_.backend), color.format, PGFX_ASPECT_COLOR, texture.desc.samples);
    match_size(texture, color.level);
    add_aspect(texture, {PGFX_ASPECT_COLOR, color.level, 1, color.layer, 1}, color.load, color.store, false);
    if (color.resolve.id != 0) {
        add_resolve(color);
    } else {
        color.resolve_level = color.resolve_layer = 0;
    }
}

void Attachments::add_resolve(const pgfx_color_attachment& color) {
    const uint32_t level = color.resolve_level;
    Texture& target = find(color.resolve, level, color.resolve_layer);
    if (command.samples == 1 || target.desc.samples != 1) {
        refuse(ErrorId::bad_resolve, "a resolve goes from 4 samples to 1, and this one from {} to the {} of {}",
               command.samples, target.desc.samples, target.name());
    }
    if (scalar_type_of(color.format) != PGFX_SCALAR_FLOAT) {
        refuse(ErrorId::bad_resolve, "the integer format {} can't be resolved", format_name(color.format));
    }
    if (target.width(level) != command.width || target.height(level) != command.height) {
        refuse(ErrorId::bad_resolve, "level {} of {} is {} x {}, and the attachment is {} x {}", level, target.name(),
               target.width(level), target.height(level), command.width, command.height);
    }
    pgfx_format format = color.format;
    resolve_format(*device_.backend, target, format);
    uses_[use_count_++] =
        texture_use(target, PGFX_ACCESS_RESOLVE, {PGFX_ASPECT_COLOR, level, 1, color.resolve_layer, 1}, true);
}

void Attachments::add_depth(pgfx_depth_attachment& depth) {
    Texture& texture = find(depth.texture, depth.level, depth.layer);
    targets.depth = texture.desc.format;
    require_aspect(targets.depth, PGFX_ASPECT_DEPTH);
    match_size(texture, depth.level);
    resolve_bool(depth.read_only);
    resolve_bool(depth.stencil_read_only);
    depth.clear = std::exchange(depth.has_clear, 1) != 0 ? depth.clear : 1;
    require_float_range(depth.clear, 0, 1, "the clear value");
    add_aspect(texture, {PGFX_ASPECT_DEPTH, depth.level, 1, depth.layer, 1}, depth.load, depth.store,
               depth.read_only != 0);
    if (!has_stencil(targets.depth)) {
        depth.stencil_load = PGFX_LOAD_DEFAULT;
        depth.stencil_store = PGFX_STORE_DEFAULT;
        depth.stencil_clear = depth.stencil_read_only = 0;
        return;
    }
    require_range(depth.stencil_clear, 0, 255, "`stencil_clear`");
    add_aspect(texture, {PGFX_ASPECT_STENCIL, depth.level, 1, depth.layer, 1}, depth.stencil_load, depth.stencil_store,
               depth.stencil_read_only != 0);
}

} // namespace pgfx::frontend
