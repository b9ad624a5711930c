#include "validate.hpp"

#include <spirv-tools/libspirv.h>

#include <algorithm>
#include <cstring>

namespace pgfx::shader {
namespace {

constexpr uint32_t version_1_0 = 0x00010000;
constexpr uint32_t version_1_6 = 0x00010600;

template <typename Pointer>
using Owner = std::unique_ptr<std::remove_pointer_t<Pointer>, void (*)(Pointer)>;

Owner<spv_context> make_context() {
    return {spvContextCreate(SPV_ENV_VULKAN_1_3), spvContextDestroy};
}

// The validator's complaint is a sentence and then the instruction, which may hold a string of any length.
std::string as_clause(std::string_view complaint) {
    constexpr size_t longest = 500;
    std::string clause;
    for (const char character : complaint.substr(0, longest)) {
        if (static_cast<unsigned char>(character) > ' ') {
            clause += character;
        } else if (!clause.empty() && clause.back() != ' ') {
            clause += ' ';
        }
    }
    clause.erase(clause.find_last_not_of(" .") + 1);
    return as_utf8(std::move(clause));
}

// Empty if the module is valid.
std::string find_complaint(std::span<const uint32_t> words, bool with_names) {
    const Owner<spv_validator_options> options(spvValidatorOptionsCreate(), spvValidatorOptionsDestroy);
    spvValidatorOptionsSetFriendlyNames(options.get(), with_names);
    spv_const_binary_t binary{words.data(), words.size()};
    spv_diagnostic diagnostic = nullptr;
    const spv_result_t result = spvValidateWithOptions(make_context().get(), options.get(), &binary, &diagnostic);
    const Owner<spv_diagnostic> owner(diagnostic, spvDiagnosticDestroy);
    if (result == SPV_SUCCESS) {
        return {};
    }
    const std::string clause = as_clause(diagnostic != nullptr ? diagnostic->error : "");
    return clause.empty() ? "the validator gave no reason" : clause;
}

// The validator visits each element of an input or output, so one of a billion elements would keep it for minutes.
void check_interface_sizes(const Instructions& instructions) {
    constexpr uint64_t most_parts = 1U << 14; // Several times what the limits allow in a whole patch.
    std::unordered_map<uint32_t, uint64_t> parts;
    const auto parts_of = [&](uint32_t type) { return std::clamp<uint64_t>(parts[type], 1, most_parts + 1); };
    for (const Instruction& instruction : instructions.globals()) {
        const uint32_t id = instruction[0];
        if (instruction.op == spv::OpTypeArray) {
            const Instruction& length = instructions.definition(instruction[2]);
            parts[id] = parts_of(instruction[1]) * (length.op == spv::OpConstant ? length[2] : 1);
        } else if (instruction.op == spv::OpTypeStruct) {
            for (const uint32_t member : instruction.from(1)) {
                parts[id] += parts_of(member);
            }
        } else if (instruction.op == spv::OpTypePointer && parts_of(instruction[2]) > most_parts &&
                   (instruction[1] == spv::StorageClassInput || instruction[1] == spv::StorageClassOutput)) {
            refuse_unsupported("an input or output of more than " + std::to_string(most_parts) + " elements");
        }
    }
}

// SPIRV-Tools refuses a source language that is newer than itself, as Slang and WGSL may be. The word changes nothing.
void forget_new_source_languages(std::span<uint32_t> words) {
    for (size_t at = header_words; at + 1 < words.size(); at += std::max(words[at] >> spv::WordCountShift, 1U)) {
        if ((words[at] & spv::OpCodeMask) == spv::OpSource && words[at + 1] > spv::SourceLanguageHLSL) {
            words[at + 1] = spv::SourceLanguageUnknown;
        }
    }
}

} // namespace

std::vector<uint32_t> read_words(std::span<const std::byte> code) {
    const std::string size = std::to_string(code.size());
    if (code.size() < sizeof(uint32_t)) {
        refuse_invalid(code.empty() ? "the SPIR-V is empty" : "the SPIR-V is truncated: it has " + size + " bytes");
    }
    std::vector<uint32_t> words(code.size() / sizeof(uint32_t));
    std::memcpy(words.data(), code.data(), words.size() * sizeof(uint32_t));
    if (words[0] == __builtin_bswap32(spv::MagicNumber)) {
        for (uint32_t& word : words) {
            word = __builtin_bswap32(word);
        }
    }
    if (words[0] != spv::MagicNumber) {
        refuse_invalid("the code is not SPIR-V: it does not start with the magic number 0x07230203");
    }
    if (code.size() % sizeof(uint32_t) != 0) {
        refuse_invalid("the SPIR-V is truncated: its " + size + " bytes are not a whole number of words");
    }
    if (words.size() <= header_words) {
        refuse_invalid("the SPIR-V is truncated: its " + size + " bytes hold no instruction");
    }
    const uint32_t version = words[1];
    if ((version & 0xFF0000FFU) != 0 || version < version_1_0) {
        refuse_invalid("the SPIR-V is damaged: its header holds no version");
    }
    if (version > version_1_6) {
        refuse_unsupported("SPIR-V " + std::to_string(version >> 16) + "." + std::to_string(version >> 8 & 0xFF) +
                           ", which is later than 1.6,");
    }
    forget_new_source_languages(words);
    return words;
}

void validate(std::span<const uint32_t> words, const Instructions& instructions) {
    check_interface_sizes(instructions);
    // Naming every id costs a pass of its own, which only a complaint needs.
    if (!find_complaint(words, false).empty()) {
        refuse_invalid("the SPIR-V is invalid: " + find_complaint(words, true));
    }
}

std::string capability_name(uint32_t capability) {
    // The disassembler knows every name, so it is given a module of this one instruction.
    const uint32_t words[] = {spv::MagicNumber, version_1_6, 0, 1, 0, 2U << spv::WordCountShift | spv::OpCapability,
                              capability};
    spv_text text = nullptr;
    const spv_result_t result = spvBinaryToText(make_context().get(), words, std::size(words),
                                                SPV_BINARY_TO_TEXT_OPTION_NO_HEADER, &text, nullptr);
    const Owner<spv_text> owner(text, spvTextDestroy);
    if (result != SPV_SUCCESS) {
        return std::to_string(capability);
    }
    const std::string line = as_clause({text->str, text->length});
    return line.substr(line.rfind(' ') + 1);
}

} // namespace pgfx::shader
