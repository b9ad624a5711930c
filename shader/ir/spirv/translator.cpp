#include "shader/ir/spirv/translator.hpp"

#include "shader/ir/passes.hpp"

namespace pgfx::ir {
namespace spirv {
namespace {

constexpr uint32_t max_value_words = 16384;

/// A position must not depend on what else its shader computes.
bool is_regrouped(Stage stage) {
    return stage == Stage::fragment || stage == Stage::compute;
}

} // namespace

Translator::Translator(const Module& module, const Source& source, Shader& shader, std::set<Id>& in_scratch)
    : module_(module), source_(source), shader_(shader), in_scratch_(in_scratch), builder_(shader) {
    builder_.fuses = !is_regrouped(source.stage);
    items_.reserve(module.instructions().size());
}

void Translator::run() {
    shader_.summary.stage = source_.stage;
    entry_point_ = &find_entry_point();
    for (const Instruction& instruction : module_.instructions()) {
        if (instruction.opcode == spv::OpFunction) {
            break;
        }
        declare(instruction);
    }
    // These may name constants, which are declared after them.
    for (const Instruction& instruction : module_.instructions()) {
        const bool is_mode = instruction.opcode == spv::OpExecutionMode || instruction.opcode == spv::OpExecutionModeId;
        if (is_mode && instruction[0] == (*entry_point_)[1]) {
            apply_execution_mode(instruction);
        }
    }
    call((*entry_point_)[1], {});
    if (reachable_) {
        store_outputs();
    }
}

void Translator::translate(const Instruction& instruction) {
    switch (instruction.opcode) {
    case spv::OpNop:
    case spv::OpLine:
    case spv::OpNoLine:
    case spv::OpSelectionMerge:
    case spv::OpLoopMerge:
        return;
    case spv::OpPhi: {
        const auto first = slots_.begin() + phi_slots_.at(instruction.result);
        return define(instruction, Scalars(first, first + type(instruction.type).words));
    }
    case spv::OpFunctionCall:
        return define(instruction, call(instruction[0], instruction.operands.subspan(1)));
    case spv::OpVariable:
        return declare_variable(instruction);
    case spv::OpDemoteToHelperInvocation:
        builder_.add({.op = Op::demote});
        return;
    case spv::OpIsHelperInvocationEXT:
        return define(instruction, {builder_.add({.op = Op::is_helper, .type = Type::boolean})});
    case spv::OpExtInst:
        return translate_extended(instruction);
    default:
        if (!translate_memory(instruction) && !translate_composite(instruction) && !translate_arithmetic(instruction) &&
            !translate_image(instruction) && !translate_atomic(instruction)) {
            module_.refuse(instruction);
        }
    }
}

const Item& Translator::item(Id id) const {
    const auto found = items_.find(id);
    if (found == items_.end()) {
        module_.refuse(module_.definition(id));
    }
    return found->second;
}

void Translator::define(const Instruction& instruction, Scalars values) {
    items_[instruction.result].scalars = std::move(values);
}

Scalars Translator::zeros(Id type_id) {
    const TypeInfo& declared = type(type_id);
    if (declared.words > max_value_words) {
        module_.refuse(module_.definition(type_id),
                       "a value may have " + std::to_string(max_value_words) + " scalars at most");
    }
    if (declared.scalar != Type::none) {
        Scalars values(declared.words, builder_.constant(declared.scalar, 0));
        return values;
    }
    Scalars values;
    const size_t parts = declared.opcode == spv::OpTypeStruct ? declared.members.size() : declared.count;
    for (size_t part = 0; part < parts && values.size() < declared.words; ++part) {
        const Scalars inner = zeros(declared.opcode == spv::OpTypeStruct ? declared.members[part] : declared.element);
        values.insert(values.end(), inner.begin(), inner.end());
    }
    return values;
}

} // namespace spirv

Shader lower(const Source& source) {
    const spirv::Module module(source.words);
    std::set<spirv::Id> in_scratch;
    while (true) {
        Shader shader;
        const size_t known = in_scratch.size();
        spirv::Translator(module, source, shader, in_scratch).run();
        if (in_scratch.size() != known) {
            continue;
        }
        clean_up(shader);
        if (spirv::is_regrouped(source.stage)) {
            shader = regroup_products(shader);
            clean_up(shader);
        }
        summarize(shader);
        return shader;
    }
}

} // namespace pgfx::ir
