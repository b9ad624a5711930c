// Loops: unrolled if they are short and their exits are constant, so that their indices fold.
#include "shader/ir/spirv/translator.hpp"

#include <spirv/unified1/GLSL.std.450.h>

namespace pgfx::ir::spirv {
namespace {

/// Code generation takes time in proportion to the cost, and start-up matters too.
constexpr size_t max_unrolled_cost = 400;
constexpr size_t max_unrolled_iterations = 32;
constexpr size_t unroll_hint_factor = 3;

Id root_of(const Module& module, Id pointer) {
    while (true) {
        const Instruction& definition = module.definition(pointer);
        if (definition.opcode != spv::OpAccessChain && definition.opcode != spv::OpInBoundsAccessChain &&
            definition.opcode != spv::OpCopyObject) {
            return pointer;
        }
        pointer = definition[0];
    }
}

} // namespace

void Translator::run_loop(Id header, const Instruction& merge) {
    if (try_unroll(header, merge)) {
        return;
    }
    const std::vector<uint32_t> carried = slots_written_in_loop(header, merge[0]);
    open(Op::loop, merge[0]);
    Node* loop = frames_.back().construct;
    for (const uint32_t slot : carried) {
        slots_[slot] = builder_.add_parameter(loop, slots_[slot]);
    }
    run_iteration(header, merge[1]);
    if (reachable_) {
        Scalars next;
        for (const uint32_t slot : carried) {
            next.push_back(slots_[slot]);
        }
        builder_.repeat(loop, next);
    }
    close();
}

/// Ends reachable if control comes back to the header. A `continue` leaves the first scope.
void Translator::run_iteration(Id header, Id continue_target) {
    open(Op::scope, continue_target);
    walk(run_block(header));
    close();
    if (reachable_ && continue_target != header) {
        open(Op::scope, header);
        walk(continue_target);
        close();
    }
}

bool Translator::try_unroll(Id header, const Instruction& merge) {
    if ((merge[2] & spv::LoopControlDontUnrollMask) != 0 || rolled_loops_.contains(header)) {
        return false;
    }
    const size_t factor = (merge[2] & spv::LoopControlUnrollMask) != 0 ? unroll_hint_factor : 1;
    const size_t cost_limit = builder_.cost() + factor * max_unrolled_cost;
    const Scalars before = slots_;
    open(Op::scope, merge[0]);
    frames_.back().unrolling = true;
    const uint32_t first_id = frames_.back().construct->id;
    for (size_t done = 0; reachable_; ++done) {
        abandoning_ = done > factor * max_unrolled_iterations || builder_.cost() > cost_limit;
        run_iteration(header, merge[1]);
    }
    close();
    if (!abandoning_) {
        return true;
    }
    for (Frame& frame : frames_) {
        std::erase_if(frame.construct->leaves, [&](const Node* leave) { return leave->id > first_id; });
        frame.arrivals.resize(frame.construct->leaves.size());
    }
    rolled_loops_.insert(header);
    slots_ = before;
    abandoning_ = false;
    reachable_ = true;
    return false;
}

/// Adds the variables and parameters that `code` may write, and the functions that it calls. Of a callee, only writes
/// to global variables count: its own don't outlast it, and its arguments are counted at the call.
void Translator::find_writes(std::span<const Instruction> code, bool in_callee, std::set<Id>& found) const {
    const auto note = [&](Id pointer) {
        const Instruction& root = module_.definition(root_of(module_, pointer));
        const bool is_global = root.opcode == spv::OpVariable && root[0] != spv::StorageClassFunction;
        if (is_global || (!in_callee && (root.opcode == spv::OpVariable || root.opcode == spv::OpFunctionParameter))) {
            found.insert(root.result);
        }
    };
    for (const Instruction& instruction : code) {
        if (instruction.opcode == spv::OpStore || instruction.opcode == spv::OpCopyMemory) {
            note(instruction[0]);
        } else if (instruction.opcode == spv::OpExtInst && instruction.operands.size() == 4 &&
                   (instruction[1] == GLSLstd450Modf || instruction[1] == GLSLstd450Frexp)) {
            note(instruction[3]);
        } else if (instruction.opcode == spv::OpFunctionCall) {
            std::ranges::for_each(instruction.operands.subspan(1), note);
            if (found.insert(instruction[0]).second) {
                find_writes(module_.function(instruction[0]), true, found);
            }
        }
    }
}

std::vector<uint32_t> Translator::slots_written_in_loop(Id header, Id merge) {
    std::set<Id> written;
    std::set<Id> seen{header, merge};
    for (std::vector<Id> pending{header}; !pending.empty();) {
        const Id label = pending.back();
        pending.pop_back();
        find_writes(module_.block(label), false, written);
        for (const Id next : module_.successors(label)) {
            if (seen.insert(next).second) {
                pending.push_back(next);
            }
        }
    }
    std::set<uint32_t> slots;
    const auto add_slots = [&](uint32_t first, Id type_id) {
        for (uint32_t word = 0; word < type(type_id).words; ++word) {
            slots.insert(first + word);
        }
    };
    for (const Id id : written) {
        const auto found = items_.find(id);
        const Variable* variable = found == items_.end() ? nullptr : found->second.pointer.variable;
        if (variable != nullptr && variable->home == Variable::Home::slots) {
            add_slots(variable->first_slot, variable->type);
        }
    }
    for (const Instruction& instruction : module_.block(header)) {
        if (instruction.opcode == spv::OpPhi) {
            add_slots(phi_slots_.at(instruction.result), instruction.type);
        }
    }
    return {slots.begin(), slots.end()};
}

} // namespace pgfx::ir::spirv
