#include "limits.hpp"

#include <polygfx/shader/limits.hpp>

#include <algorithm>
#include <map>
#include <utility>

namespace pgfx::shader {
namespace {

constexpr uint64_t scalars_per_instruction = 16;

struct TypeSize {
    uint64_t scalars = 1; // Saturates, since a buffer's block may be as large as it likes.
    uint64_t members = 0;
    uint32_t nesting = 0;
};

struct FunctionSize {
    uint64_t instructions = 0;
    uint64_t variable_scalars = 0;
    uint32_t nesting = 0;
};

struct Function {
    struct Call {
        uint32_t callee;
        uint32_t nesting;
    };

    FunctionSize size; // Its own at first; with its calls once it is visited.
    std::vector<Call> calls;
    bool is_visited = false;
};

// Follows the nesting of a function's constructs. Blocks come after their dominators, so a header comes before the
// blocks inside it, and has given its merge block a depth before any of those branches there.
class NestingTracker {
public:
    // Gives the depth of the instruction.
    uint32_t advance(const Instruction& instruction) {
        switch (instruction.op) {
        case spv::OpLabel:
            require_at_most(++blocks_, limits::function_blocks, "the number of blocks in a function");
            depth_ = depths_[instruction[0]];
            break;
        case spv::OpSelectionMerge:
            depths_.try_emplace(instruction[0], depth_++);
            break;
        case spv::OpLoopMerge:
            depths_.try_emplace(instruction[0], depth_++);
            depths_.try_emplace(instruction[1], depth_);
            break;
        case spv::OpBranch:
            depths_.try_emplace(instruction[0], depth_);
            break;
        case spv::OpBranchConditional:
            depths_.try_emplace(instruction[1], depth_);
            depths_.try_emplace(instruction[2], depth_);
            break;
        case spv::OpSwitch:
            for (size_t index = 1; index < instruction.operands.size(); index += 2) {
                depths_.try_emplace(instruction[index], depth_);
            }
            break;
        default:
            break;
        }
        return depth_;
    }

private:
    std::unordered_map<uint32_t, uint32_t> depths_; // By label.
    uint32_t depth_ = 0;
    uint32_t blocks_ = 0;
};

class Measurer {
public:
    Measurer(const Instructions& instructions, const Constants* constants)
        : instructions_(instructions), constants_(constants) {}

    void run() {
        for (const Instruction& instruction : instructions_.globals()) {
            measure_global(instruction);
        }
        measure_functions();
        for (auto& [id, function] : functions_) {
            add_calls(function, 0);
        }
    }

private:
    void measure_global(const Instruction& instruction) {
        const spv::Op op = instruction.op;
        if (op == spv::OpEntryPoint) {
            require_at_most(++entry_points_, limits::entry_points, "the number of entry points");
        } else if (op >= spv::OpTypeVector && op <= spv::OpTypeStruct) {
            types_.try_emplace(instruction[0], measure_type(instruction));
        } else if (op == spv::OpTypePointer &&
                   (instruction[1] == spv::StorageClassInput || instruction[1] == spv::StorageClassOutput)) {
            value_scalars(instruction[2], "the number of scalars in an input or output");
        } else if (op == spv::OpVariable && instruction[2] == spv::StorageClassPrivate) {
            private_scalars_ += variable_scalars(instruction);
        } else if (op == spv::OpUndef || (op >= spv::OpConstantTrue && op <= spv::OpSpecConstantOp)) {
            constant_scalars_ += value_scalars(instruction[0], "the number of scalars in a constant");
            require_at_most(constant_scalars_, limits::constant_scalars, "the number of scalars in all constants");
        }
    }

    TypeSize measure_type(const Instruction& type) const {
        TypeSize size;
        if (type.op == spv::OpTypeVector || type.op == spv::OpTypeMatrix) {
            size.scalars = size_of(type[1]).scalars * type[2];
        } else if (type.op == spv::OpTypeArray || type.op == spv::OpTypeRuntimeArray) {
            size = size_of(type[1]);
            size.scalars *= length_of(type);
            ++size.nesting;
        } else if (type.op == spv::OpTypeStruct) {
            size.scalars = 0;
            for (const uint32_t id : type.from(1)) {
                const TypeSize member = size_of(id);
                size = {size.scalars + member.scalars, size.members + member.members + 1,
                        std::max(size.nesting, member.nesting + 1)};
            }
        }
        require_at_most(size.nesting, limits::type_nesting, "the nesting of arrays and structures");
        require_at_most(size.members, limits::type_members, "the number of members in a structure and those in it");
        size.scalars = std::clamp<uint64_t>(size.scalars, 1, UINT32_MAX);
        return size;
    }

