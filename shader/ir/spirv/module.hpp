// An index over the words of a validated SPIR-V module.
#pragma once

#include <spirv/unified1/spirv.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace pgfx::ir::spirv {

using Id = uint32_t;

struct Instruction {
    spv::Op opcode = spv::OpNop;
    Id type = 0;
    Id result = 0;
    uint32_t position = 0;              ///< In Module::instructions().
    std::span<const uint32_t> operands; ///< What follows the type and the result.

    uint32_t operator[](size_t index) const { return operands[index]; }
    std::string_view text(size_t index) const { return reinterpret_cast<const char*>(&operands[index]); }
};

class Module {
public:
    static constexpr uint32_t whole = ~0U; ///< As a member index: the thing itself.

    explicit Module(std::span<const uint32_t> words);

    const std::vector<Instruction>& instructions() const { return instructions_; }
    const Instruction& definition(Id id) const { return instructions_[positions_[id]]; }
    /// The instructions after a label, up to its block's terminator.
    std::span<const Instruction> block(Id label) const;
    /// The instructions between OpFunction and OpFunctionEnd.
    std::span<const Instruction> function(Id id) const;
    std::vector<Id> successors(Id label) const;

    /// A decoration's first operand, or 0 if it has none; nothing if the decoration is absent.
    std::optional<uint32_t> decoration(Id id, spv::Decoration kind, uint32_t member = whole) const;
    bool has(Id id, spv::Decoration kind, uint32_t member = whole) const {
        return decoration(id, kind, member).has_value();
    }

    /// Throws Unsupported, quoting the instruction.
    [[noreturn]] void refuse(const Instruction& instruction, std::string_view reason = {}) const;

private:
    struct Decoration {
        uint32_t member;
        uint32_t kind;
        uint32_t value;
    };

    void note_decoration(const Instruction& instruction);

    std::span<const uint32_t> words_;
    std::vector<Instruction> instructions_;
    std::vector<uint32_t> positions_;
    std::unordered_map<Id, uint32_t> ends_; ///< Of blocks and functions.
    std::unordered_map<Id, std::vector<Decoration>> decorations_;
};

} // namespace pgfx::ir::spirv
