#include <polygfx/shader/robust.hpp>

#include "rewriter.hpp"

#include <optional>
#include <unordered_set>

namespace pgfx::shader {
namespace {

using namespace robust;

class IndexClamper {
public:
    explicit IndexClamper(Rewriter& module) : module_(module) {}

    void operator()(Instruction instruction) {
        const spv::Op op = opcode(instruction);
        if (op == spv::OpAccessChain || op == spv::OpInBoundsAccessChain) {
            module_.copy(clamp_chain(instruction));
        } else if (op == spv::OpVectorExtractDynamic || op == spv::OpVectorInsertDynamic) {
            Words clamped(instruction.begin(), instruction.end());
            clamped.back() = clamp(clamped.back(), module_.type_of(instruction[3]));
            module_.copy(clamped);
        } else {
            note(instruction);
            module_.copy(instruction);
        }
    }

private:
    void note(Instruction instruction) {
        const spv::Op op = opcode(instruction);
        if (op == spv::OpDecorate) {
            if (instruction[2] == spv::DecorationBlock || instruction[2] == spv::DecorationBufferBlock) {
                blocks_.insert(instruction[1]);
            } else if (instruction[2] == spv::DecorationBuiltIn && instruction[3] == spv::BuiltInInvocationId) {
                invocation_ids_.insert(instruction[1]);
            }
        } else if (op == spv::OpGroupDecorate && blocks_.contains(instruction[1])) {
            blocks_.insert(instruction.begin() + 2, instruction.end());
        } else if (op == spv::OpLoad && invocation_ids_.contains(instruction[3])) {
            invocation_ids_.insert(instruction[2]);
        }
    }

    // Emits the clamps, and gives the chain that uses them.
    Words clamp_chain(Instruction instruction) {
        Words chain(instruction.begin(), instruction.end());
        chain[0] = (chain[0] & ~spv::OpCodeMask) | spv::OpAccessChain;
        const Instruction pointer = module_.type_of(chain[3]);
        const bool in_buffer = pointer[2] == spv::StorageClassUniform || pointer[2] == spv::StorageClassStorageBuffer;
        uint32_t type_id = pointer[3];
        for (uint32_t& index : std::span(chain).subspan(4)) {
            const Instruction type = module_.definition(type_id);
            if (opcode(type) == spv::OpTypeStruct) {
                type_id = type[2 + value_of(index).value_or(0)];
                continue;
            }
            type_id = type[2];
            const bool robust = opcode(type) == spv::OpTypeRuntimeArray || (in_buffer && !blocks_.contains(type_id));
            // Drivers recognise a control shader's own vertex by this very index.
            const bool own_vertex = pointer[2] == spv::StorageClassOutput && invocation_ids_.contains(index);
            if (!robust && !own_vertex) {
                index = clamp(index, type);
            }
        }
        return chain;
    }

    uint32_t clamp(uint32_t index, Instruction type) {
        const auto length = opcode(type) == spv::OpTypeArray ? value_of(type[3]) : type[3];
        if (const auto value = value_of(index); value && length) {
            return *value < *length ? index : module_.constant(*length - 1);
        }
        // A length that isn't known is a specialisation constant.
        const uint32_t integer = module_.integer_type();
        const uint32_t last = length ? module_.constant(*length - 1)
                                     : module_.compute(spv::OpISub, integer, {type[3], module_.constant(1)});
        return module_.compute(GLSLstd450UMin, integer, index, last);
    }

    [[nodiscard]] std::optional<uint32_t> value_of(uint32_t id) const {
        const Instruction definition = module_.definition(id);
        if (opcode(definition) == spv::OpConstantNull) {
            return 0;
        }
        return opcode(definition) == spv::OpConstant ? std::optional(definition[3]) : std::nullopt;
    }

    Rewriter& module_;
    std::unordered_set<uint32_t> blocks_;
    std::unordered_set<uint32_t> invocation_ids_; // The variable and its loads.
};

} // namespace

std::vector<uint32_t> make_robust(std::span<const uint32_t> module) {
    Rewriter rewriter(module);
    return rewriter.run(IndexClamper(rewriter));
}

} // namespace pgfx::shader
