#include "virgl/bindings.hpp"

#include "virgl/formats.hpp"
#include "virgl/objects.hpp"

#include <polygfx/sdk/descriptors.hpp>

namespace pgfx::virgl {
namespace {

constexpr uint32_t identity_swizzle = 0U | 1U << 3U | 2U << 6U | 3U << 9U;
constexpr uint32_t stencil_view_format = 138;

// Unless the target or the format changes, the host ignores a view's layers, and keeps its levels and aspect in the
// texture, where views collide. If they do change, it applies the first level twice.
bool host_can_sample(const pgfx_texture_desc& texture, const pgfx_texture_view& view) {
    if (view.dimension != texture.dimension || view.format != texture.format) {
        // It would also set the sRGB decoding of the view, which a multisampled one refuses.
        const bool decodes_samples =
            texture.samples > 1 && pgfx_describe_format(view.format)->numeric == PGFX_NUMERIC_SRGB;
        return view.first_level == 0 && !decodes_samples;
    }
    return view.level_count == texture.levels && view.layer_count == texture.layers &&
           view.aspect != PGFX_ASPECT_STENCIL;
}

bool is_layered(pgfx_dimension dimension) {
    return dimension != PGFX_DIMENSION_1D && dimension != PGFX_DIMENSION_2D;
}

// Gives the entry a copy, and makes `view` a view of that.
void use_copy(Queue& queue, BoundEntry& bound, Texture& texture, pgfx_texture_view& view) {
    bound.copy = std::make_unique<TextureViewCopy>(queue, texture, view);
    bound.resource = bound.copy->resource();
    view.first_level = 0;
    view.first_layer = 0;
}

void bind_sampled_texture(Queue& queue, BoundEntry& bound, Texture& texture, pgfx_texture_view view) {
    bound.resource = texture.id;
    bound.levels = view.level_count;
    if (!host_can_sample(texture.desc, view)) {
        use_copy(queue, bound, texture, view);
    }
    const uint32_t format = view.aspect == PGFX_ASPECT_STENCIL ? stencil_view_format : host_format(view.format);
    bound.view =
        HostObject(queue, ObjectKind::sampler_view,
                   to_words(bound.resource, format | to_word(host_target(view.dimension)) << 24U,
                            view.first_layer | (view.first_layer + view.layer_count - 1) << 16U,
                            view.first_level | (view.first_level + view.level_count - 1) << 8U, identity_swizzle));
}

// The host binds one layer of a storage texture, or all.
void bind_storage_texture(Queue& queue, BoundEntry& bound, Texture& texture, pgfx_texture_view view) {
    bound.resource = texture.id;
    bound.format = host_format(view.format);
    const bool layered = is_layered(view.dimension);
    const bool same_shape = view.dimension == texture.desc.dimension && view.layer_count == texture.desc.layers;
    if (!same_shape && (layered || texture.desc.layers == 1)) {
        use_copy(queue, bound, texture, view);
    }
    // Slices count as layers, and those of the first level, whichever level is bound.
    const uint32_t layers = std::max(view.layer_count, texture.desc.depth);
    bound.offset = view.first_layer | (view.first_layer + layers - 1) << 16U;
    bound.size = view.first_level;
}

void bind_buffer(Queue& queue, BoundEntry& bound, Buffer& buffer, const pgfx_bind_entry& entry,
                 pgfx_binding_kind kind) {
    bound.resource = buffer.resource.id();
    bound.offset = to_word(entry.offset);
    bound.size = to_word(entry.size);
    bound.format = host_format(entry.format);
    if (entry.format != PGFX_FORMAT_NONE) {
        // The host has one view for each buffer, which the first to ask gets.
        const auto view = to_words(bound.offset, bound.size, bound.format);
        buffer.texel_view = buffer.texel_view.value_or(view);
        if (buffer.texel_view != view) {
            bound.copy = std::make_unique<BufferViewCopy>(queue, buffer, entry.offset, entry.size);
            bound.resource = bound.copy->resource();
            bound.offset = 0;
        }
    }
    if (kind == PGFX_BINDING_TEXEL_BUFFER) {
        const uint32_t texel = pgfx_describe_format(entry.format)->block_bytes;
        bound.view = HostObject(queue, ObjectKind::sampler_view,
                                to_words(bound.resource, bound.format, bound.offset / texel,
                                         (bound.offset + bound.size) / texel - 1, identity_swizzle));
    }
}

} // namespace

BindGroup::BindGroup(Queue& queue, Objects& objects, const pgfx_bind_group_desc& desc) : entries(desc.entry_count) {
    size_t position = 0;
    uint32_t dynamic_count = 0;
    for (const pgfx_layout_entry& binding : objects.layouts[desc.layout].bindings) {
        for (uint32_t element = 0; element < binding.count; ++element, ++position) {
            const pgfx_bind_entry& entry = sdk::entries(desc)[position];
            BoundEntry& bound = entries[position];
            bound.dynamic_index = binding.dynamic != 0 ? dynamic_count++ : BoundEntry::not_dynamic;
            bound.writable = binding.read_only == 0;
            if (const SharedObject* sampler = objects.samplers.find(entry.sampler)) {
                bound.sampler = (*sampler)->id();
            }
            if (Buffer* buffer = objects.buffers.find(entry.buffer)) {
                bind_buffer(queue, bound, *buffer, entry, binding.kind);
            } else if (binding.kind == PGFX_BINDING_STORAGE_TEXTURE) {
                bind_storage_texture(queue, bound, objects.textures[entry.texture], entry.view);
            } else if (binding.kind != PGFX_BINDING_SAMPLER) {
                bind_sampled_texture(queue, bound, objects.textures[entry.texture], entry.view);
            }
        }
    }
}

} // namespace pgfx::virgl
