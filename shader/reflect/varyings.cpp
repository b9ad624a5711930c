#include "reflection.hpp"

#include <algorithm>

namespace pgfx::shader {
namespace {

// Turns a variable into one record for each location, by the rules of "Location Assignment" in the Vulkan
// specification.
class Flattener {
public:
    Flattener(const Reflection& module, EntryPoint& entry, std::vector<pgfx_variable_info>& list)
        : module_(module), entry_(entry), list_(list) {}

    void add(uint32_t variable, uint32_t type_id, bool per_patch) {
        const spirv_cross::ParsedIR& parsed = module_.parsed;
        location_ = parsed.get_decoration(variable, spv::DecorationLocation);
        per_patch_ = per_patch;
        add_part(type_id, parsed.get_name(variable), parsed.get_decoration(variable, spv::DecorationComponent), 0);
    }

private:
    void add_part(uint32_t type_id, const std::string& name, uint32_t component, uint32_t depth) {
        // Far beyond any device's limit, and near enough to keep a huge or deep type from taking long.
        if (++parts_ > 4096 || depth > 64) {
            refuse_unsupported("an input or output as large as \"" + as_utf8(name.substr(0, 80)) + "\"");
        }
        const Type& type = module_.type(type_id);
        if (is_array(type) || type.columns > 1) {
            const uint32_t count = is_array(type) ? module_.length(type) : type.columns;
            for (uint32_t index = 0; index < count; ++index) {
                add_part(type.parent_type, name + "[" + std::to_string(index) + "]", component, depth + 1);
            }
        } else if (type.basetype == Type::Struct) {
            add_members(type, name, depth);
        } else {
            list_.push_back({.name = keep_name(entry_, name),
                             .location = location_++,
                             .first_component = component,
                             .component_count = type.vecsize,
                             .scalar_type = scalar_type_of(type),
                             .per_patch = per_patch_});
        }
    }

    void add_members(const Type& type, const std::string& name, uint32_t depth) {
        const spirv_cross::ParsedIR& parsed = module_.parsed;
        for (uint32_t member = 0; member < type.member_types.size(); ++member) {
            if (parsed.has_member_decoration(type.self, member, spv::DecorationBuiltIn)) {
                continue;
            }
            if (parsed.has_member_decoration(type.self, member, spv::DecorationLocation)) {
                location_ = parsed.get_member_decoration(type.self, member, spv::DecorationLocation);
            }
            const std::string& member_name = parsed.get_member_name(type.self, member);
            add_part(type.member_types[member], name.empty() ? member_name : (name + ".").append(member_name),
                     parsed.get_member_decoration(type.self, member, spv::DecorationComponent), depth + 1);
        }
    }

