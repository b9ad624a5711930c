#include "rewriter.hpp"

#include <cstring>

namespace pgfx::shader::robust {
namespace {

constexpr size_t header_words = 5;
constexpr size_t bound_word = 3;
constexpr char glsl_name[] = "GLSL.std.450";

uint32_t first_word(spv::Op op, size_t operand_count) {
    return static_cast<uint32_t>(operand_count + 1) << spv::WordCountShift | op;
}

void append(Words& words, spv::Op op, std::initializer_list<uint32_t> operands) {
    words.push_back(first_word(op, operands.size()));
    words.insert(words.end(), operands);
}

} // namespace

Rewriter::Rewriter(std::span<const uint32_t> module)
    : module_(module), preamble_(module.begin(), module.begin() + header_words), next_id_(module[bound_word]) {}

Words Rewriter::run(const std::function<void(Instruction)>& rewrite) {
    for (size_t at = header_words; at < module_.size(); at += module_[at] >> spv::WordCountShift) {
        const Instruction instruction = module_.subspan(at, module_[at] >> spv::WordCountShift);
        note(instruction);
        rewrite(instruction);
    }
    preamble_[bound_word] = next_id_;
    preamble_.insert(preamble_.end(), declarations_.begin(), declarations_.end());
    preamble_.insert(preamble_.end(), functions_.begin(), functions_.end());
    return std::move(preamble_);
}

void Rewriter::note(Instruction instruction) {
    const spv::Op op = opcode(instruction);
    bool has_result = false;
    bool has_type = false;
    spv::HasResultAndType(op, &has_result, &has_type);
    if (has_result) {
        definitions_[instruction[has_type ? 2 : 1]] = instruction;
    }
    if (op == spv::OpMemoryModel) {
        section_ = &declarations_;
    } else if (op == spv::OpFunction) {
        section_ = &functions_;
    } else if (op == spv::OpTypeInt) {
        integer_type_ = instruction[1];
    } else if (op == spv::OpExtInstImport &&
               std::strcmp(reinterpret_cast<const char*>(&instruction[2]), glsl_name) == 0) {
        glsl_ = instruction[1];
    }
}

void Rewriter::emit(spv::Op op, std::initializer_list<uint32_t> operands) {
    append(*section_, op, operands);
}

uint32_t Rewriter::compute(spv::Op op, uint32_t type, std::initializer_list<uint32_t> operands) {
    functions_.insert(functions_.end(), {first_word(op, operands.size() + 2), type, next_id_});
    functions_.insert(functions_.end(), operands);
    return next_id_++;
}

uint32_t Rewriter::compute(GLSLstd450 function, uint32_t type, uint32_t first, uint32_t second) {
    if (glsl_ == 0) {
        glsl_ = next_id_++;
        uint32_t name[4] = {};
        std::memcpy(name, glsl_name, sizeof glsl_name);
        append(preamble_, spv::OpExtInstImport, {glsl_, name[0], name[1], name[2], name[3]});
    }
    return compute(spv::OpExtInst, type, {glsl_, function, first, second});
}

uint32_t Rewriter::constant(uint32_t value) {
    const auto [entry, is_new] = added_constants_.try_emplace(value, next_id_);
    if (is_new) {
        append(declarations_, spv::OpConstant, {integer_type_, next_id_++, value});
    }
    return entry->second;
}

} // namespace pgfx::shader::robust
