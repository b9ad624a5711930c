// Selections, switches, calls and returns. Every jump out of a construct becomes a leave.
#include "shader/ir/spirv/translator.hpp"

namespace pgfx::ir::spirv {
namespace {

constexpr size_t max_steps = 4'000'000;

const Instruction* merge_of(std::span<const Instruction> block, spv::Op opcode) {
    return block.size() > 1 && block[block.size() - 2].opcode == opcode ? &block[block.size() - 2] : nullptr;
}

bool contains(const std::vector<Id>& ids, Id id) {
    return std::ranges::find(ids, id) != ids.end();
}

} // namespace

void Translator::open(Op op, Id label, Node* condition) {
    frames_.push_back({.construct = builder_.open(op, condition), .label = label, .slot_count = slots_.size()});
}

void Translator::close() {
    const Frame frame = std::move(frames_.back());
    frames_.pop_back();
    reachable_ = !frame.arrivals.empty() && !abandoning_;
    if (abandoning_) {
        builder_.drop();
        return;
    }
    builder_.close(frame.construct);
    slots_.resize(frame.slot_count);
    Scalars values(frame.arrivals.size());
    for (size_t slot = 0; reachable_ && slot < frame.slot_count; ++slot) {
        std::ranges::transform(frame.arrivals, values.begin(), [&](const Scalars& slots) { return slots[slot]; });
        slots_[slot] = builder_.merge(frame.construct, values);
    }
}

void Translator::leave(size_t frame) {
    Frame& target = frames_[frame];
    abandoning_ |= target.unrolling && builder_.is_conditional_within(target.construct);
    builder_.leave(target.construct);
    target.arrivals.emplace_back(slots_.begin(), slots_.begin() + static_cast<ptrdiff_t>(target.slot_count));
    reachable_ = false;
}

/// An `if` that ends where a side runs out, or jumps to `label`.
void Translator::choose(Node* condition, Id label, const Body& if_true, const Body& if_false) {
    const auto run_side = [&](const Body& side) {
        reachable_ = true;
        if (side) {
            side();
        }
        if (reachable_) {
            leave(frames_.size() - 1);
        }
    };
    if (is_constant(condition)) {
        open(Op::scope, label);
        run_side(condition->immediate != 0 ? if_true : if_false);
    } else {
        open(Op::branch, label, condition);
        Scalars before = slots_;
        run_side(if_true);
        builder_.begin_otherwise(frames_.back().construct);
        slots_ = std::move(before);
        run_side(if_false);
    }
    close();
}

void Translator::take_edge(Id from, Id to) {
    for (const Instruction& phi : module_.block(to)) {
        if (phi.opcode != spv::OpPhi && phi.opcode != spv::OpLine && phi.opcode != spv::OpNoLine) {
            break;
        }
        for (size_t index = 0; phi.opcode == spv::OpPhi && index < phi.operands.size(); index += 2) {
            if (phi[index + 1] == from) {
                std::ranges::copy(scalars(phi[index]), slots_.begin() + phi_slots_.at(phi.result));
            }
        }
    }
}

std::optional<size_t> Translator::frame_ending_at(Id label) const {
    for (size_t frame = frames_.size(); frame-- > calls_.back().frame;) {
        if (frames_[frame].label == label) {
            return frame;
        }
    }
    return std::nullopt;
}

/// Translates from a block onwards, until every path has left the current construct.
void Translator::walk(Id label) {
    while (reachable_ && !abandoning_) {
        if (const auto frame = frame_ending_at(label)) {
            leave(*frame);
        } else if (const Instruction* merge = merge_of(module_.block(label), spv::OpLoopMerge)) {
            run_loop(label, *merge);
            label = (*merge)[0];
        } else {
            label = run_block(label);
        }
    }
    reachable_ = false;
}

/// Translates a block and the selection that it heads. Gives the block that follows, if the end is reachable.
Id Translator::run_block(Id label) {
    const auto block = module_.block(label);
    steps_ += block.size() + slots_.size() / 64;
    if (steps_ > max_steps) {
        throw Unsupported("the shader has more than " + std::to_string(max_steps) + " instructions once inlined");
    }
    for (const Instruction& instruction : block.first(block.size() - 1)) {
        builder_.exact = module_.has(instruction.result, spv::DecorationNoContraction);
        translate(instruction);
        if (!reachable_) {
            return 0;
        }
    }
    const Instruction& last = block.back();
    const Instruction* merge = merge_of(block, spv::OpSelectionMerge);
    switch (last.opcode) {
    case spv::OpBranch:
        take_edge(label, last[0]);
        return last[0];
    case spv::OpBranchConditional:
        return run_conditional(label, last, merge == nullptr ? 0 : (*merge)[0]);
    case spv::OpSwitch:
        if (merge == nullptr) {
            module_.refuse(last, "it has no merge block");
        }
        run_switch(label, last, (*merge)[0]);
        return (*merge)[0];
    default:
        end_function(last);
        return 0;
    }
}

Id Translator::run_conditional(Id label, const Instruction& branch, Id merge) {
    const auto go_to = [&](Id target) -> Body {
        return [this, label, target] {
            take_edge(label, target);
            walk(target);
        };
    };
    Node* condition = branch[1] == branch[2] ? builder_.boolean(true) : scalar(branch[0]);
    if (merge != 0) {
        choose(condition, merge, go_to(branch[1]), go_to(branch[2]));
        return merge;
    }
    // With no merge block, one side is a break, a continue or a back edge. The other goes on here.
    const bool stays_if_true = is_constant(condition) ? condition->immediate != 0 : !frame_ending_at(branch[1]);
    const Id next = stays_if_true ? branch[1] : branch[2];
    choose(condition, 0, stays_if_true ? Body() : go_to(branch[1]), stays_if_true ? go_to(branch[2]) : Body());
    if (reachable_) {
        take_edge(label, next);
    }
    return next;
}

/// The case that the one at `label` runs on into, or 0.
Id Translator::fallthrough_of(Id label, const std::vector<Id>& cases) const {
    std::set<Id> seen{label};
    std::vector<Id> pending{label};
    while (!pending.empty() && !frame_ending_at(label)) {
        const Id block = pending.back();
        pending.pop_back();
        for (const Id next : module_.successors(block)) {
            if (frame_ending_at(next) || !seen.insert(next).second) {
                continue;
            }
            if (contains(cases, next)) {
                return next;
            }
            pending.push_back(next);
        }
    }
    return 0;
}

/// A scope with an `if` for each case. A case that falls through ends its `if`, and the next one's condition includes
/// it.
void Translator::run_switch(Id label, const Instruction& instruction, Id merge) {
    std::vector<Id> cases;
    std::map<Id, Node*> conditions{{instruction[1], builder_.boolean(false)}};
    Node* any = builder_.boolean(false);
    for (size_t index = 2; index < instruction.operands.size(); index += 2) {
        Node* matches = builder_.apply(Op::ieq, scalar(instruction[0]), builder_.integer(instruction[index]));
        const auto [entry, is_new] = conditions.try_emplace(instruction[index + 1], builder_.boolean(false));
        entry->second = builder_.apply(Op::bit_or, entry->second, matches);
        any = builder_.apply(Op::bit_or, any, matches);
        if (is_new) {
            cases.push_back(entry->first);
        }
    }
    cases.push_back(instruction[1]);
    conditions[cases.back()] = builder_.apply(Op::bit_or, conditions[cases.back()], builder_.apply(Op::bit_not, any));

    open(Op::scope, merge);
    std::map<Id, Id> next;
    std::set<Id> fallen_into;
    for (const Id target : cases) {
        take_edge(label, target);
        fallen_into.insert(next[target] = fallthrough_of(target, cases));
    }
    size_t remaining = cases.size();
    for (const Id first : cases) {
        Node* runs = builder_.boolean(false);
        for (Id target = fallen_into.contains(first) ? 0 : first; target != 0 && reachable_; target = next[target]) {
            runs = --remaining == 0 ? builder_.boolean(true) : builder_.apply(Op::bit_or, runs, conditions[target]);
            choose(runs, next[target], [&] { walk(target); }, {});
        }
    }
    close();
}

void Translator::end_function(const Instruction& terminator) {
    if (terminator.opcode == spv::OpReturnValue) {
        std::ranges::copy(scalars(terminator[0]), slots_.begin() + calls_.back().result_slot);
    }
    if (terminator.opcode == spv::OpKill || terminator.opcode == spv::OpTerminateInvocation) {
        builder_.add({.op = Op::demote});
        for (Node*& slot : slots_) {
            slot = builder_.undefined(slot->type);
        }
        leave(0);
    } else {
        leave(calls_.back().frame);
    }
}

Scalars Translator::call(Id function, std::span<const uint32_t> arguments) {
    const Instruction& header = module_.definition(function);
    const TypeInfo& result_type = type(header.type);
    if (result_type.words == 0 && result_type.opcode != spv::OpTypeVoid && result_type.opcode != spv::OpTypeStruct) {
        module_.refuse(header, "it returns a pointer or an image");
    }
    calls_.push_back({.frame = frames_.size(), .result_slot = allocate_slots(zeros(header.type))});
    open(Op::scope, 0);
    Id entry = 0;
    for (const Instruction& instruction : module_.function(function)) {
        if (instruction.opcode == spv::OpFunctionParameter) {
            items_[instruction.result] = item(arguments.front());
            arguments = arguments.subspan(1);
        } else if (instruction.opcode == spv::OpPhi) {
            if (type(instruction.type).words == 0) {
                module_.refuse(instruction, "it chooses between pointers or images");
            }
            phi_slots_[instruction.result] = allocate_slots(zeros(instruction.type));
        } else if (instruction.opcode == spv::OpLabel && entry == 0) {
            entry = instruction.result;
        }
    }
    walk(entry);
    close();
    const auto first = slots_.begin() + calls_.back().result_slot;
    Scalars result(first, first + result_type.words);
    slots_.erase(first, slots_.end());
    calls_.pop_back();
    return result;
}

} // namespace pgfx::ir::spirv
