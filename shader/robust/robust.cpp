#include <polygfx/shader/robust.hpp>

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.hpp>

#include <cstring>
#include <initializer_list>
#include <optional>
#include <unordered_map>
#include <unordered_set>

namespace pgfx::shader {
namespace {

using Instruction = std::span<const uint32_t>;
using Words = std::vector<uint32_t>;

constexpr size_t header_words = 5;
constexpr size_t bound_word = 3;

spv::Op opcode(Instruction instruction) {
    return static_cast<spv::Op>(instruction[0] & spv::OpCodeMask);
}

template <class Function>
void for_each_instruction(std::span<const uint32_t> module, Function function) {
    for (size_t at = header_words; at < module.size(); at += module[at] >> spv::WordCountShift) {
        function(module.subspan(at, module[at] >> spv::WordCountShift));
    }
}

uint32_t first_word(spv::Op op, size_t operand_count) {
    return static_cast<uint32_t>(operand_count + 1) << spv::WordCountShift | op;
}

void emit(Words& words, spv::Op op, std::initializer_list<uint32_t> operands) {
    words.push_back(first_word(op, operands.size()));
    words.insert(words.end(), operands);
}

// One pass is enough, since a module defines each id that matters here before it uses it. Every integer has 32 bits.
class Rewriter {
public:
    Rewriter(std::span<const uint32_t> module, bool shift_sizes)
        : preamble_(module.begin(), module.begin() + header_words), next_id_(module[bound_word]),
          shift_sizes_(shift_sizes) {
        for_each_instruction(module, [this](Instruction instruction) { read(instruction); });
    }

    Words finish() && {
        preamble_[bound_word] = next_id_;
        preamble_.insert(preamble_.end(), declarations_.begin(), declarations_.end());
        preamble_.insert(preamble_.end(), functions_.begin(), functions_.end());
        return std::move(preamble_);
    }

private:
    void read(Instruction instruction) {
        note(instruction);
        const spv::Op op = opcode(instruction);
        if (op == spv::OpMemoryModel) {
            section_ = &declarations_;
        } else if (op == spv::OpFunction) {
            section_ = &functions_;
        }
        if (op == spv::OpAccessChain || op == spv::OpInBoundsAccessChain) {
            const Words chain = clamp_chain(instruction);
            section_->insert(section_->end(), chain.begin(), chain.end());
        } else if (op == spv::OpImageQuerySizeLod && shift_sizes_ && type_of_.contains(instruction[3])) {
            shift_size(instruction);
        } else {
            section_->insert(section_->end(), instruction.begin(), instruction.end());
        }
    }

    void note(Instruction instruction) {
        switch (opcode(instruction)) {
        case spv::OpExtInstImport:
            if (std::strcmp(reinterpret_cast<const char*>(&instruction[2]), "GLSL.std.450") == 0) {
                glsl_ = instruction[1];
            }
            break;
        case spv::OpDecorate:
            if (instruction[2] == spv::DecorationBlock || instruction[2] == spv::DecorationBufferBlock) {
                blocks_.insert(instruction[1]);
            } else if (instruction[2] == spv::DecorationBuiltIn && instruction[3] == spv::BuiltInInvocationId) {
                invocation_ids_.insert(instruction[1]);
            }
            break;
        case spv::OpLoad:
            type_of_[instruction[2]] = instruction[1];
            if (invocation_ids_.contains(instruction[3])) {
                invocation_ids_.insert(instruction[2]);
            }
            break;
        case spv::OpTypeInt:
            integer_type_ = instruction[1];
            break;
        case spv::OpTypeVector:
        case spv::OpTypeMatrix:
        case spv::OpTypeArray:
        case spv::OpTypeRuntimeArray:
        case spv::OpTypeStruct:
        case spv::OpTypePointer:
        case spv::OpTypeImage:
            types_[instruction[1]] = instruction;
            break;
        case spv::OpConstant:
            constants_[instruction[2]] = instruction[3];
            break;
        case spv::OpConstantNull:
            constants_[instruction[2]] = 0;
            break;
        case spv::OpVariable:
        case spv::OpFunctionParameter:
        case spv::OpCopyObject:
        case spv::OpImage:
        case spv::OpAccessChain:
        case spv::OpInBoundsAccessChain:
            type_of_[instruction[2]] = instruction[1];
            break;
        default:
            break;
        }
    }

