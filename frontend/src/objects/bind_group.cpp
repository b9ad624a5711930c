#include "core/formats.hpp"
#include "objects/bindings.hpp"
#include "objects/creation.hpp"

namespace pgfx::frontend {
namespace {

// More than any layout within the limits has elements.
constexpr uint32_t most_entries = 1U << 16;

void resolve_view(const Texture& texture, bool storage, pgfx_texture_view& view) {
    const pgfx_texture_desc& desc = texture.desc;
    require_reserved(view.reserved, "pgfx_texture_view");
    resolve_enum(view.dimension, desc.dimension, PGFX_DIMENSION_3D, "dimension");
    if (axis_count(view.dimension) != axis_count(desc.dimension) ||
        (is_cube(view.dimension) && !is_cube(desc.dimension))) {
        refuse(ErrorId::bad_view, "{} is {}, and can't be viewed as {}", texture.name(), dimension_name(desc.dimension),
               dimension_name(view.dimension));
    }
    texture.resolve_view_format(view.format);
    texture.resolve_aspect(view.aspect);

    texture.require_levels(view.first_level, view.level_count);
    resolve_default(view.level_count, storage ? 1 : desc.levels - view.first_level);
    if (storage && view.level_count != 1) {
        refuse(ErrorId::bad_view, "a storage view has one level, and this one of {} has {}", texture.name(),
               view.level_count);
    }

    const uint32_t faces = is_cube(view.dimension) ? 6 : 1;
    texture.require_layers(view.first_layer, view.layer_count);
    resolve_default(view.layer_count, is_array(view.dimension) ? desc.layers - view.first_layer : faces);
    texture.require_layers(view.first_layer, view.layer_count);
    if (is_array(view.dimension) ? view.layer_count % faces != 0 : view.layer_count != faces) {
        refuse(ErrorId::bad_view, "a {} view of {} can't have {} layers", dimension_name(view.dimension),
               texture.name(), view.layer_count);
    }
}

uint32_t sampler_traits(const pgfx_sampler_desc& desc) {
    const bool compares = desc.compare != PGFX_COMPARE_DEFAULT;
    const bool linear = desc.min_filter == PGFX_FILTER_LINEAR || desc.mag_filter == PGFX_FILTER_LINEAR ||
                        desc.mip_filter == PGFX_FILTER_LINEAR;
    const bool border = desc.address_u == PGFX_ADDRESS_BORDER || desc.address_v == PGFX_ADDRESS_BORDER ||
                        desc.address_w == PGFX_ADDRESS_BORDER;
    return (compares ? Bound::comparing_sampler : Bound::plain_sampler) |
           (linear && !compares ? Bound::linear_sampler : 0U) | (border ? Bound::border_sampler : 0U);
}

// Checks one element against its binding, and notes in the group what draws need to know of it.
class ElementBinder {
public:
    ElementBinder(Device& device, BindGroup& group, const pgfx_layout_entry& slot, Bound& bound, pgfx_bind_entry& entry)
        : device_(device), checker_(checker_for(device, group)), group_(group), slot_(slot), kind_(describe(slot.kind)),
          bound_(bound), entry_(entry) {}

    void bind() {
        require_applicable();
        if (kind_.buffer_usage != 0) {
            bind_buffer(hold<Buffer>(entry_.buffer));
        }
        if (kind_.texture_usage != 0) {
            // The mipmap stand-in gives its group the texture itself, which may have no handle any more.
            bind_texture(group_.internal ? static_cast<Texture&>(*group_.held[0]) : hold<Texture>(entry_.texture));
        }
        if (kind_.has_sampler) {
            bound_.traits |= sampler_traits(hold<Sampler>(entry_.sampler).desc);
        }
    }

private:
    void require_applicable() const {
        require_reserved(entry_.reserved, "pgfx_bind_entry");
        require_reserved(entry_.reserved_end, "pgfx_bind_entry");
        if (kind_.buffer_usage == 0) {
            require_unset(entry_.buffer, "buffer", kind_.name);
            require_unset(entry_.offset, "offset", kind_.name);
            require_unset(entry_.size, "size", kind_.name);
        }
        if (kind_.buffer_usage == 0 || kind_.is_block()) {
            require_unset(entry_.format, "format", kind_.name);
        }
        if (kind_.texture_usage == 0) {
            require_unset(entry_.texture, "texture", kind_.name);
            require_unset(entry_.view, "view", kind_.name);
        }
        if (!kind_.has_sampler) {
            require_unset(entry_.sampler, "sampler", kind_.name);
        }
    }

