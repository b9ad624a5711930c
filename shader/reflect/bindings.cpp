#include "image_rules.hpp"
#include "reflection.hpp"

#include <algorithm>

namespace pgfx::shader {
namespace {

using Place = std::pair<uint32_t, uint32_t>; // Group and binding.

std::string describe(const pgfx_binding_info& binding) {
    return "binding " + std::to_string(binding.entry.binding) + " of group " + std::to_string(binding.group);
}

pgfx_dimension dimension_of(const Type::ImageType& image) {
    switch (image.dim) {
    case spv::Dim1D:
        return image.arrayed ? PGFX_DIMENSION_1D_ARRAY : PGFX_DIMENSION_1D;
    case spv::Dim2D:
        return image.arrayed ? PGFX_DIMENSION_2D_ARRAY : PGFX_DIMENSION_2D;
    case spv::DimCube:
        return image.arrayed ? PGFX_DIMENSION_CUBE_ARRAY : PGFX_DIMENSION_CUBE;
    case spv::Dim3D:
        return image.arrayed ? PGFX_DIMENSION_DEFAULT : PGFX_DIMENSION_3D;
    default:
        return PGFX_DIMENSION_DEFAULT;
    }
}

void reflect_image(const Reflection& module, const Type& type, pgfx_binding_info& binding) {
    const Type::ImageType& image = type.image;
    const bool is_storage = image.sampled == 2;
    pgfx_layout_entry& entry = binding.entry;
    entry.scalar_type = scalar_type_of(module.type(image.type));
    if (is_storage) {
        entry.format = storage_format(image.format);
    }
    if (image.dim == spv::DimBuffer) {
        entry.kind = is_storage ? PGFX_BINDING_STORAGE_TEXEL_BUFFER : PGFX_BINDING_TEXEL_BUFFER;
        return;
    }
    const bool is_combined = type.basetype == Type::SampledImage;
    const pgfx_binding_kind sampled_kind = is_combined ? PGFX_BINDING_TEXTURE_SAMPLER : PGFX_BINDING_TEXTURE;
    entry.kind = is_storage ? PGFX_BINDING_STORAGE_TEXTURE : sampled_kind;
    entry.dimension = dimension_of(image);
    entry.multisampled = image.ms;
    if (entry.dimension == PGFX_DIMENSION_DEFAULT || (image.ms && image.dim != spv::Dim2D)) {
        refuse_unsupported("the shape of the texture at " + describe(binding));
    }
    if (is_storage && image.ms) {
        refuse_unsupported("the multisampled storage texture at " + describe(binding));
    }
}

pgfx_features storage_feature(pgfx_binding_kind kind) {
    if (kind == PGFX_BINDING_STORAGE_TEXTURE || kind == PGFX_BINDING_STORAGE_TEXEL_BUFFER) {
        return PGFX_FEATURE_STORAGE_TEXTURES;
    }
    return kind == PGFX_BINDING_STORAGE_BUFFER ? PGFX_FEATURE_STORAGE_BUFFERS : 0;
}

bool is_declared_read_only(const Reflection& module, uint32_t variable, const Type& type) {
    if (module.parsed.has_decoration(variable, spv::DecorationNonWritable)) {
        return true;
    }
    for (uint32_t member = 0; member < type.member_types.size(); ++member) {
        if (!module.parsed.has_member_decoration(type.self, member, spv::DecorationNonWritable)) {
            return false;
        }
    }
    return type.basetype == Type::Struct;
}

Place place_of(const Reflection& module, uint32_t variable) {
    return {module.parsed.get_decoration(variable, spv::DecorationDescriptorSet),
            module.parsed.get_decoration(variable, spv::DecorationBinding)};
}

pgfx_binding_info reflect_binding(const Reflection& module, uint32_t variable, const VariableUse& use,
                                  EntryPoint& entry) {
    const spirv_cross::ParsedIR& parsed = module.parsed;
    const Type& type = module.type(module.stored_type(variable));
    const auto [group, number] = place_of(module, variable);
    const std::string& name = parsed.get_name(variable);
    pgfx_binding_info binding{
        .name = keep_name(entry, name.empty() ? parsed.get_name(type.self) : name),
        .group = group,
        .entry = {.binding = number, .stages = entry.info.stage, .count = is_array(type) ? module.length(type) : 1},
        .atomic = use.atomic};
    if (binding.entry.count == 0 || type.array.size() > 1) {
        refuse_unsupported("the unsized or nested array at " + describe(binding));
    }
    if (type.basetype == Type::Struct) {
        const bool is_storage = module.storage_class(variable) == spv::StorageClassStorageBuffer ||
                                parsed.has_decoration(type.self, spv::DecorationBufferBlock);
        binding.entry.kind = is_storage ? PGFX_BINDING_STORAGE_BUFFER : PGFX_BINDING_UNIFORM_BUFFER;
        binding.min_bytes = block_bytes(module, type.self);
    } else if (type.basetype == Type::Sampler) {
        binding.entry.kind = PGFX_BINDING_SAMPLER;
    } else if (type.basetype == Type::Image || type.basetype == Type::SampledImage) {
        reflect_image(module, type, binding);
    } else {
        refuse_unsupported("the type of " + describe(binding));
    }
    if (storage_feature(binding.entry.kind) != 0) {
        binding.entry.read_only = !use.writes_any() && is_declared_read_only(module, variable, type);
    }
    return binding;
}

bool is_sampled_kind(pgfx_binding_kind kind) {
    return kind == PGFX_BINDING_TEXTURE || kind == PGFX_BINDING_SAMPLER || kind == PGFX_BINDING_TEXTURE_SAMPLER;
}

// Two variables may share a binding: two views of one buffer, or a texture and a sampler for a combined binding, as
// HLSL declares one.
void merge_alias(pgfx_binding_info& binding, pgfx_binding_info alias) {
    if (binding.entry.kind == PGFX_BINDING_SAMPLER) {
        std::swap(binding, alias);
    }
    pgfx_layout_entry& entry = binding.entry;
    const bool same_texels = entry.dimension == alias.entry.dimension && entry.format == alias.entry.format &&
                             entry.scalar_type == alias.entry.scalar_type &&
                             entry.multisampled == alias.entry.multisampled;
    const bool combines =
        entry.kind != alias.entry.kind && is_sampled_kind(entry.kind) && is_sampled_kind(alias.entry.kind);
    if ((entry.kind != alias.entry.kind && !combines) || (alias.entry.kind != PGFX_BINDING_SAMPLER && !same_texels)) {
        refuse_unsupported("using " + describe(binding) + " as two different types");
    }
    if (combines) {
        entry.kind = PGFX_BINDING_TEXTURE_SAMPLER;
    }
    entry.count = std::max(entry.count, alias.entry.count);
    entry.read_only &= alias.entry.read_only;
    binding.min_bytes = std::max(binding.min_bytes, alias.min_bytes);
    binding.atomic |= alias.atomic;
}

void add_requirements(const pgfx_binding_info& binding, const VariableUse& use, EntryPoint& entry) {
    if (pgfx_features features = storage_feature(binding.entry.kind)) {
        if (entry.info.stage != PGFX_STAGE_COMPUTE) {
            features |=
                entry.info.stage == PGFX_STAGE_FRAGMENT ? PGFX_FEATURE_FRAGMENT_STORAGE : PGFX_FEATURE_VERTEX_STORAGE;
        }
        entry.requirements.push_back({features, "the storage at " + describe(binding)});
    }
    // glslang declares no capability for this.
    if (use.dynamically_indexed) {
        entry.requirements.push_back(
            {PGFX_FEATURE_DYNAMIC_BINDING_INDEX, "the variable index into " + describe(binding)});
    }
}

} // namespace

void reflect_bindings(const Reflection& module, const Usage& usage, EntryPoint& entry) {
    std::map<Place, pgfx_binding_info> bindings;
    for (const auto& [variable, use] : usage.variables) {
        const spv::StorageClass storage = module.storage_class(variable);
        if (storage != spv::StorageClassUniform && storage != spv::StorageClassUniformConstant &&
            storage != spv::StorageClassStorageBuffer) {
            continue;
        }
        const pgfx_binding_info binding = reflect_binding(module, variable, use, entry);
        add_requirements(binding, use, entry);
        const auto [stored, is_new] = bindings.try_emplace(place_of(module, variable), binding);
        if (!is_new) {
            merge_alias(stored->second, binding);
        }
    }
    for (const auto& [place, binding] : bindings) {
        entry.bindings.push_back(binding);
    }
    const auto index_of = [&](uint32_t variable) {
        return static_cast<uint32_t>(std::distance(bindings.begin(), bindings.find(place_of(module, variable))));
    };
    for (const Sampling& between_variables : usage.samplings) {
        const Sampling sampling{index_of(between_variables.texture), index_of(between_variables.sampler),
                                between_variables.compares};
        if (std::ranges::find(entry.samplings, sampling) == entry.samplings.end()) {
            entry.samplings.push_back(sampling);
        }
        entry.bindings[sampling.texture].compares |= sampling.compares;
        entry.bindings[sampling.sampler].compares |= sampling.compares;
    }
}

} // namespace pgfx::shader
