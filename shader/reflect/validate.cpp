#include "validate.hpp"

#include "limits.hpp"

#include <polygfx/shader/limits.hpp>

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
    require_at_most(code.size(), limits::module_bytes, "the size of the SPIR-V in bytes");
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
    require_at_most(words[3], limits::id_bound, "the bound of the ids");
    forget_new_source_languages(words);
    return words;
}

void validate(std::span<const uint32_t> words) {
    if (const std::string complaint = find_complaint(words, false); !complaint.empty()) {
        // Naming every id costs a pass of its own, whose time is quadratic in the number of equal names.
        constexpr size_t most_named_words = 32768;
        refuse_invalid("the SPIR-V is invalid: " +
                       (words.size() <= most_named_words ? find_complaint(words, true) : complaint));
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