    // Emits the clamps, and gives the chain that uses them.
    Words clamp_chain(Instruction instruction) {
        Words chain(instruction.begin(), instruction.end());
        const auto base = type_of_.find(chain[3]);
        if (base == type_of_.end()) {
            return chain; // An undefined pointer.
        }
        const Instruction pointer = types_.at(base->second);
        const bool in_buffer = pointer[2] == spv::StorageClassUniform || pointer[2] == spv::StorageClassStorageBuffer;
        uint32_t type_id = pointer[3];
        for (uint32_t& index : std::span(chain).subspan(4)) {
            const Instruction type = types_.at(type_id);
            if (opcode(type) == spv::OpTypeStruct) {
                type_id = type[2 + constants_.at(index)];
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
            return *value < *length ? index : constant(*length - 1);
        }
        // A length that isn't known is a specialisation constant.
        const uint32_t last =
            length ? constant(*length - 1) : compute(spv::OpISub, integer_type_, {type[3], constant(1)});
        return compute(spv::OpExtInst, integer_type_, {glsl(), GLSLstd450UMin, index, last});
    }

    // Each side becomes max(side >> level, 1). The number of layers, which comes last, stays.
    void shift_size(Instruction query) {
        const uint32_t type = query[1];
        const auto vector = types_.find(type);
        const uint32_t scalar = vector != types_.end() ? vector->second[2] : type;
        const uint32_t layer_components = types_.at(type_of_.at(query[3]))[5];
        const uint32_t sides = (vector != types_.end() ? vector->second[3] : 1) - layer_components;
        uint32_t size = compute(spv::OpImageQuerySizeLod, type, {query[3], constant(0)});
        for (uint32_t axis = 0; axis < sides; ++axis) {
            const uint32_t whole = scalar == type ? size : compute(spv::OpCompositeExtract, scalar, {size, axis});
            const uint32_t shifted = compute(spv::OpShiftRightLogical, scalar, {whole, query[4]});
            const uint32_t side = compute(spv::OpExtInst, scalar, {glsl(), GLSLstd450UMax, shifted, constant(1)});
            size = scalar == type ? side : compute(spv::OpCompositeInsert, type, {side, size, axis});
        }
        emit(functions_, spv::OpCopyObject, {type, query[2], size});
    }

    // Emits an instruction that has a result, and gives its id.
    uint32_t compute(spv::Op op, uint32_t type, std::initializer_list<uint32_t> operands) {
        functions_.insert(functions_.end(), {first_word(op, operands.size() + 2), type, next_id_});
        functions_.insert(functions_.end(), operands);
        return next_id_++;
    }

    [[nodiscard]] std::optional<uint32_t> value_of(uint32_t id) const {
        const auto found = constants_.find(id);
        return found != constants_.end() ? std::optional(found->second) : std::nullopt;
    }

    uint32_t constant(uint32_t value) {
        const auto [entry, is_new] = added_constants_.try_emplace(value, next_id_);
        if (is_new) {
            emit(declarations_, spv::OpConstant, {integer_type_, next_id_++, value});
        }
        return entry->second;
    }

    uint32_t glsl() {
        if (glsl_ == 0) {
            glsl_ = next_id_++;
            uint32_t name[4] = {};
            std::memcpy(name, "GLSL.std.450", sizeof "GLSL.std.450");
            emit(preamble_, spv::OpExtInstImport, {glsl_, name[0], name[1], name[2], name[3]});
        }
        return glsl_;
    }

    // The output, in the three parts that may each be added to.
    Words preamble_;
    Words declarations_;
    Words functions_;
    Words* section_ = &preamble_;

    uint32_t next_id_;
    bool shift_sizes_;
    uint32_t glsl_ = 0;
    uint32_t integer_type_ = 0; // Of either sign: UMin takes any mixture.
    std::unordered_map<uint32_t, Instruction> types_;
    std::unordered_map<uint32_t, uint32_t> type_of_; // Of whatever may be a pointer or an image.
    std::unordered_map<uint32_t, uint32_t> constants_;
    std::unordered_map<uint32_t, uint32_t> added_constants_; // By value.
    std::unordered_set<uint32_t> blocks_;
    std::unordered_set<uint32_t> invocation_ids_; // The variable and its loads.
};

} // namespace

bool declares_push_constants(std::span<const uint32_t> module) {
    bool found = false;
    for_each_instruction(module, [&](Instruction instruction) {
        found = found || (opcode(instruction) == spv::OpVariable && instruction[3] == spv::StorageClassPushConstant);
    });
    return found;
}

std::vector<uint32_t> rewrite_module(std::span<const uint32_t> module, bool shift_sizes) {
    return Rewriter(module, shift_sizes).finish();
}

} // namespace pgfx::shader
