// Changes SPIR-V an operand or an instruction at a time, and keeps types where it can. Changed bytes alone would
// seldom get past the validator.
#include "chance.hpp"
#include "fuzz.hpp"

#include <spirv-tools/libspirv.h>
#include <spirv/unified1/spirv.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <vector>

namespace pgfx::fuzz {
namespace {

constexpr size_t header_words = 5;
constexpr size_t generator_word = 2;
constexpr size_t bound_word = 3;

struct Instruction {
    std::vector<uint32_t> words;
    std::vector<spv_parsed_operand_t> operands;
    uint32_t type = 0;
    uint32_t result = 0;

    uint32_t opcode() const { return words[0] & spv::OpCodeMask; }
    bool is_type() const { return opcode() >= spv::OpTypeVoid && opcode() <= spv::OpTypeFunction; }
};

class Mutator {
public:
    explicit Mutator(Chance& chance) : chance_(chance) {}

    bool parse(std::span<const uint32_t> words) {
        static const spv_const_context context = spvContextCreate(SPV_ENV_VULKAN_1_3);
        if (words.size() <= header_words || words[0] != spv::MagicNumber) {
            return false;
        }
        std::ranges::copy(words.first<header_words>(), header_.begin());
        const auto add = [](void* code, const spv_parsed_instruction_t* parsed) {
            static_cast<std::vector<Instruction>*>(code)->push_back(
                {{parsed->words, parsed->words + parsed->num_words},
                 {parsed->operands, parsed->operands + parsed->num_operands},
                 parsed->type_id,
                 parsed->result_id});
            return SPV_SUCCESS;
        };
        return spvBinaryParse(context, &code_, words.data(), words.size(), nullptr, add, nullptr) == SPV_SUCCESS;
    }

    void mutate() {
        const size_t at = chance_.below(code_.size());
        const uint32_t roll = chance_.below(20);
        if (roll < 9) {
            change_operand(at);
        } else if (roll < 11) {
            code_[at].words[0] += chance_.below(13) - 6; // Opcodes of one shape are neighbours.
        } else if (roll < 14) {
            add_variant(at);
        } else if (roll < 16) {
            remove(at);
        } else if (roll < 17) {
            std::swap(code_[at], code_[std::min(at + 1 + chance_.below(3), code_.size() - 1)]);
        } else if (roll < 18) {
            change_length(code_[at]);
        } else if (roll < 19) {
            header_[generator_word] = chance_.below(16) | chance_.number(0) << 4;
        } else {
            decorate(code_[at].result);
        }
    }

    std::vector<uint32_t> words() const {
        std::vector<uint32_t> words(header_.begin(), header_.end());
        for (const Instruction& instruction : code_) {
            words.insert(words.end(), instruction.words.begin(), instruction.words.end());
        }
        return words;
    }

private:
    // Another id that could stand where this one does: any label for a label, else an earlier one of the same type.
    uint32_t find_alike(uint32_t id, size_t before) {
        const auto old = std::ranges::find(code_, id, &Instruction::result);
        const bool takes_any = old == code_.end() || chance_.one_in(16);
        std::vector<uint32_t> candidates;
        for (size_t index = 0; index < code_.size(); ++index) {
            const Instruction& other = code_[index];
            const bool is_reachable = index < before || other.opcode() == spv::OpLabel;
            if (other.result != 0 && other.result != id && is_reachable && (takes_any || is_alike(*old, other))) {
                candidates.push_back(other.result);
            }
        }
        return candidates.empty() ? id : chance_.among(candidates);
    }

    static bool is_alike(const Instruction& one, const Instruction& other) {
        if (one.type != 0) {
            return one.type == other.type;
        }
        return one.is_type() ? other.is_type() : one.opcode() == other.opcode();
    }

