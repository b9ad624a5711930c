#include "entry_point.hpp"

#include "limits.hpp"
#include "reflection.hpp"

#include <spirv_cross/spirv_parser.hpp>

#include <algorithm>

namespace pgfx::shader {
namespace {

struct Stage {
    spv::ExecutionModel model;
    pgfx_stages stage;
    pgfx_features features;
    const char* cause;
};

constexpr pgfx_features tessellation = PGFX_FEATURE_DRAW | PGFX_FEATURE_TESSELLATION;

constexpr Stage stages[] = {
    {spv::ExecutionModelVertex, PGFX_STAGE_VERTEX, PGFX_FEATURE_DRAW, "a vertex shader"},
    {spv::ExecutionModelTessellationControl, PGFX_STAGE_TESS_CONTROL, tessellation, "a tessellation shader"},
    {spv::ExecutionModelTessellationEvaluation, PGFX_STAGE_TESS_EVALUATION, tessellation, "a tessellation shader"},
    {spv::ExecutionModelFragment, PGFX_STAGE_FRAGMENT, PGFX_FEATURE_DRAW, "a fragment shader"},
    {spv::ExecutionModelGLCompute, PGFX_STAGE_COMPUTE, PGFX_FEATURE_COMPUTE, "a compute shader"},
};

// What SPIRV-Cross gets: the names, decorations and types, with each constant as an undefined value. That spares it
// the function bodies, and the constant expressions, on some of which it aborts.
std::vector<uint32_t> extract_declarations(std::span<const uint32_t> words, const Instructions& instructions) {
    std::vector<uint32_t> declarations(words.begin(), words.begin() + header_words);
    const auto add = [&](spv::Op op, std::span<const uint32_t> operands) {
        declarations.push_back((operands.size() + 1) << spv::WordCountShift | op);
        declarations.insert(declarations.end(), operands.begin(), operands.end());
    };
    for (const auto& [op, operands] : instructions.globals()) {
        if (op == spv::OpEntryPoint || op == spv::OpName || op == spv::OpMemberName ||
            (op >= spv::OpDecorate && op <= spv::OpGroupMemberDecorate) ||
            (op >= spv::OpTypeVoid && op <= spv::OpTypePointer)) {
            add(op, operands);
        } else if (op >= spv::OpConstantTrue && op <= spv::OpSpecConstantOp) {
            add(spv::OpUndef, operands.first(2));
        }
    }
    return declarations;
}

bool is_specialization_constant(const spirv_cross::ParsedIR& parsed, const Instruction& instruction) {
    return instruction.op >= spv::OpSpecConstantTrue && instruction.op <= spv::OpSpecConstant &&
           parsed.has_decoration(instruction[1], spv::DecorationSpecId);
}

std::unordered_map<uint32_t, uint32_t> find_overrides(const Instructions& instructions,
                                                      const spirv_cross::ParsedIR& parsed,
                                                      std::span<const pgfx_constant> constants) {
    std::unordered_map<uint32_t, uint32_t> overrides;
    for (const Instruction& instruction : instructions.globals()) {
        if (is_specialization_constant(parsed, instruction)) {
            const uint32_t id = parsed.get_decoration(instruction[1], spv::DecorationSpecId);
            if (const auto found = std::ranges::find(constants, id, &pgfx_constant::id); found != constants.end()) {
                overrides[instruction[1]] = found->value.u32;
            }
        }
    }
    return overrides;
}

void reflect_constants(const Reflection& module, EntryPoint& entry) {
    std::map<uint32_t, pgfx_constant_info> by_id;
    for (const Instruction& instruction : module.instructions.globals()) {
        if (!is_specialization_constant(module.parsed, instruction)) {
            continue;
        }
        const uint32_t id = module.parsed.get_decoration(instruction[1], spv::DecorationSpecId);
        // glslang gives local_size_x_id a nameless constant of its own, beside any named one with that id.
        pgfx_constant_info& constant = by_id[id];
        if (constant.name == nullptr || *constant.name == '\0') {
            constant = {.name = keep_name(entry, module.parsed.get_name(instruction[1])),
                        .id = id,
                        .scalar_type = scalar_type_of(module.type(instruction[0])),
                        .default_value = {instruction.op == spv::OpSpecConstantTrue ? 1 : instruction[2]}};
        }
    }
    for (const auto& [id, constant] : by_id) {
        entry.constants.push_back(constant);
    }
}

void reflect_mode(const Reflection& module, const Instruction& mode, EntryPoint& entry) {
    using Modes = TessellationModes;
    Modes& modes = entry.tessellation;
    // clang-format off
    switch (mode[1]) {
    case spv::ExecutionModeTriangles: modes.domain = Modes::Domain::triangles; break;
    case spv::ExecutionModeQuads: modes.domain = Modes::Domain::quads; break;
    case spv::ExecutionModeIsolines: modes.domain = Modes::Domain::isolines; break;
    case spv::ExecutionModeSpacingEqual: modes.spacing = Modes::Spacing::equal; break;
    case spv::ExecutionModeSpacingFractionalEven: modes.spacing = Modes::Spacing::fractional_even; break;
    case spv::ExecutionModeSpacingFractionalOdd: modes.spacing = Modes::Spacing::fractional_odd; break;
    case spv::ExecutionModeVertexOrderCw: modes.order = Modes::Order::clockwise; break;
    case spv::ExecutionModeVertexOrderCcw: modes.order = Modes::Order::counter_clockwise; break;
    case spv::ExecutionModePointMode: modes.point_mode = true; break;
    case spv::ExecutionModeOutputVertices: entry.info.output_control_points = mode[2]; break;
    default: break;
    }
    // clang-format on
    for (uint32_t axis = 0; axis < 3; ++axis) {
        if (mode[1] == spv::ExecutionModeLocalSize) {
            entry.info.workgroup_size[axis] = mode[2 + axis];
        } else if (mode[1] == spv::ExecutionModeLocalSizeId) {
            entry.info.workgroup_size[axis] = module.constants.scalar(mode[2 + axis]);
        }
    }
}

// A constant that is decorated as the built-in takes precedence over the execution modes.
void reflect_workgroup(const Reflection& module, const Usage& usage, pgfx_entry_point_info& info) {
    for (const Instruction& constant : module.instructions.globals()) {
        if ((constant.op == spv::OpConstantComposite || constant.op == spv::OpSpecConstantComposite) &&
            module.parsed.get_decoration(constant[1], spv::DecorationBuiltIn) == spv::BuiltInWorkgroupSize) {
            for (uint32_t axis = 0; axis < 3; ++axis) {
                info.workgroup_size[axis] = module.constants.scalar(constant[1], axis);
            }
        }
    }
    const auto [x, y, z] = info.workgroup_size;
    if (x == 0 || y == 0 || z == 0) {
        refuse_invalid("the workgroup of \"" + std::string(info.name) + "\" is empty: its size is " +
                       std::to_string(x) + " x " + std::to_string(y) + " x " + std::to_string(z));
    }
    info.workgroup_bytes = workgroup_bytes(module, usage);
}

uint32_t push_constant_bytes(const Reflection& module, const Usage& usage) {
    uint32_t bytes = 0;
    for (const auto& [variable, use] : usage.variables) {
        if (module.storage_class(variable) == spv::StorageClassPushConstant) {
            bytes = std::max(bytes, block_bytes(module, module.stored_type(variable)));
        }
    }
    return bytes;
}

void publish_lists(EntryPoint& entry) {
    pgfx_entry_point_info& info = entry.info;
    info.inputs = entry.inputs.data();
    info.input_count = entry.inputs.size();
    info.outputs = entry.outputs.data();
    info.output_count = entry.outputs.size();
    info.bindings = entry.bindings.data();
    info.binding_count = entry.bindings.size();
    info.constants = entry.constants.data();
    info.constant_count = entry.constants.size();
    for (const Requirement& requirement : entry.requirements) {
        info.features |= requirement.features;
    }
}

void reflect_entry_point(const Reflection& module, const Instruction& declaration, EntryPoint& entry) {
    const std::string name = declaration.text(2);
    entry.info.name = keep_name(entry, name);
    if (name != entry.info.name) {
        refuse_invalid("the SPIR-V is invalid: the name of the entry point \"" + as_utf8(name) + "\" is not UTF-8");
    }
    const auto* stage = std::ranges::find(stages, static_cast<spv::ExecutionModel>(declaration[0]), &Stage::model);
    if (stage == std::end(stages)) {
        refuse_unsupported("the stage of the entry point \"" + name + "\"");
    }
    entry.info.stage = stage->stage;
    entry.requirements.push_back({stage->features, stage->cause});

    const uint32_t function = declaration[1];
    const Usage usage = find_usage(module.instructions, module.constants, function);
    if (usage.gathers || usage.queries_lod) {
        entry.requirements.push_back({PGFX_FEATURE_TEXTURE_GATHER, usage.gathers ? "a gather" : "a LOD query"});
    }
    for (const Instruction& mode : module.instructions.globals()) {
        if ((mode.op == spv::OpExecutionMode || mode.op == spv::OpExecutionModeId) && mode[0] == function) {
            reflect_mode(module, mode, entry);
        }
    }
    if (stage->stage == PGFX_STAGE_COMPUTE) {
        reflect_workgroup(module, usage, entry.info);
    }
    entry.info.push_constant_bytes = push_constant_bytes(module, usage);
    reflect_varyings(module, declaration.from(2 + name.size() / sizeof(uint32_t) + 1), usage, entry);
    reflect_bindings(module, usage, entry);
    reflect_constants(module, entry);
    publish_lists(entry);
}

} // namespace

std::vector<std::shared_ptr<const EntryPoint>> reflect_entry_points(std::span<const uint32_t> words,
                                                                    const Instructions& instructions,
                                                                    std::span<const Requirement> requirements,
                                                                    std::span<const pgfx_constant> constants,
                                                                    std::optional<size_t> only) try {
    spirv_cross::Parser parser(extract_declarations(words, instructions));
    parser.parse();
    const spirv_cross::ParsedIR& parsed = parser.get_parsed_ir();
    const Constants values(instructions, find_overrides(instructions, parsed, constants));
    check_specialized_limits(instructions, values);
    const Reflection module{instructions, parsed, values};

    std::vector<std::shared_ptr<const EntryPoint>> entry_points;
    std::set<std::pair<pgfx_stages, std::string_view>> seen;
    size_t index = 0;
    for (const Instruction& declaration : instructions.globals()) {
        if (declaration.op != spv::OpEntryPoint || (only && *only != index++)) {
            continue;
        }
        const auto entry = std::make_shared<EntryPoint>();
        entry->requirements.assign(requirements.begin(), requirements.end());
        reflect_entry_point(module, declaration, *entry);
        if (!seen.emplace(entry->info.stage, entry->info.name).second) {
            refuse_invalid("the SPIR-V is invalid: two entry points of one stage are named \"" + declaration.text(2) +
                           "\"");
        }
        entry_points.push_back(entry);
    }
    return entry_points;
} catch (const spirv_cross::CompilerError& error) {
    throw Error(PGFX_ERROR_UNSUPPORTED, std::string("the SPIR-V can't be reflected: ") + error.what());
}

} // namespace pgfx::shader
