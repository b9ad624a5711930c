#include "core/formats.hpp"
#include "objects/bindings.hpp"
#include "objects/creation.hpp"

#include <bit>

namespace pgfx::frontend {
namespace {

// From PGFX_BINDING_UNIFORM_BUFFER on.
constexpr BindingKind binding_kinds[] = {
    {"a uniform buffer", PGFX_BUFFER_UNIFORM, 0, false, 0},
    {"a storage buffer", PGFX_BUFFER_STORAGE, 0, false, PGFX_FEATURE_STORAGE_BUFFERS},
    {"a texel buffer", PGFX_BUFFER_TEXEL, 0, false, 0},
    {"a storage texel buffer", PGFX_BUFFER_STORAGE_TEXEL, 0, false, PGFX_FEATURE_STORAGE_TEXTURES},
    {"a sampled texture", 0, PGFX_TEXTURE_SAMPLED, false, 0},
    {"a sampler", 0, 0, true, 0},
    {"a combined texture and sampler", 0, PGFX_TEXTURE_SAMPLED, true, 0},
    {"a storage texture", 0, PGFX_TEXTURE_STORAGE, false, PGFX_FEATURE_STORAGE_TEXTURES},
};

// By the bit of pgfx_stages.
struct StageRow {
    const char* name;
    pgfx_features feature;
    pgfx_features storage_feature;
};
constexpr StageRow stage_rows[] = {
    {"vertex", PGFX_FEATURE_DRAW, PGFX_FEATURE_VERTEX_STORAGE},
    {"tessellation control", PGFX_FEATURE_TESSELLATION, PGFX_FEATURE_VERTEX_STORAGE},
    {"tessellation evaluation", PGFX_FEATURE_TESSELLATION, PGFX_FEATURE_VERTEX_STORAGE},
    {"fragment", PGFX_FEATURE_DRAW, PGFX_FEATURE_FRAGMENT_STORAGE},
    {"compute", PGFX_FEATURE_COMPUTE, 0},
};

template <class... Kinds>
constexpr uint32_t kind_mask(Kinds... kinds) {
    return ((1U << kinds) | ...);
}

struct LimitRow {
    Limit limit;
    uint32_t kinds;
};
constexpr LimitRow limit_rows[] = {
    {Limit::uniform_buffers, kind_mask(PGFX_BINDING_UNIFORM_BUFFER)},
    {Limit::storage_buffers, kind_mask(PGFX_BINDING_STORAGE_BUFFER)},
    {Limit::sampled_textures, kind_mask(PGFX_BINDING_TEXTURE, PGFX_BINDING_TEXTURE_SAMPLER, PGFX_BINDING_TEXEL_BUFFER)},
    {Limit::samplers, kind_mask(PGFX_BINDING_SAMPLER, PGFX_BINDING_TEXTURE_SAMPLER)},
    {Limit::storage_textures, kind_mask(PGFX_BINDING_STORAGE_TEXTURE, PGFX_BINDING_STORAGE_TEXEL_BUFFER)},
};

pgfx_features stage_features(const BindingKind& kind, size_t bit) {
    return stage_rows[bit].feature | (kind.is_storage() ? stage_rows[bit].storage_feature : 0);
}

// The default is kept as every stage, and cut down for each backend, so that a layout means the same after a switch.
void resolve_stages(const Checker& checker, const BindingKind& kind, pgfx_stages& stages) {
    require_known_flags(stages, PGFX_STAGE_ALL, "stages");
    checker.require(kind.storage_feature, kind.name);
    for (size_t bit = 0; bit < std::size(stage_rows); ++bit) {
        if ((stages >> bit & 1) != 0) {
            checker.require(stage_features(kind, bit),
                            fmt::format("{} in the {} stage", kind.name, stage_rows[bit].name));
        }
    }
    if (stages == 0 && kind.is_storage() && !checker.has(PGFX_FEATURE_FRAGMENT_STORAGE)) {
        checker.require(PGFX_FEATURE_COMPUTE, kind.name);
    }
    resolve_default(stages, PGFX_STAGE_ALL);
}

void require_applicable(const BindingKind& kind, const pgfx_layout_entry& entry) {
    const auto only_if = [&](bool applies, uint32_t field, const char* name) {
        if (!applies) {
            require_unset(field, name, kind.name);
        }
    };
    only_if(kind.is_block(), entry.dynamic, "dynamic");
    only_if(kind.is_storage(), entry.read_only, "read_only");
    only_if(kind.texture_usage != 0, entry.dimension, "dimension");
    only_if(kind.has_texels(), entry.scalar_type, "scalar_type");
    only_if(kind.texture_usage == PGFX_TEXTURE_SAMPLED, entry.multisampled, "multisampled");
    only_if(kind.is_storage() && kind.has_texels(), entry.format, "format");
}

void resolve_texels(const Checker& checker, const BindingKind& kind, pgfx_layout_entry& entry) {
    if (entry.format != PGFX_FORMAT_NONE) {
        checker.require_ability(entry.format, kind.texture_usage != 0 ? PGFX_CAN_STORE : PGFX_CAN_STORAGE_TEXEL_BUFFER);
    }
    resolve_enum(entry.scalar_type, scalar_type_of(entry.format), PGFX_SCALAR_BOOL, "scalar_type");
    if (entry.scalar_type == PGFX_SCALAR_BOOL ||
        (entry.format != PGFX_FORMAT_NONE && entry.scalar_type != scalar_type_of(entry.format))) {
        refuse(ErrorId::bad_value, "texels of the format {} can't be {}", format_name(entry.format),
               scalar_name(entry.scalar_type));
    }
    if (kind.texture_usage == 0) {
        return;
    }
    resolve_enum(entry.dimension, PGFX_DIMENSION_2D, PGFX_DIMENSION_3D, "dimension");
    if (entry.dimension == PGFX_DIMENSION_CUBE_ARRAY) {
        checker.require(PGFX_FEATURE_CUBE_ARRAYS, "a cube array");
    }
    if (entry.dimension != PGFX_DIMENSION_2D && entry.dimension != PGFX_DIMENSION_2D_ARRAY) {
        require_unset(entry.multisampled, "multisampled", "a texture that is not 2D");
    }
}

void resolve_entry(const Checker& checker, pgfx_layout_entry& entry) {
    require_reserved(entry.reserved, "pgfx_layout_entry");
    require_range(entry.binding, 0, PGFX_MAX_BINDING_NUMBER, "the binding's number");
    resolve_enum(entry.kind, PGFX_BINDING_UNIFORM_BUFFER, PGFX_BINDING_STORAGE_TEXTURE, "kind");
    const BindingKind& kind = describe(entry.kind);
    require_applicable(kind, entry);
    resolve_stages(checker, kind, entry.stages);
    resolve_default(entry.count, 1);
    resolve_bool(entry.dynamic);
    resolve_bool(entry.read_only);
    resolve_bool(entry.multisampled);
    if (kind.has_texels()) {
        resolve_texels(checker, kind, entry);
    }
}

} // namespace

const BindingKind& describe(pgfx_binding_kind kind) {
    return binding_kinds[kind - PGFX_BINDING_UNIFORM_BUFFER];
}

const char* stage_name(pgfx_stages stage) {
    return stage_rows[std::countr_zero(stage)].name;
}

pgfx_stages allowed_stages(const Backend& backend, pgfx_binding_kind kind) {
    pgfx_stages allowed = 0;
    for (size_t bit = 0; bit < std::size(stage_rows); ++bit) {
        allowed |= backend.has(stage_features(describe(kind), bit)) ? pgfx_stages{1} << bit : 0;
    }
    return allowed;
}

const pgfx_layout_entry* find_entry(std::span<const pgfx_layout_entry> entries, uint32_t binding) {
    const auto found = std::ranges::lower_bound(entries, binding, {}, &pgfx_layout_entry::binding);
    return found != entries.end() && found->binding == binding ? &*found : nullptr;
}

void check_binding_limits(const Checker& checker, std::span<const pgfx_layout_entry> entries) {
    for (const LimitRow& row : limit_rows) {
        for (size_t bit = 0; bit < std::size(stage_rows); ++bit) {
            uint64_t count = 0;
            for (const pgfx_layout_entry& entry : entries) {
                count += (row.kinds >> entry.kind & entry.stages >> bit & 1) * entry.count;
            }
            explained([&] { return fmt::format("the {} stage", stage_rows[bit].name); },
                      [&] { checker.require_limit(count, row.limit, "the number of bindings of one kind"); });
        }
    }
    uint64_t dynamic = 0;
    uint64_t dynamic_storage = 0;
    for (const pgfx_layout_entry& entry : entries) {
        const uint64_t count = entry.dynamic != 0 ? entry.count : 0;
        dynamic += count;
        dynamic_storage += entry.kind == PGFX_BINDING_STORAGE_BUFFER ? count : 0;
    }
    require_at_most(dynamic, PGFX_MAX_DYNAMIC_OFFSETS, "the number of dynamic offsets", "PGFX_MAX_DYNAMIC_OFFSETS");
    checker.require_limit(dynamic_storage, Limit::dynamic_storage_buffers, "the number of dynamic storage buffers");
}

void resolve_layout_entries(const Checker& checker, std::vector<pgfx_layout_entry>& entries) {
    for (pgfx_layout_entry& entry : entries) {
        explained([&] { return fmt::format("binding {}", entry.binding); }, [&] { resolve_entry(checker, entry); });
    }
    std::ranges::sort(entries, {}, &pgfx_layout_entry::binding);
    if (const auto repeat = std::ranges::adjacent_find(entries, {}, &pgfx_layout_entry::binding);
        repeat != entries.end()) {
        refuse(ErrorId::repeated_binding, "binding {} is given twice", repeat->binding);
    }
    check_binding_limits(checker, entries);
}

void build(Device& device, BindGroupLayout& layout) {
    pgfx_bind_group_layout_desc& desc = layout.desc;
    const Checker checker = checker_for(device, layout);
    checker.require_shaders("a bind group layout");
    require_range(desc.entry_count, 0, PGFX_MAX_BINDING_NUMBER + 1, "`entry_count`");
    layout.entries = read_list(desc.entries, desc.entry_count, desc.entry_stride, "entries");
    resolve_layout_entries(checker, layout.entries);
    desc.entries = layout.entries.data();
    desc.entry_stride = sizeof(pgfx_layout_entry);

    const DeviceLock lock(device.mutex);
    create_in_backend(device, layout);
}

} // namespace pgfx::frontend

pgfx_result pgfx_create_bind_group_layout_sized(pgfx_device device, const pgfx_bind_group_layout_desc* desc,
                                                size_t desc_size, pgfx_bind_group_layout* created) {
    using namespace pgfx::frontend;
    return create_call<BindGroupLayout>("create_bind_group_layout", device, desc, desc_size, created);
}