    uint32_t length_of(const Instruction& array) const {
        const Instruction& length = instructions_.definition(array[2]);
        if (length.op == spv::OpConstant) {
            return length[2];
        }
        return constants_ != nullptr ? constants_->scalar(array[2]) : 1;
    }

    TypeSize size_of(uint32_t type) const {
        const auto found = types_.find(type);
        return found != types_.end() ? found->second : TypeSize{};
    }

    uint64_t value_scalars(uint32_t type, std::string_view what = "the number of scalars in a value") const {
        const uint64_t scalars = size_of(type).scalars;
        require_at_most(scalars, limits::value_scalars, what);
        return scalars;
    }

    uint32_t pointee_of(const Instruction& pointer) const { return instructions_.definition(pointer[0])[2]; }

    uint64_t variable_scalars(const Instruction& variable) const {
        return value_scalars(pointee_of(variable), "the number of scalars in a variable");
    }

    uint64_t moved_scalars(const Instruction& instruction) const {
        if (instruction.op == spv::OpVariable) {
            return variable_scalars(instruction);
        }
        if (instruction.op == spv::OpStore || instruction.op == spv::OpCopyMemory) {
            return value_scalars(pointee_of(instructions_.definition(instruction[0])));
        }
        bool has_result = false;
        bool has_type = false;
        spv::HasResultAndType(instruction.op, &has_result, &has_type);
        return has_type ? value_scalars(instruction[0]) : 1;
    }

    void measure_functions() {
        Function* function = nullptr;
        NestingTracker tracker;
        for (const Instruction& instruction : instructions_.all().subspan(instructions_.globals().size())) {
            if (instruction.op == spv::OpFunction) {
                function = &functions_[instruction[1]];
                tracker = {};
                require_at_most(functions_.size(), limits::functions, "the number of functions");
            }
            FunctionSize& size = function->size;
            const uint64_t scalars = moved_scalars(instruction);
            const uint32_t nesting = tracker.advance(instruction);
            size.instructions += (scalars + scalars_per_instruction - 1) / scalars_per_instruction;
            size.variable_scalars += instruction.op == spv::OpVariable ? scalars : 0;
            size.nesting = std::max(size.nesting, nesting);
            if (instruction.op == spv::OpFunctionCall) {
                function->calls.push_back({instruction[2], nesting + 1});
            }
        }
    }

    // Recursion ends at a visited function, and is left for the validator to refuse.
    const FunctionSize& add_calls(Function& function, uint32_t callers) {
        constexpr std::string_view nesting = "the nesting of calls and control flow";
        FunctionSize& size = function.size;
        if (std::exchange(function.is_visited, true)) {
            return size;
        }
        require_at_most(callers, limits::nesting, nesting);
        FunctionSize total = size;
        for (const Function::Call& call : function.calls) {
            if (const auto found = functions_.find(call.callee); found != functions_.end()) {
                const FunctionSize& callee = add_calls(found->second, callers + 1);
                total = {total.instructions + callee.instructions,
                         std::max(total.variable_scalars, size.variable_scalars + callee.variable_scalars),
                         std::max(total.nesting, call.nesting + callee.nesting)};
            }
        }
        require_at_most(total.nesting, limits::nesting, nesting);
        require_at_most(private_scalars_ + total.variable_scalars, limits::variable_scalars,
                        "the number of scalars in an invocation's variables");
        require_at_most(total.instructions, limits::inlined_instructions,
                        "the number of instructions in a function once its calls are inlined");
        return size = total;
    }

    const Instructions& instructions_;
    const Constants* constants_;
    std::unordered_map<uint32_t, TypeSize> types_;
    std::map<uint32_t, Function> functions_;
    uint64_t private_scalars_ = 0;
    uint64_t constant_scalars_ = 0;
    uint32_t entry_points_ = 0;
};

} // namespace

void require_at_most(uint64_t value, uint32_t limit, std::string_view what) {
    if (value > limit) {
        throw LimitError(std::string(what) + " reaches " + std::to_string(value) + ", and may be at most " +
                         std::to_string(limit));
    }
}

void check_limits(const Instructions& instructions) {
    Measurer(instructions, nullptr).run();
}

void check_specialized_limits(const Instructions& instructions, const Constants& constants) {
    const auto has_computed_length = [&](const Instruction& type) {
        return type.op == spv::OpTypeArray && instructions.definition(type[2]).op != spv::OpConstant;
    };
    if (std::ranges::any_of(instructions.globals(), has_computed_length)) {
        Measurer(instructions, &constants).run();
    }
}

} // namespace pgfx::shader
