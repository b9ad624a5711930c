#include "instructions.hpp"

#include <algorithm>
#include <bit>

namespace pgfx::shader {
namespace {

// The length of the character that `text` starts with, or 0 if it is malformed, overlong or a surrogate.
size_t character_length(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text[0]);
    const size_t length = std::countl_one(lead);
    if (length == 0) {
        return 1;
    }
    if (length == 1 || length > 4 || length > text.size()) {
        return 0;
    }
    uint32_t code = lead & (0x7FU >> length);
    for (const char byte : text.substr(1, length - 1)) {
        if ((byte & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (byte & 0x3F);
    }
    constexpr uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    return code >= least[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? length : 0;
}

} // namespace

void refuse_invalid(const std::string& cause) {
    throw Error(PGFX_ERROR_INVALID_ARGUMENT, cause);
}

void refuse_unsupported(const std::string& what) {
    throw Error(PGFX_ERROR_UNSUPPORTED, what + " is not supported");
}

std::string as_utf8(std::string text) {
    for (size_t at = 0; at < text.size();) {
        const size_t length = character_length(std::string_view(text).substr(at));
        if (length == 0) {
            text[at] = '?';
        }
        at += length;
    }
    return text;
}

std::string Instruction::text(size_t index) const {
    std::string text;
    for (const uint32_t word : from(index)) {
        for (uint32_t shift = 0; shift < 32; shift += 8) {
            const auto character = static_cast<char>(word >> shift);
            if (character == '\0') {
                return text;
            }
            text += character;
        }
    }
    return text;
}

Instructions::Instructions(std::span<const uint32_t> words) {
    for (size_t at = header_words; at < words.size();) {
        const size_t length = words[at] >> spv::WordCountShift;
        if (length == 0) {
            refuse_invalid("the SPIR-V is damaged: the instruction at word " + std::to_string(at) + " has no length");
        }
        if (length > words.size() - at) {
            refuse_invalid("the SPIR-V is truncated: the instruction at word " + std::to_string(at) + " has " +
                           std::to_string(length) + " words, of which " + std::to_string(words.size() - at) +
                           " are there");
        }
        const Instruction instruction{static_cast<spv::Op>(words[at] & spv::OpCodeMask),
                                      words.subspan(at + 1, length - 1)};
        bool has_result = false;
        bool has_type = false;
        spv::HasResultAndType(instruction.op, &has_result, &has_type);
        if (has_result) {
            definitions_.emplace(instruction[has_type ? 1 : 0], all_.size());
        }
        all_.push_back(instruction);
        at += length;
    }
    global_count_ = std::ranges::find(all_, spv::OpFunction, &Instruction::op) - all_.begin();
}

const Instruction& Instructions::definition(uint32_t id) const {
    static constexpr Instruction none;
    const auto found = definitions_.find(id);
    return found == definitions_.end() ? none : all_[found->second];
}

std::span<const Instruction> Instructions::function_body(uint32_t id) const {
    const auto found = definitions_.find(id);
    if (found == definitions_.end()) {
        return {};
    }
    const auto rest = all().subspan(found->second + 1);
    return {rest.begin(), std::ranges::find(rest, spv::OpFunctionEnd, &Instruction::op)};
}

} // namespace pgfx::shader
