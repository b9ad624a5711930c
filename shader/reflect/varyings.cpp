#include "reflection.hpp"

#include <algorithm>

namespace pgfx::shader {
namespace {

// Turns variables into one record for each location, by the rules of "Location Assignment" in the Vulkan specification.
class Flattener {
public:
    Flattener(const Reflection& module, EntryPoint& entry) : module_(module), entry_(entry) {}

    void add(uint32_t variable, uint32_t type_id, bool per_patch) {
        const spirv_cross::ParsedIR& parsed = module_.parsed;
        location_ = parsed.get_decoration(variable, spv::DecorationLocation);
        variable_ = variable;
        per_patch_ = per_patch;
        add_part(type_id, {parsed.get_name(variable), {}, parsed.get_decoration(variable, spv::DecorationComponent)});
    }

    // By location and component.
    void finish(std::vector<pgfx_variable_info>& list, Interface& interface) {
        std::ranges::sort(records_, {}, [](const Record& record) {
            return uint64_t{record.info.location} << 32 | record.info.first_component;
        });
        for (Record& record : records_) {
            list.push_back(record.info);
            interface.placements.push_back(std::move(record.placement));
        }
    }

private:
    struct Part {
        std::string name;
        std::vector<Nesting> path;
        uint32_t component;

        std::vector<Nesting> path_to(const Nesting& inner) const {
            std::vector<Nesting> longer = path;
            longer.push_back(inner);
            return longer;
        }
    };

    struct Record {
        pgfx_variable_info info;
        Placement placement;
    };

    void add_part(uint32_t type_id, const Part& part) {
        // Far beyond any device's limit, and near enough to keep a huge type from taking long.
        if (++parts_ > 4096) {
            refuse_unsupported("an input or output as large as \"" + as_utf8(part.name.substr(0, 80)) + "\"");
        }
        const Type& type = module_.type(type_id);
        if (is_array(type) || type.columns > 1) {
            add_elements(type, part);
        } else if (type.basetype == Type::Struct) {
            add_members(type, part);
        } else {
            records_.push_back({{.name = keep_name(entry_, part.name),
                                 .location = location_++,
                                 .first_component = part.component,
                                 .component_count = type.vecsize,
                                 .scalar_type = scalar_type_of(type),
                                 .per_patch = per_patch_},
                                {variable_, part.path}});
        }
    }

    void add_elements(const Type& type, const Part& whole) {
        const uint32_t count = is_array(type) ? module_.length(type) : type.columns;
        const Nesting::Kind kind = is_array(type) ? Nesting::Kind::array : Nesting::Kind::matrix;
        for (uint32_t index = 0; index < count; ++index) {
            add_part(type.parent_type, {whole.name + "[" + std::to_string(index) + "]",
                                        whole.path_to({kind, index, count}), whole.component});
        }
    }

    void add_members(const Type& type, const Part& whole) {
        const spirv_cross::ParsedIR& parsed = module_.parsed;
        const bool is_block = parsed.has_decoration(type.self, spv::DecorationBlock);
        const Nesting::Kind kind = is_block ? Nesting::Kind::block : Nesting::Kind::structure;
        const auto count = static_cast<uint32_t>(type.member_types.size());
        for (uint32_t member = 0; member < count; ++member) {
            if (parsed.has_member_decoration(type.self, member, spv::DecorationBuiltIn)) {
                continue;
            }
            if (parsed.has_member_decoration(type.self, member, spv::DecorationLocation)) {
                location_ = parsed.get_member_decoration(type.self, member, spv::DecorationLocation);
            }
            const std::string& name = parsed.get_member_name(type.self, member);
            add_part(type.member_types[member],
                     {whole.name.empty() ? name : (whole.name + ".").append(name), whole.path_to({kind, member, count}),
                      parsed.get_member_decoration(type.self, member, spv::DecorationComponent)});
        }
    }

    const Reflection& module_;
    EntryPoint& entry_;
    std::vector<Record> records_;
    uint32_t variable_ = 0;
    uint32_t location_ = 0;
    uint32_t parts_ = 0;
    bool per_patch_ = false;
};

void note_built_in(const Reflection& module, uint32_t built_in, uint32_t type_id, Interface& interface) {
    const Type& type = module.type(type_id);
    const uint32_t length = is_array(type) ? module.length(type) : 1;
    if (built_in == spv::BuiltInClipDistance) {
        interface.clip_distances = length;
    } else if (built_in == spv::BuiltInCullDistance) {
        interface.cull_distances = length;
    } else if (built_in == spv::BuiltInSampleMask && length > 1) {
        refuse_unsupported("a SampleMask of " + std::to_string(length) + " words");
    }
}

void note_built_ins(const Reflection& module, uint32_t variable, uint32_t type_id, Interface& interface) {
    const spirv_cross::ParsedIR& parsed = module.parsed;
    if (parsed.has_decoration(variable, spv::DecorationBuiltIn)) {
        note_built_in(module, parsed.get_decoration(variable, spv::DecorationBuiltIn), type_id, interface);
    }
    const Type& type = module.type(type_id);
    for (uint32_t member = 0; member < type.member_types.size(); ++member) {
        if (parsed.has_member_decoration(type.self, member, spv::DecorationBuiltIn)) {
            interface.built_in_block.push_back(parsed.get_member_decoration(type.self, member, spv::DecorationBuiltIn));
            note_built_in(module, interface.built_in_block.back(), type.member_types[member], interface);
        }
    }
}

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

} // namespace

void reflect_varyings(const Reflection& module, std::span<const uint32_t> interface, const Usage& usage,
                      EntryPoint& entry) {
    Flattener inputs(module, entry);
    Flattener outputs(module, entry);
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
        note_built_ins(module, variable, type_id, is_input ? entry.input_interface : entry.output_interface);
        if (!is_input) {
            note_writes(module, variable, type_id, usage, entry.writes);
        }
        if (!module.parsed.has_decoration(variable, spv::DecorationBuiltIn)) {
            (is_input ? inputs : outputs).add(variable, type_id, per_patch);
        } else if (usage.variables.contains(variable)) {
            require_built_in(module.parsed.get_decoration(variable, spv::DecorationBuiltIn), entry);
        }
    }
    inputs.finish(entry.inputs, entry.input_interface);
    outputs.finish(entry.outputs, entry.output_interface);
    // The validator looks at locations in the other stages only.
    if (entry.info.stage == PGFX_STAGE_COMPUTE && !(entry.inputs.empty() && entry.outputs.empty())) {
        refuse_invalid("a compute shader has an input or output that is not a built-in");
    }
}

} // namespace pgfx::shader
