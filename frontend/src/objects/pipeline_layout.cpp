#include "objects/pipeline_layout.hpp"

#include "core/formats.hpp"
#include "core/text.hpp"
#include "objects/creation.hpp"

#include <polygfx/shader/module.hpp>

namespace pgfx::frontend {
namespace {

using GroupEntries = std::array<std::vector<pgfx_layout_entry>, PGFX_MAX_BIND_GROUPS>;

std::string binding_name(const pgfx_binding_info& info) {
    const std::string place = fmt::format("binding {} of group {}", info.entry.binding, info.group);
    return *info.name == '\0' ? place : fmt::format("{} ({})", place, quote(info.name));
}

// Where stages differ in a way that no layout could serve, the first one stands, and `match` refuses the other.
GroupEntries derive_entries(const Checker& checker, const Pipeline& pipeline) {
    GroupEntries groups;
    for (const Stage& stage : pipeline.stages) {
        for (const pgfx_binding_info& info : stage.entry->bindings) {
            std::vector<pgfx_layout_entry>& entries = groups[info.group];
            const auto known = std::ranges::find(entries, info.entry.binding, &pgfx_layout_entry::binding);
            if (known == entries.end()) {
                entries.push_back(info.entry);
            } else if (known->kind == info.entry.kind) {
                known->stages |= info.entry.stages;
                known->count = std::max(known->count, info.entry.count);
                known->read_only &= info.entry.read_only;
                resolve_default(known->format, info.entry.format);
            }
        }
    }
    for (size_t group = 0; group < groups.size(); ++group) {
        explained([&] { return fmt::format("group {}", group); },
                  [&] { resolve_layout_entries(checker, groups[group]); });
    }
    return groups;
}

std::string texel_description(const pgfx_layout_entry& entry) {
    return fmt::format("{}{} {}", entry.multisampled != 0 ? "multisampled " : "",
                       entry.dimension != PGFX_DIMENSION_DEFAULT ? dimension_name(entry.dimension) : "a buffer of",
                       scalar_name(entry.scalar_type));
}

// How the layout's entry falls short of what the shader wants; empty if it doesn't.
std::string shortfall(const pgfx_layout_entry& wanted, const pgfx_layout_entry* offered) {
    if (offered == nullptr) {
        return "is not in the layout";
    }
    if (offered->kind != wanted.kind) {
        return fmt::format("is {}, and {} in the layout", describe(wanted.kind).name, describe(offered->kind).name);
    }
    if ((offered->stages & wanted.stages) == 0) {
        return "is not visible to that stage in the layout";
    }
    if (offered->count < wanted.count) {
        return fmt::format("has {} elements, and {} in the layout", wanted.count, offered->count);
    }
    if (offered->read_only > wanted.read_only) {
        return "may be written, and is read-only in the layout";
    }
    if (offered->dimension != wanted.dimension || offered->scalar_type != wanted.scalar_type ||
        offered->multisampled != wanted.multisampled) {
        return fmt::format("is {}, and {} in the layout", texel_description(wanted), texel_description(*offered));
    }
    if (offered->format != wanted.format && offered->format != PGFX_FORMAT_NONE && wanted.format != PGFX_FORMAT_NONE) {
        return fmt::format("is {}, and {} in the layout", format_name(wanted.format), format_name(offered->format));
    }
    return {};
}

ShaderBinding match(const GroupEntries& groups, const pgfx_binding_info& info) {
    const std::vector<pgfx_layout_entry>& entries = groups[info.group];
    const pgfx_layout_entry* offered = find_entry(entries, info.entry.binding);
    if (const std::string fault = shortfall(info.entry, offered); !fault.empty()) {
        refuse(ErrorId::shader_binding_mismatch, "the {} shader's {} {}", stage_name(info.entry.stages),
               binding_name(info), fault);
    }
    return {&info, info.group, static_cast<uint32_t>(offered - entries.data())};
}

void match_stage(const GroupEntries& groups, const shader::EntryPoint& entry, Pipeline& pipeline) {
    std::vector<ShaderBinding> bindings;
    for (const pgfx_binding_info& info : entry.bindings) {
        bindings.push_back(match(groups, info));
        if (info.min_bytes != 0 || info.atomic != 0 || info.entry.format != PGFX_FORMAT_NONE) {
            pipeline.demands[info.group].push_back(bindings.back());
        }
    }
    for (const shader::Sampling& sampling : entry.samplings) {
        pipeline.samplings.push_back({bindings[sampling.texture], bindings[sampling.sampler], sampling.compares});
    }
}

void require_known_groups(const Pipeline& pipeline) {
    for (const Stage& stage : pipeline.stages) {
        for (const pgfx_binding_info& info : stage.entry->bindings) {
            if (info.group >= PGFX_MAX_BIND_GROUPS) {
                refuse(ErrorId::limit_exceeded, "the {} shader has {}, and PGFX_MAX_BIND_GROUPS is {}",
                       stage_name(info.entry.stages), binding_name(info), PGFX_MAX_BIND_GROUPS);
            }
        }
    }
}

template <class T>
pgfx_result copy_layout(const char* call, pgfx_device handle, typename T::Handle pipeline, uint32_t group,
                        pgfx_bind_group_layout* created) {
    return device_call(call, handle, [&](Device& device) {
        require_pointer(created, "created");
        const Ref<T> found = device.find<T>(pipeline);
        if (group >= PGFX_MAX_BIND_GROUPS || !found->layouts[group]) {
            refuse(ErrorId::unused_group, "{} has no group {}", found->name(), group);
        }
        pgfx_bind_group_layout_desc desc = found->layouts[group]->desc;
        std::vector<pgfx_layout_entry> entries = found->layouts[group]->entries;
        for (pgfx_layout_entry& entry : entries) {
            entry.stages = entry.stages != PGFX_STAGE_ALL ? entry.stages : 0; // As the default, it needs no feature.
        }
        desc.entries = entries.data();
        *created = publish(device, make_object<BindGroupLayout>(device, desc));
    });
}

} // namespace

std::string ShaderBinding::name() const {
    return binding_name(*info);
}

void resolve_layouts(Device& device, Pipeline& pipeline,
                     std::span<pgfx_bind_group_layout, PGFX_MAX_BIND_GROUPS> handles) {
    require_known_groups(pipeline);
    const Checker checker = checker_for(device, pipeline);
    const bool derived = all_zero(handles.data(), handles.size_bytes());
    GroupEntries groups = derived ? derive_entries(checker, pipeline) : GroupEntries{};
    std::vector<pgfx_layout_entry> all;
    for (size_t group = 0; group < groups.size(); ++group) {
        if (handles[group].id != 0) {
            pipeline.layouts[group] = device.find<BindGroupLayout>(handles[group]);
            groups[group] = pipeline.layouts[group]->entries;
        }
        all.insert(all.end(), groups[group].begin(), groups[group].end());
    }
    check_binding_limits(checker, all);
    for (const Stage& stage : pipeline.stages) {
        match_stage(groups, *stage.entry, pipeline);
    }

    for (size_t group = 0; group < groups.size(); ++group) {
        if (derived && !groups[group].empty()) {
            const pgfx_bind_group_layout_desc desc{groups[group].data(), static_cast<uint32_t>(groups[group].size())};
            pipeline.layouts[group] = make_object<BindGroupLayout>(device, desc, true);
            handles[group] = {pipeline.layouts[group]->id};
        }
        pipeline.group_mask |= (pipeline.layouts[group] ? 1U : 0U) << group;
    }
}

} // namespace pgfx::frontend

using namespace pgfx::frontend;

pgfx_result pgfx_get_render_pipeline_layout(pgfx_device device, pgfx_render_pipeline pipeline, uint32_t group,
                                            pgfx_bind_group_layout* created) {
    return copy_layout<RenderPipeline>("get_render_pipeline_layout", device, pipeline, group, created);
}

pgfx_result pgfx_get_compute_pipeline_layout(pgfx_device device, pgfx_compute_pipeline pipeline, uint32_t group,
                                             pgfx_bind_group_layout* created) {
    return copy_layout<ComputePipeline>("get_compute_pipeline_layout", device, pipeline, group, created);
}
