// Copies a valid module an instruction at a time, with room to add constants and code. Every integer has 32 bits.
#pragma once

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.hpp>

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <span>
#include <unordered_map>
#include <vector>

namespace pgfx::shader::robust {

using Words = std::vector<uint32_t>;
using Instruction = std::span<const uint32_t>; // With its first word.

inline spv::Op opcode(Instruction instruction) {
    return static_cast<spv::Op>(instruction[0] & spv::OpCodeMask);
}

class Rewriter {
public:
    explicit Rewriter(std::span<const uint32_t> module);

    // Gives `rewrite` each instruction in turn, which must copy it or emit what replaces it. Gives the new module.
    Words run(const std::function<void(Instruction)>& rewrite);

    // Of an id that has been passed. A module defines all but labels and functions before its code uses them.
    Instruction definition(uint32_t id) const { return definitions_.at(id); }
    Instruction type_of(uint32_t value) const { return definition(definition(value)[1]); }
    // Of either sign.
    uint32_t integer_type() const { return integer_type_; }

    void copy(Instruction instruction) { section_->insert(section_->end(), instruction.begin(), instruction.end()); }
    void emit(spv::Op op, std::initializer_list<uint32_t> operands);

    // These give the id of the result.
    uint32_t compute(spv::Op op, uint32_t type, std::initializer_list<uint32_t> operands);
    uint32_t compute(GLSLstd450 function, uint32_t type, uint32_t first, uint32_t second);
    uint32_t constant(uint32_t value);

private:
    void note(Instruction instruction);

    std::span<const uint32_t> module_;
    // The output, in the three parts that may each be added to.
    Words preamble_;
    Words declarations_;
    Words functions_;
    Words* section_ = &preamble_;

    uint32_t next_id_;
    uint32_t glsl_ = 0;
    uint32_t integer_type_ = 0;
    std::unordered_map<uint32_t, Instruction> definitions_;
    std::unordered_map<uint32_t, uint32_t> added_constants_; // By value.
};

} // namespace pgfx::shader::robust
