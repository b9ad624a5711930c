// A module as a list of instructions, and the two ways to refuse one.
#pragma once

#include <polygfx/shader/module.hpp>

#define SPV_ENABLE_UTILITY_CODE
#include <spirv_cross/spirv.hpp>

#include <unordered_map>

namespace pgfx::shader {

constexpr size_t header_words = 5;

[[noreturn]] void refuse_invalid(const std::string& cause);

// Says that `what` is not supported.
[[noreturn]] void refuse_unsupported(const std::string& what);

struct Instruction {
    spv::Op op = spv::OpNop;
    std::span<const uint32_t> operands; // With the result's type and id.

    // Zero, which is no id, past the end.
    uint32_t operator[](size_t index) const { return index < operands.size() ? operands[index] : 0; }
    std::span<const uint32_t> from(size_t index) const { return operands.subspan(std::min(index, operands.size())); }
    std::string text(size_t index) const;
};

// Needs only a whole header, so it can run before validation.
class Instructions {
public:
    // Throws Error if an instruction is empty or runs past the end.
    explicit Instructions(std::span<const uint32_t> words);

    std::span<const Instruction> all() const { return all_; }

    // Those before the first function.
    std::span<const Instruction> globals() const { return all().first(global_count_); }

    // The instruction whose result this is, or an OpNop.
    const Instruction& definition(uint32_t id) const;

    // From after the OpFunction to before the OpFunctionEnd.
    std::span<const Instruction> function_body(uint32_t id) const;

private:
    std::vector<Instruction> all_;
    std::unordered_map<uint32_t, uint32_t> definitions_;
    size_t global_count_ = 0;
};

// With '?' for each byte that is not part of a UTF-8 character.
std::string as_utf8(std::string text);

} // namespace pgfx::shader