    template <class T>
    T& hold(typename T::Handle handle) {
        return static_cast<T&>(*group_.held.emplace_back(device_.find<T>(handle)));
    }

    void bind_buffer(Buffer& buffer) {
        buffer.require_usage(kind_.buffer_usage, kind_.name);
        require_multiple(entry_.offset, PGFX_BUFFER_BINDING_ALIGNMENT, "the offset");
        buffer.require_inside(entry_.offset, entry_.size);
        if (kind_.is_block()) {
            resolve_block(buffer);
        } else {
            resolve_texel_range(buffer);
        }
        bound_.least_bytes = std::min(bound_.least_bytes, entry_.size);
        if (slot_.dynamic != 0) {
            group_.dynamic.push_back({buffer.desc.size - entry_.offset - entry_.size, &entry_, &buffer});
        }
        add_use(buffer_use(buffer, access()));
    }

    void resolve_block(const Buffer& buffer) {
        resolve_default(entry_.size, buffer.desc.size - entry_.offset);
        if (kind_.is_storage()) {
            checker_.require_limit(entry_.size, Limit::storage_buffer_bytes, "the size");
        } else {
            checker_.require_limit(entry_.size, Limit::uniform_buffer_bytes, "the size");
        }
    }

    void resolve_texel_range(const Buffer& buffer) {
        resolve_default(entry_.format, slot_.format);
        if (entry_.format == PGFX_FORMAT_NONE) {
            refuse(ErrorId::binding_mismatch, "{} needs a format", kind_.name);
        }
        checker_.require_ability(entry_.format,
                                 kind_.is_storage() ? PGFX_CAN_STORAGE_TEXEL_BUFFER : PGFX_CAN_TEXEL_BUFFER);
        const uint32_t texel = describe(entry_.format).block_bytes;
        resolve_default(entry_.size, std::max<uint64_t>((buffer.desc.size - entry_.offset) / texel, 1) * texel);
        buffer.require_inside(entry_.offset, entry_.size);
        require_multiple(entry_.size, texel, "the size");
        checker_.require_limit(entry_.size / texel, Limit::texel_buffer_elements, "the number of texels");
        if (entry_.offset != 0 || buffer.desc.size - entry_.size >= texel) {
            checker_.require(PGFX_FEATURE_TEXTURE_VIEWS, "a texel buffer that views a part");
        }
        match_texels(buffer, entry_.format, PGFX_ASPECT_COLOR);
    }

    void bind_texture(Texture& texture) {
        // For the mipmap stand-in, the backend was given the usage.
        if (!group_.internal) {
            texture.require_usage(kind_.texture_usage, kind_.name);
        }
        pgfx_texture_view& view = entry_.view;
        resolve_view(texture, kind_.is_storage(), view);
        const pgfx_texture_desc& desc = texture.desc;
        if (view.dimension != desc.dimension || view.format != desc.format || view.layer_count != desc.layers) {
            checker_.require(PGFX_FEATURE_TEXTURE_VIEWS, "a view of some layers, another dimension or the sRGB twin");
        }
        if (desc.samples > 1 && view.aspect == PGFX_ASPECT_STENCIL) {
            checker_.require(PGFX_FEATURE_TEXTURE_VIEWS, "a view of a multisampled stencil");
        }
        if (view.dimension != slot_.dimension || (desc.samples > 1) != (slot_.multisampled != 0)) {
            refuse(ErrorId::binding_mismatch, "the layout wants a{} {} view, and that of {} is {} with {} samples",
                   slot_.multisampled != 0 ? " multisampled" : "", dimension_name(slot_.dimension), texture.name(),
                   dimension_name(view.dimension), desc.samples);
        }
        checker_.require_ability(view.format, kind_.is_storage() ? PGFX_CAN_STORE : PGFX_CAN_SAMPLE);
        match_texels(texture, view.format, view.aspect);
        add_use(texture_use(texture, access(),
                            {view.aspect, view.first_level, view.level_count, view.first_layer, view.layer_count}));
    }

