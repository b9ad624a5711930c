#include "core/text.hpp"

#include <cstdint>

namespace pgfx::frontend {
namespace {

// The length of the well-formed character that begins `text`; 0 if there is none, or it is a control character.
size_t character_bytes(std::string_view text) {
    const auto first = static_cast<uint8_t>(text[0]);
    if (first < 0x80) {
        return first >= 0x20 && first != 0x7F ? 1 : 0;
    }
    const size_t length = first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : 2;
    if (first < 0xC0 || first > 0xF4 || text.size() < length) {
        return 0;
    }
    uint32_t code = first & (0x7FU >> length);
    for (size_t index = 1; index < length; ++index) {
        const auto next = static_cast<uint8_t>(text[index]);
        if ((next & 0xC0U) != 0x80) {
            return 0;
        }
        code = code << 6 | (next & 0x3FU);
    }
    constexpr uint32_t least[] = {0, 0, 0xA0, 0x800, 0x10000}; // U+80 to U+9F are controls.
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

std::string escape(std::string_view text, size_t limit, bool quotes) {
    std::string result;
    while (!text.empty() && result.size() < limit) {
        const size_t length = character_bytes(text);
        if (length == 0) {
            constexpr char digits[] = "0123456789abcdef";
            const auto byte = static_cast<uint8_t>(text[0]);
            result += {'\\', 'x', digits[byte >> 4], digits[byte & 15U]};
            text.remove_prefix(1);
            continue;
        }
        if (quotes && (text[0] == '"' || text[0] == '\\')) {
            result += '\\';
        }
        result += text.substr(0, length);
        text.remove_prefix(length);
    }
    if (!text.empty()) {
        result += "...";
    }
    return result;
}

} // namespace

std::string printable(std::string_view text, size_t limit) {
    return escape(text, limit, false);
}

std::string quote(std::string_view text, size_t limit) {
    std::string result(1, '"');
    result += escape(text, limit, true);
    result += '"';
    return result;
}

void add_to_list(std::string& list, std::string_view item, std::string_view separator) {
    if (!list.empty()) {
        list += separator;
    }
    list += item;
}

} // namespace pgfx::frontend