    const Reflection& module_;
    EntryPoint& entry_;
    std::vector<pgfx_variable_info>& list_;
    uint32_t location_ = 0;
    uint32_t parts_ = 0;
    bool per_patch_ = false;
};

void note_write(const Reflection& module, uint32_t built_in, uint32_t type_id, BuiltInOutputs& writes) {
    const Type& type = module.type(type_id);
    const uint32_t length = is_array(type) ? module.length(type) : 1;
    switch (built_in) {
    case spv::BuiltInPosition:
        writes.position = true;
        break;
    case spv::BuiltInPointSize:
        writes.point_size = true;
        break;
    case spv::BuiltInFragDepth:
        writes.depth = true;
        break;
    case spv::BuiltInSampleMask:
        writes.sample_mask = true;
        break;
    case spv::BuiltInClipDistance:
        writes.clip_distances = length;
        break;
    case spv::BuiltInCullDistance:
        writes.cull_distances = length;
        break;
    default:
        break;
    }
}

void note_writes(const Reflection& module, uint32_t variable, uint32_t type_id, const Usage& usage,
                 BuiltInOutputs& writes) {
    const spirv_cross::ParsedIR& parsed = module.parsed;
    const auto found = usage.variables.find(variable);
    VariableUse use = found == usage.variables.end() ? VariableUse{} : found->second;
    const bool has_initializer = module.instructions.definition(variable)[3] != 0;
    use.written = use.written || has_initializer;
    if (use.written && parsed.has_decoration(variable, spv::DecorationBuiltIn)) {
        note_write(module, parsed.get_decoration(variable, spv::DecorationBuiltIn), type_id, writes);
    }
    const Type& type = module.type(type_id);
    for (uint32_t member = 0; member < type.member_types.size(); ++member) {
        if ((use.written || use.written_members.contains(member)) &&
            parsed.has_member_decoration(type.self, member, spv::DecorationBuiltIn)) {
            note_write(module, parsed.get_member_decoration(type.self, member, spv::DecorationBuiltIn),
                       type.member_types[member], writes);
        }
    }
}

// These two need no capability, though OpenGL 3.3 lacks them.
void require_built_in(uint32_t built_in, EntryPoint& entry) {
    if (built_in == spv::BuiltInSampleMask) {
        entry.requirements.push_back({PGFX_FEATURE_SAMPLE_MASK, "the built-in SampleMask"});
    } else if (built_in == spv::BuiltInHelperInvocation) {
        entry.requirements.push_back({PGFX_FEATURE_DERIVATIVE_CONTROL, "the built-in HelperInvocation"});
    }
}

bool is_per_patch(const Reflection& module, uint32_t variable) {
    const Type& type = module.type(module.stored_type(variable));
    return module.parsed.has_decoration(variable, spv::DecorationPatch) ||
           (type.basetype == Type::Struct && module.parsed.has_member_decoration(type.self, 0, spv::DecorationPatch));
}

void sort_by_location(std::vector<pgfx_variable_info>& list) {
    std::ranges::sort(list, {}, [](const pgfx_variable_info& variable) {
        return uint64_t{variable.location} << 32 | variable.first_component;
    });
}

} // namespace

void reflect_varyings(const Reflection& module, std::span<const uint32_t> interface, const Usage& usage,
                      EntryPoint& entry) {
    Flattener inputs(module, entry, entry.inputs);
    Flattener outputs(module, entry, entry.outputs);
    // Before SPIR-V 1.4 an interface may list a variable twice.
    for (const uint32_t variable : std::set(interface.begin(), interface.end())) {
        const bool is_input = module.storage_class(variable) == spv::StorageClassInput;
        if (!is_input && module.storage_class(variable) != spv::StorageClassOutput) {
            continue;
        }
        const bool per_patch = is_per_patch(module, variable);
        const bool per_vertex = !per_patch && (entry.info.stage == PGFX_STAGE_TESS_CONTROL ||
                                               (entry.info.stage == PGFX_STAGE_TESS_EVALUATION && is_input));
        uint32_t type_id = module.stored_type(variable);
        if (per_vertex && is_array(module.type(type_id))) {
            type_id = module.type(type_id).parent_type;
        }
        if (module.parsed.get_decoration(variable, spv::DecorationIndex) != 0) {
            refuse_unsupported("an output for dual-source blending");
        }
        const Type& type = module.type(type_id);
        for (uint32_t member = 0; member < type.member_types.size(); ++member) {
            if (module.parsed.has_member_decoration(type.self, member, spv::DecorationBuiltIn)) {
                (is_input ? entry.input_block : entry.output_block)
                    .push_back(module.parsed.get_member_decoration(type.self, member, spv::DecorationBuiltIn));
            }
        }
        if (!is_input) {
            note_writes(module, variable, type_id, usage, entry.writes);
        }
        if (!module.parsed.has_decoration(variable, spv::DecorationBuiltIn)) {
            (is_input ? inputs : outputs).add(variable, type_id, per_patch);
        } else if (usage.variables.contains(variable)) {
            require_built_in(module.parsed.get_decoration(variable, spv::DecorationBuiltIn), entry);
        }
    }
    sort_by_location(entry.inputs);
    sort_by_location(entry.outputs);
}

} // namespace pgfx::shader