    void match_texels(const Object& object, pgfx_format format, pgfx_aspect aspect) {
        const pgfx_scalar_type type = scalar_type_of(format, aspect);
        if (type != slot_.scalar_type) {
            refuse(ErrorId::binding_mismatch, "the layout wants {} texels, and those of {} ({}) are {}",
                   scalar_name(slot_.scalar_type), object.name(), format_name(format), scalar_name(type));
        }
        if (slot_.format != PGFX_FORMAT_NONE && format != slot_.format) {
            refuse(ErrorId::binding_mismatch, "the layout wants {}, and {} is viewed as {}", format_name(slot_.format),
                   object.name(), format_name(format));
        }
        bound_.formats |= format_bit(format);
        bound_.traits |=
            (type != PGFX_SCALAR_FLOAT ? Bound::integer : 0U) | (aspect != PGFX_ASPECT_DEPTH ? Bound::not_depth : 0U);
    }

    pgfx_access access() const {
        if (kind_.is_storage()) {
            return slot_.read_only != 0 ? PGFX_ACCESS_STORAGE_READ : PGFX_ACCESS_STORAGE_WRITE;
        }
        return kind_.is_block() ? PGFX_ACCESS_UNIFORM : PGFX_ACCESS_SAMPLED;
    }

    void add_use(const Use& use) {
        if (const pgfx_stages stages = slot_.stages & ~PGFX_STAGE_COMPUTE; stages != 0) {
            group_.render_uses.emplace_back(use).listed.stages = stages;
        }
        if ((slot_.stages & PGFX_STAGE_COMPUTE) != 0) {
            group_.compute_uses.emplace_back(use).listed.stages = PGFX_STAGE_COMPUTE;
        }
    }

    Device& device_;
    const Checker checker_;
    BindGroup& group_;
    const pgfx_layout_entry& slot_;
    const BindingKind& kind_;
    Bound& bound_;
    pgfx_bind_entry& entry_;
};

std::string element_name(uint32_t binding, uint32_t element) {
    return element == 0 ? fmt::format("binding {}", binding)
                        : fmt::format("element {} of binding {}", element, binding);
}

// Sorts the entries, and refuses one that is repeated or that the layout has no place for.
void sort_entries(const BindGroupLayout& layout, std::vector<pgfx_bind_entry>& entries) {
    const auto key = [](const pgfx_bind_entry& entry) { return uint64_t{entry.binding} << 32 | entry.element; };
    std::ranges::sort(entries, {}, key);
    if (const auto repeat = std::ranges::adjacent_find(entries, {}, key); repeat != entries.end()) {
        refuse(ErrorId::repeated_binding, "{} is given twice", element_name(repeat->binding, repeat->element));
    }
    for (const pgfx_bind_entry& entry : entries) {
        const pgfx_layout_entry* slot = find_entry(layout.entries, entry.binding);
        if (slot == nullptr || entry.element >= slot->count) {
            refuse(ErrorId::unknown_binding, "{} has no {}", layout.name(), element_name(entry.binding, entry.element));
        }
    }
}

} // namespace

void build(Device& device, BindGroup& group) {
    pgfx_bind_group_desc& desc = group.desc;
    group.layout = device.find<BindGroupLayout>(desc.layout);
    require_range(desc.entry_count, 0, most_entries, "`entry_count`");
    group.entries = read_list(desc.entries, desc.entry_count, desc.entry_stride, "entries");
    sort_entries(*group.layout, group.entries);
    desc.entries = group.entries.data();
    desc.entry_stride = sizeof(pgfx_bind_entry);

    auto entry = group.entries.begin();
    for (const pgfx_layout_entry& slot : group.layout->entries) {
        Bound& bound = group.bound.emplace_back();
        for (uint32_t element = 0; element < slot.count; ++element, ++entry) {
            const auto name = [&] { return element_name(slot.binding, element); };
            if (entry == group.entries.end() || entry->binding != slot.binding || entry->element != element) {
                refuse(ErrorId::missing_binding, "{} of {}, {}, has no entry", name(), group.layout->name(),
                       describe(slot.kind).name);
            }
            explained(name, [&] { ElementBinder(device, group, slot, bound, *entry).bind(); });
        }
    }

    const DeviceLock lock(device.mutex);
    create_in_backend(device, group);
}

} // namespace pgfx::frontend

pgfx_result pgfx_create_bind_group_sized(pgfx_device device, const pgfx_bind_group_desc* desc, size_t desc_size,
                                         pgfx_bind_group* created) {
    using namespace pgfx::frontend;
    return create_call<BindGroup>("create_bind_group", device, desc, desc_size, created);
}