    void change_operand(size_t at) {
        Instruction& instruction = code_[at];
        if (instruction.operands.empty()) {
            return;
        }
        const spv_parsed_operand_t& operand = chance_.among(instruction.operands);
        uint32_t& word = instruction.words[operand.offset];
        if (operand.type == SPV_OPERAND_TYPE_ID || operand.type == SPV_OPERAND_TYPE_TYPE_ID ||
            operand.type == SPV_OPERAND_TYPE_SCOPE_ID || operand.type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID) {
            word =
                find_alike(word, instruction.type != 0 || instruction.is_type() ? at : std::max(at, first_function()));
        } else if (operand.type != SPV_OPERAND_TYPE_RESULT_ID) {
            word = chance_.number(word);
        }
    }

    size_t first_function() const {
        return std::ranges::find(code_, spv::OpFunction, &Instruction::opcode) - code_.begin();
    }

    // A changed copy, which takes over some of the original's uses.
    void add_variant(size_t at) {
        Instruction copy = code_[at];
        const uint32_t original = copy.result;
        if (original != 0) {
            copy.result = copy.words[copy.type != 0 ? 2 : 1] = header_[bound_word]++;
            replace_uses(original, copy.result, at + 1, 2);
        }
        code_.insert(code_.begin() + static_cast<ptrdiff_t>(at) + 1, std::move(copy));
        change_operand(at + 1);
    }

    void remove(size_t at) {
        if (const uint32_t id = code_[at].result; id != 0) {
            replace_uses(id, find_alike(id, at), 0, 1);
        }
        if (code_.size() > 1) {
            code_.erase(code_.begin() + static_cast<ptrdiff_t>(at));
        }
    }

    void replace_uses(uint32_t old, uint32_t replacement, size_t first, size_t one_in) {
        for (Instruction& instruction : std::span(code_).subspan(first)) {
            for (const spv_parsed_operand_t& operand : instruction.operands) {
                const bool is_use = operand.type == SPV_OPERAND_TYPE_ID || operand.type == SPV_OPERAND_TYPE_TYPE_ID;
                if (is_use && instruction.words[operand.offset] == old && chance_.one_in(one_in)) {
                    instruction.words[operand.offset] = replacement;
                }
            }
        }
    }

    // For lists: members, indices, cases and optional operands.
    void change_length(Instruction& instruction) {
        if (instruction.operands.size() > 2 && chance_.one_in(2)) {
            instruction.words.resize(instruction.operands.back().offset);
            instruction.operands.pop_back();
        } else {
            instruction.words.push_back(chance_.one_in(2) ? instruction.words.back() : chance_.number(0));
        }
        instruction.words[0] = instruction.opcode() | instruction.words.size() << spv::WordCountShift;
    }

    void decorate(uint32_t id) {
        const uint32_t decoration = chance_.below(spv::DecorationAlignment);
        std::vector<uint32_t> words = {spv::OpDecorate, id, decoration};
        const bool has_number = decoration == spv::DecorationSpecId || decoration == spv::DecorationArrayStride ||
                                decoration == spv::DecorationBuiltIn ||
                                (decoration >= spv::DecorationLocation && decoration <= spv::DecorationOffset);
        if (has_number) {
            words.push_back(chance_.number(0));
        }
        words[0] |= words.size() << spv::WordCountShift;
        code_.insert(std::ranges::find_if(code_, &Instruction::is_type), {words});
    }

    Chance& chance_;
    std::array<uint32_t, header_words> header_{};
    std::vector<Instruction> code_;
};

} // namespace
} // namespace pgfx::fuzz

size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
    pgfx::fuzz::Chance chance(seed);
    pgfx::fuzz::Mutator mutator(chance);
    std::vector<uint32_t> words(size / sizeof(uint32_t));
    std::copy_n(data, words.size() * sizeof(uint32_t), reinterpret_cast<uint8_t*>(words.data()));
    if (chance.one_in(20) || !mutator.parse(words)) {
        return LLVMFuzzerMutate(data, size, capacity);
    }
    do {
        mutator.mutate();
    } while (chance.one_in(4));
    words = mutator.words();
    size = std::min(words.size() * sizeof(uint32_t), capacity);
    std::memcpy(data, words.data(), size);
    return size;
}
