#include "translator.hpp"

#include "stand_ins.hpp"

#include <algorithm>
#include <utility>

namespace pgfx::opengl::glsl {
namespace {

constexpr std::string_view declarations_mark = "// Declarations.";

spv::ExecutionModel model_of(pgfx_stages stage) {
    switch (stage) {
    case PGFX_STAGE_VERTEX:
        return spv::ExecutionModelVertex;
    case PGFX_STAGE_TESS_CONTROL:
        return spv::ExecutionModelTessellationControl;
    case PGFX_STAGE_TESS_EVALUATION:
        return spv::ExecutionModelTessellationEvaluation;
    case PGFX_STAGE_FRAGMENT:
        return spv::ExecutionModelFragment;
    default:
        return spv::ExecutionModelGLCompute;
    }
}

std::string lines(const std::set<std::string>& texts) {
    std::string all;
    for (const std::string& text : texts) {
        all.append(text).append("\n");
    }
    return all;
}

} // namespace

std::string vector_type(SPIRType::BaseType type, uint32_t count) {
    const std::string_view scalar = type == SPIRType::Float ? "float" : type == SPIRType::Int ? "int" : "uint";
    if (count == 1) {
        return std::string(scalar);
    }
    return std::string(scalar.substr(0, type == SPIRType::Float ? 0 : 1)) + "vec" + std::to_string(count);
}

std::string swizzle(uint32_t first, uint32_t count) {
    return std::string(".").append("xyzw", first, count);
}

Translator::Translator(std::vector<uint32_t> words, const Stage& stage, Pipeline& pipeline)
    : CompilerGLSL(std::move(words)), stage_(stage.stage), pipeline_(pipeline) {
    set_entry_point(stage.entry_point, model_of(stage_));
    configure();
    const auto active = get_active_interface_variables();
    set_enabled_interface_variables(active);
    for (const uint32_t id : std::set<uint32_t>(active.begin(), active.end())) {
        take_variable(get<SPIRVariable>(id));
    }
}

void Translator::configure() {
    options.version = pipeline_.dialect.version;
    options.enable_420pack_extension = false;
    options.enable_row_major_load_workaround = false;
    options.vertex.support_nonzero_base_instance = false;
    if (options.version < 430) {
        options.flatten_multidimensional_arrays = true;
        unset_execution_mode(spv::ExecutionModeDepthGreater); // These two are only hints.
        unset_execution_mode(spv::ExecutionModeDepthLess);
        // Without stores, early tests show only if the shader discards or writes depth.
        bool tests_show = get_execution_mode_bitset().get(spv::ExecutionModeDepthReplacing);
        ir.for_each_typed_id<spirv_cross::SPIRBlock>([&](uint32_t, const spirv_cross::SPIRBlock& block) {
            tests_show = tests_show || block.terminator == spirv_cross::SPIRBlock::Kill;
        });
        if (!tests_show) {
            unset_execution_mode(spv::ExecutionModeEarlyFragmentTests);
        }
    }
    add_header_line(std::string(declarations_mark));
}

void Translator::take_variable(SPIRVariable& variable) {
    const SPIRType& type = get_variable_data_type(variable);
    switch (variable.storage) {
    case spv::StorageClassInput:
    case spv::StorageClassOutput:
        return take_interface_variable(variable);
    case spv::StorageClassPushConstant:
        return take_block(variable);
    case spv::StorageClassUniform:
        if (!has_decoration(type.self, spv::DecorationBufferBlock)) {
            return take_block(variable);
        }
        [[fallthrough]];
    case spv::StorageClassStorageBuffer:
        set_name(type.self, join("Storage", stage_, "_", type.self));
        return assign_storage_unit(variable, ResourceKind::storage_buffer);
    case spv::StorageClassUniformConstant:
        if (type.basetype == SPIRType::Image && type.image.sampled == 2) {
            return assign_storage_unit(variable, ResourceKind::image);
        }
        variable.remapped_variable = true; // So that SPIRV-Cross doesn't declare it.
        opaques_[variable.self] = {.texture = {variable.self}};
        return;
    default:
        return;
    }
}

void Translator::assign_storage_unit(const SPIRVariable& variable, ResourceKind kind) {
    const size_t resource = add_resource({.kind = kind, .binding = binding_of(variable.self)});
    set_decoration(variable.self, spv::DecorationBinding, pipeline_.result.resources[resource].first_unit);
    // Stages may declare one binding differently, so they must not share its name.
    set_name(variable.self, join("storage", stage_, "_", variable.self));
}

Binding Translator::binding_of(uint32_t variable) const {
    const SPIRType& type = get_variable_data_type(get<SPIRVariable>(variable));
    return {get_decoration(variable, spv::DecorationDescriptorSet), get_decoration(variable, spv::DecorationBinding),
            type.array.empty() ? 1 : to_array_size_literal(type)};
}

size_t Translator::add_resource(Resource wanted) {
    std::vector<Resource>& resources = pipeline_.result.resources;
    for (size_t index = 0; index < resources.size(); ++index) {
        const Resource& known = resources[index];
        if (known.kind != wanted.kind) {
            continue;
        }
        if (known.binding == wanted.binding && known.sampler == wanted.sampler && known.type == wanted.type) {
            return index;
        }
        wanted.first_unit += known.unit_count();
    }
    resources.push_back(std::move(wanted));
    return resources.size() - 1;
}

void Translator::emit_instruction(const spirv_cross::Instruction& instruction) {
    const auto op = static_cast<spv::Op>(instruction.op);
    const Operands operands(stream(instruction), instruction.length);
    const bool done = emit_block_access(op, operands) || track_opaque(op, operands) ||
                      emit_texture_access(op, operands) || emit_demotion(op, operands) ||
                      emit_level_store(op, operands) || emit_extended_arithmetic(instruction) ||
                      (op == spv::OpExtInst && emit_interpolation(operands));
    if (!done) {
        CompilerGLSL::emit_instruction(instruction);
    }
}

// SPIRV-Cross refuses these before GLSL 400, but they have stand-ins.
bool Translator::emit_extended_arithmetic(const spirv_cross::Instruction& instruction) {
    if (instruction.op < spv::OpIAddCarry || instruction.op > spv::OpSMulExtended) {
        return false;
    }
    const uint32_t version = std::exchange(options.version, 450);
    CompilerGLSL::emit_instruction(instruction);
    options.version = version;
    return true;
}

// SPIRV-Cross knows the extension only as Vulkan's.
bool Translator::emit_demotion(spv::Op op, Operands operands) {
    if (op == spv::OpDemoteToHelperInvocationEXT) {
        statement("demote;");
    } else if (op == spv::OpIsHelperInvocationEXT) {
        emit_op(operands[0], operands[1], "helperInvocationEXT()", false);
    } else {
        return false;
    }
    require_extension_internal("GL_EXT_demote_to_helper_invocation");
    return true;
}

// GLSL can't initialise a shared variable, and SPIRV-Cross drops the initialiser in silence.
void Translator::zero_shared_variables() {
    std::string statements;
    ir.for_each_typed_id<SPIRVariable>([&](uint32_t id, const SPIRVariable& variable) {
        if (variable.storage == spv::StorageClassWorkgroup && variable.initializer != 0 &&
            !is_hidden_variable(variable)) {
            statements += zeroing(to_name(id), get_variable_data_type(variable));
        }
    });
    if (!statements.empty()) {
        prologue_ += join("    if (gl_LocalInvocationIndex == 0u) {", statements, " }\n    barrier();\n");
    }
}

std::string Translator::zeroing(const std::string& place, const SPIRType& type, uint32_t depth) {
    if (!type.array.empty()) {
        const std::string index = join("zeroed", depth);
        return join(" for (int ", index, " = 0; ", index, " < ", place, ".length(); ++", index, ") {",
                    zeroing(join(place, "[", index, "]"), get<SPIRType>(type.parent_type), depth + 1), " }");
    }
    if (type.basetype != SPIRType::Struct) {
        return join(" ", place, " = ", type_to_glsl(type), "(0);");
    }
    std::string statements;
    for (uint32_t member = 0; member < type.member_types.size(); ++member) {
        statements +=
            zeroing(join(place, ".", to_member_name(type, member)), get<SPIRType>(type.member_types[member]), depth);
    }
    return statements;
}

std::string Translator::finish() {
    connect_inputs();
    connect_outputs();
    std::string text = compile();
    zero_shared_variables();
    if (feeds_rasteriser()) {
        connect_rasteriser();
    }
    if (stage_ == PGFX_STAGE_FRAGMENT && pipeline_.samples == 1 && active_output_builtins.get(spv::BuiltInSampleMask)) {
        epilogue_ += "    if ((gl_SampleMask[0] & 1) == 0) discard;\n"; // OpenGL ignores the mask of a lone sample.
    }
    std::string header = lines(declarations_);
    if (options.version == 330) {
        if (!forced_extensions.empty()) {
            throw spirv_cross::CompilerError("it needs " + forced_extensions.front());
        }
        header += stand_ins_for(text);
    }
    // Only main may hold a control shader's barriers, and nothing needs to come before or after it.
    if (!prologue_.empty() || !epilogue_.empty()) {
        header += "#define main shader_main\n";
        text += join("#undef main\n", lines(interface_), "\nvoid main()\n{\n", prologue_, "    shader_main();\n",
                     epilogue_, "}\n");
    }
    return text.replace(text.find(declarations_mark), declarations_mark.size(), header);
}

} // namespace pgfx::opengl::glsl
