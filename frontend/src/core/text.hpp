// Text from a program, a driver or a file, made fit for one line of a message or a log.
#pragma once

#include <string>
#include <string_view>

namespace pgfx::frontend {

// Control characters and bytes that aren't UTF-8 become \xNN, and what lies past `limit` bytes becomes "...".
std::string printable(std::string_view text, size_t limit = 2048);

// The same between double quotes, with quotes and backslashes escaped.
std::string quote(std::string_view text, size_t limit = 256);

// Adds `item` to a list whose items are parted by `separator`.
void add_to_list(std::string& list, std::string_view item, std::string_view separator = ", ");

inline const char* or_empty(const char* text) {
    return text != nullptr ? text : "";
}

} // namespace pgfx::frontend
