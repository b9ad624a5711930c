// The walk over a shader. TGSI can only break out of the innermost loop, so a construct that is left from inside
// another becomes a loop that runs once, and a leave that crosses loops sets a flag which each of them passes on.
#include "emitter.hpp"
#include "lifetimes.hpp"

namespace pgfx::virgl::tgsi {
namespace {

using ir::Op;

// Whether a leave is the last thing that its construct would do anyway.
bool falls_through(const ir::Node& leave) {
    const ir::Node* node = &leave;
    for (; node->block->owner != leave.parent; node = node->block->owner) {
        const ir::Node* owner = node->block->owner;
        if (owner->op == Op::loop || owner->block->nodes.back() != owner) {
            return false;
        }
    }
    return leave.parent->op != Op::loop;
}

const char* processor_name(ir::Stage stage) {
    constexpr std::array names = {"VERT", "TESS_CTRL", "TESS_EVAL", "FRAG", "COMP"};
    return names.at(static_cast<size_t>(stage));
}

} // namespace

Emitter::Emitter(const ir::Shader& shader, const StagePlan& plan, Program& program)
    : shader_(shader), summary_(shader.summary), plan_(plan), program_(program),
      stage_{
          .stage = summary_.stage, .first_storage_buffer = plan.first_storage_buffer, .first_image = plan.first_image},
      code_(summary_.scratch_bytes / 4 + static_cast<uint32_t>(shader.tables.size())), registers_(shader.nodes.size()),
      deaths_(find_deaths(shader)) {}

Stage Emitter::run() {
    declare_properties();
    declare_interface();
    for (size_t word = 0; word < shader_.tables.size(); ++word) {
        code_.move({indexed("TEMP", summary_.scratch_bytes / 4 + word)}, code_.integer(shader_.tables[word]));
    }
    // TGSI has no demotion, so the invocation runs on with its stores off, and is killed at the end.
    if (summary_.discards) {
        demoted_ = code_.take_temporary();
        code_.move(demoted_, code_.integer(0));
    }
    if (plan_.state.samples == 1 && summary_.writes(ir::BuiltIn::sample_mask)) {
        lone_sample_mask_ = code_.take_temporary();
        code_.move(*lone_sample_mask_, code_.integer(1));
    }
    if (summary_.zeroes_shared && summary_.shared_bytes != 0) {
        zero_shared_memory();
    }
    if (summary_.zeroes_scratch && summary_.scratch_bytes != 0) {
        zero_scratch_memory();
    }
    emit_block(shader_.body());
    if (lone_sample_mask_) {
        const Scalar kept = code_.compute("AND", {*lone_sample_mask_, code_.integer(1)});
        if_then(code_.compute("USEQ", {kept, code_.integer(0)}), [&] { code_.emit("KILL"); });
    }
    if (summary_.discards) {
        if_then(demoted_, [&] { code_.emit("KILL"); });
    }
    // The host binds a storage texel buffer by way of the texture unit that it used last, so that one must be spare.
    if (!texture_targets_.empty() && texture_targets_.back() == "BUFFER" && stage_.textures.size() < 32) {
        code_.declare("DCL " + indexed("SAMP", stage_.textures.size()));
        code_.declare("DCL " + indexed("SVIEW", stage_.textures.size()) + ", BUFFER, FLOAT");
        stage_.textures.push_back(stage_.textures.back());
    }
    declare_memory();
    stage_.text = code_.finish(processor_name(summary_.stage));
    stage_.token_count = code_.token_count();
    return std::move(stage_);
}

void Emitter::emit_block(const ir::Block& block) {
    for (const ir::Node* node : block.nodes) {
        if (node->type != ir::Type::none) {
            registers_[node->id] = code_.take_temporary();
        }
        for (const ir::Node* result : node->results) {
            if (result != nullptr) {
                registers_[result->id] = code_.take_temporary();
            }
        }
        emit_node(*node);
        code_.release_scratch();
        for (const ir::Node* dead : deaths_[node->id]) {
            code_.release(registers_[dead->id]);
        }
    }
}

void Emitter::emit_node(const ir::Node& node) {
    const Scalar& result = registers_[node.id];
    switch (node.op) {
    case Op::branch:
    case Op::loop:
    case Op::scope:
        return emit_construct(node);
    case Op::leave:
        return emit_leave(node);
    case Op::repeat:
        return emit_repeat(node);
    case Op::load_input:
        return code_.move(result, load_input(node));
    case Op::load_output:
        return code_.move(result, load_output(node));
    case Op::store_output:
        return store_output(node);
    case Op::load:
    case Op::store:
    case Op::atomic:
    case Op::buffer_size:
        return emit_memory(node);
    case Op::demote:
        return code_.move(demoted_, code_.integer(UINT32_MAX));
    case Op::is_helper: {
        const Scalar helper = code_.compute("USNE", {system_value("HELPER_INVOCATION"), code_.integer(0)});
        return code_.move(result, summary_.discards ? code_.compute("OR", {helper, demoted_}) : helper);
    }
    case Op::barrier:
        return code_.emit("BARRIER");
    case Op::memory_barrier: {
        constexpr uint32_t every_kind_of_memory = 0xF;
        return code_.emit("MEMBAR", {code_.integer(every_kind_of_memory).source()});
    }
    default:
        if (ir::is_image(node.op)) {
            return emit_image(node);
        }
        return code_.move(result, ir::is_interpolation(node.op) ? interpolate(node) : emit_arithmetic(node));
    }
}

void Emitter::emit_construct(const ir::Node& node) {
    for (size_t index = 0; index < node.parameters.size(); ++index) {
        const Scalar& parameter = registers_[node.parameters[index]->id] = code_.take_temporary();
        code_.move(parameter, value(node.operands[index]));
    }
    const bool breakable = node.op == Op::loop || !std::ranges::all_of(node.leaves, [](const ir::Node* leave) {
                               return falls_through(*leave);
                           });
    if (breakable) {
        breakables_.push_back({&node, code_.take_temporary()});
        code_.move(breakables_.back().leaving, code_.integer(0));
        code_.emit("BGNLOOP");
    }
    if (node.op == Op::branch) {
        if_then(value(node.operands[0]), [&] {
            emit_block(*node.body);
            code_.emit("ELSE");
            emit_block(*node.otherwise);
        });
    } else {
        emit_block(*node.body);
    }
    if (breakable) {
        if (node.op != Op::loop) {
            code_.emit("BRK");
        }
        code_.emit("ENDLOOP");
        for (const size_t outer : breakables_.back().crossed) {
            if_then(breakables_[outer].leaving, [&] { code_.emit("BRK"); });
        }
        code_.release(breakables_.back().leaving);
        breakables_.pop_back();
    }
    for (const ir::Node* parameter : node.parameters) {
        code_.release(registers_[parameter->id]);
    }
}

void Emitter::emit_leave(const ir::Node& node) {
    const auto& results = node.parent->results;
    for (size_t index = 0; index < results.size(); ++index) {
        if (results[index] != nullptr) {
            code_.move(registers_[results[index]->id], value(node.operands[index]));
        }
    }
    const auto target =
        static_cast<size_t>(std::ranges::find(breakables_, node.parent, &Breakable::construct) - breakables_.begin());
    if (target == breakables_.size()) {
        return;
    }
    if (target + 1 < breakables_.size()) {
        code_.move(breakables_[target].leaving, code_.integer(UINT32_MAX));
    }
    for (size_t inner = target + 1; inner < breakables_.size(); ++inner) {
        find_or_add(breakables_[inner].crossed, target);
    }
    code_.emit("BRK");
}

// A parameter's next value may be another parameter, so all are read before any is written.
void Emitter::emit_repeat(const ir::Node& node) {
    std::vector<Scalar> next;
    next.reserve(node.operands.size());
    for (const ir::Node* operand : node.operands) {
        next.push_back(operand->op == Op::parameter ? code_.compute("MOV", {value(operand)}) : value(operand));
    }
    for (size_t index = 0; index < next.size(); ++index) {
        code_.move(registers_[node.parent->parameters[index]->id], next[index]);
    }
}

void Emitter::if_then(const Scalar& condition, const std::function<void()>& then) {
    code_.emit("UIF", {condition.source()});
    then();
    code_.emit("ENDIF");
}

void Emitter::unless_demoted(const std::function<void()>& then) {
    if (summary_.discards) {
        if_then(code_.compute("NOT", {demoted_}), then);
    } else {
        then();
    }
}

// An index that is known only when the shader runs becomes a test for each element.
void Emitter::for_each_element(const ir::Binding& binding, const ir::Node* element,
                               const std::function<void(Element)>& emit) {
    if (element == nullptr || element->op == Op::constant) {
        emit({binding.group, binding.binding, element != nullptr ? element->immediate : 0});
        return;
    }
    for (uint32_t index = 0; index < binding.count; ++index) {
        if_then(code_.compute("USEQ", {value(element), code_.integer(index)}),
                [&] { emit({binding.group, binding.binding, index}); });
    }
}

// A boolean is all ones or zero.
Scalar Emitter::value(const ir::Node* node) {
    if (node == nullptr || node->op == Op::undefined) {
        return code_.integer(0);
    }
    if (node->op == Op::constant) {
        return code_.integer(node->type == ir::Type::boolean && node->immediate != 0 ? UINT32_MAX : node->immediate);
    }
    return registers_[node->id];
}

Scalar Emitter::constant(Constant::Kind kind, uint32_t index) {
    const uint32_t position = find_or_add(stage_.constants, {kind, index});
    return {indexed("CONST", position / 4), position % 4};
}

} // namespace pgfx::virgl::tgsi
