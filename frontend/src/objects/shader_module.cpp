#include "objects/shader_module.hpp"

#include "core/text.hpp"
#include "objects/creation.hpp"
#include "objects/stage_interface.hpp"

namespace pgfx::frontend {
namespace {

template <class Body>
void with_shader_errors(const Body& body) {
    try {
        body();
    } catch (const shader::LimitError& error) {
        refuse(ErrorId::limit_exceeded, "{}", printable(error.what()));
    } catch (const shader::Error& error) {
        const bool unsupported = error.result() == PGFX_ERROR_UNSUPPORTED;
        refuse(unsupported ? ErrorId::unsupported_shader : ErrorId::invalid_shader, "{}", printable(error.what()));
    }
}

void require_features(const Checker& checker, std::span<const shader::Requirement> requirements) {
    for (const shader::Requirement& requirement : requirements) {
        checker.require(requirement.features, printable(requirement.cause));
    }
}

size_t find_entry_point(const ShaderModule& module, const char* name, pgfx_stages stage) {
    const auto entries = module.code->entry_points();
    std::string names;
    size_t matches = 0;
    size_t found = 0;
    for (size_t index = 0; index < entries.size(); ++index) {
        const pgfx_entry_point_info& info = entries[index]->info;
        add_to_list(names, fmt::format("{} ({})", quote(info.name), stage_name(info.stage)));
        if (info.stage == stage && (name == nullptr || std::strcmp(name, info.name) == 0)) {
            ++matches;
            found = index;
        }
    }
    if (matches > 1) {
        refuse(ErrorId::unknown_entry_point, "name one of the entry points of {}: {}", module.name(), names);
    }
    if (matches == 0) {
        refuse(ErrorId::unknown_entry_point, "{} has no {} entry point{}; it has {}", module.name(), stage_name(stage),
               name != nullptr ? fmt::format(" {}", quote(name)) : "", names);
    }
    return found;
}

// As in Vulkan, a constant that the module lacks is ignored, so that stages can share one list.
std::vector<pgfx_constant> read_constants(const pgfx_shader_stage& desc, const shader::EntryPoint& entry) {
    std::vector<pgfx_constant> constants =
        read_list(desc.constants, desc.constant_count, desc.constant_stride, "constants");
    std::ranges::sort(constants, {}, &pgfx_constant::id);
    if (const auto repeat = std::ranges::adjacent_find(constants, {}, &pgfx_constant::id); repeat != constants.end()) {
        refuse(ErrorId::repeated_constant, "constant {} is given twice", repeat->id);
    }
    std::vector<pgfx_constant> known;
    for (pgfx_constant constant : constants) {
        require_reserved(constant.reserved, "pgfx_constant");
        const auto info = std::ranges::find(entry.constants, constant.id, &pgfx_constant_info::id);
        if (info == entry.constants.end()) {
            continue;
        }
        if (info->scalar_type == PGFX_SCALAR_BOOL) {
            resolve_bool(constant.value.u32);
        }
        known.push_back(constant);
    }
    return known;
}

Stage resolve_stage(Device& device, const Checker& checker, const pgfx_shader_stage& desc, pgfx_stages which) {
    Ref<ShaderModule> module = device.find<ShaderModule>(desc.module);
    const size_t index = find_entry_point(*module, desc.entry_point, which);
    Stage stage;
    stage.constants = read_constants(desc, *module->code->entry_points()[index]);
    require_compiler_headroom(module->desc.size);
    with_shader_errors([&] { stage.entry = module->code->specialize(index, stage.constants); });
    require_features(checker, stage.entry->requirements);
    check_interface_limits(checker, *stage.entry);
    require_at_most(stage.entry->info.push_constant_bytes, PGFX_MAX_PUSH_CONSTANT_BYTES,
                    "the size of its push constants", "PGFX_MAX_PUSH_CONSTANT_BYTES");
    stage.module = Ref<Object>(std::move(module));
    return stage;
}

} // namespace

void build(Device& device, ShaderModule& module) {
    pgfx_shader_module_desc& desc = module.desc;
    const Checker checker = checker_for(device, module);
    checker.require_shaders("a shader module");
    if (desc.size != 0) {
        require_pointer(desc.code, "code");
    }
    require_compiler_headroom(desc.size);
    with_shader_errors([&] { module.code.emplace(std::span(static_cast<const std::byte*>(desc.code), desc.size)); });
    require_features(checker, module.code->requirements());
    // A driver may look at every entry point as soon as it gets the module.
    for (const auto& entry : module.code->entry_points()) {
        check_interface_limits(checker, *entry);
    }
    desc.code = module.code->words().data();
    desc.size = module.code->words().size_bytes();
    create_in_backend(device, module);
}

const shader::EntryPoint* add_stage(Device& device, Pipeline& pipeline, pgfx_shader_stage& desc, pgfx_stages stage) {
    require_reserved(desc.reserved, "pgfx_shader_stage");
    if (desc.module.id == 0) {
        desc = {};
        return nullptr;
    }
    explained([&] { return fmt::format("the {} stage", stage_name(stage)); },
              [&] { pipeline.stages.push_back(resolve_stage(device, checker_for(device, pipeline), desc, stage)); });
    const Stage& added = pipeline.stages.back();
    desc.entry_point = added.entry->info.name;
    desc.constants = added.constants.data();
    desc.constant_count = static_cast<uint32_t>(added.constants.size());
    desc.constant_stride = sizeof(pgfx_constant);
    return added.entry.get();
}

} // namespace pgfx::frontend

using namespace pgfx::frontend;

pgfx_result pgfx_create_shader_module_sized(pgfx_device device, const pgfx_shader_module_desc* desc, size_t desc_size,
                                            pgfx_shader_module* created) {
    return create_call<ShaderModule>("create_shader_module", device, desc, desc_size, created);
}

pgfx_result pgfx_get_entry_point_count(pgfx_device handle, pgfx_shader_module module, uint32_t* count) {
    return device_call("get_entry_point_count", handle, [&](Device& device) {
        require_pointer(count, "count");
        *count = static_cast<uint32_t>(device.find<ShaderModule>(module)->code->entry_points().size());
    });
}

pgfx_result pgfx_get_entry_point_sized(pgfx_device handle, pgfx_shader_module module, uint32_t index,
                                       pgfx_entry_point_info* info, size_t info_size) {
    return device_call("get_entry_point", handle, [&](Device& device) {
        const Ref<ShaderModule> found = device.find<ShaderModule>(module);
        const auto entries = found->code->entry_points();
        if (index >= entries.size()) {
            refuse(ErrorId::unknown_entry_point, "{} has {} entry points, so none of index {}", found->name(),
                   entries.size(), index);
        }
        write_output(info, info_size, entries[index]->info, "info");
    });
}
