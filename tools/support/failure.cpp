#include "support/failure.hpp"

#include <cstdio>

namespace pgfx::tools {

std::string printable(std::string_view text) {
    std::string result;
    for (const char character : text) {
        const auto code = static_cast<unsigned char>(character);
        if (code < 0x20 || code == 0x7F) {
            result += fmt::format("\\x{:02x}", code);
        } else {
            result += character;
        }
    }
    return result;
}

std::string excerpt(std::string_view text) {
    constexpr size_t longest = 120;
    return fmt::format("\"{}{}\"", printable(text.substr(0, longest)), text.size() > longest ? "..." : "");
}

void complain(std::string_view text) {
    std::fprintf(stderr, "polygfx: %s\n", printable(text).c_str());
}

void print_warning(const std::string& text) {
    complain("warning: " + text);
}

} // namespace pgfx::tools
