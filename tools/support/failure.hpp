// How a command stops, and how it warns.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace pgfx::tools {

// Ends the command with status 1. The text is one sentence, without its full stop.
class Failure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Ends the command with status 2.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

template <typename... Values>
[[noreturn]] void fail(fmt::format_string<Values...> format, Values&&... values) {
    throw Failure(fmt::format(format, std::forward<Values>(values)...));
}

// Runs `action`, and puts `subject` in front of the cause of a failure.
template <typename Action>
auto concerning(std::string_view subject, Action&& action) {
    try {
        return std::forward<Action>(action)();
    } catch (const std::bad_alloc&) {
        fail("{}: out of memory", subject);
    } catch (const std::exception& error) {
        fail("{}: {}", subject, error.what());
    }
}

// `text` on one line, with its control characters escaped, so that a file's contents can't drive the terminal.
std::string printable(std::string_view text);

// Text from a file, in quotes, and cut short if it is long.
std::string excerpt(std::string_view text);

// Prints "polygfx: TEXT" on standard error.
void complain(std::string_view text);

// Prints "polygfx: warning: TEXT" there.
void print_warning(const std::string& text);

} // namespace pgfx::tools
