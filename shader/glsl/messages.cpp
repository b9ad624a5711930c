#include "messages.hpp"

#include <polygfx/glsl.hpp>

#include <algorithm>

namespace pgfx::glsl {
namespace {

struct Severity {
    std::string_view prefix;
    const char* name;
};

constexpr Severity severities[] = {
    {"ERROR: ", "error"}, {"WARNING: ", "warning"}, {"INTERNAL ERROR: ", "error"}, {"UNIMPLEMENTED: ", "error"}};

// The end of the "FILE:LINE" that a message starts with, or npos. A file's name may hold colons too.
size_t find_end_of_place(std::string_view text) {
    for (size_t colon = text.find(':'); colon != std::string_view::npos; colon = text.find(':', colon + 1)) {
        const size_t end = text.find_first_not_of("0123456789", colon + 1);
        if (end != std::string_view::npos && end > colon + 1 && text.substr(end).starts_with(": ")) {
            return end;
        }
    }
    return std::string_view::npos;
}

std::string tidy_line(std::string_view line, const std::string& file) {
    line = line.substr(0, line.find_last_not_of(' ') + 1);
    const auto* severity =
        std::ranges::find_if(severities, [&](const Severity& known) { return line.starts_with(known.prefix); });
    if (severity == std::end(severities)) {
        return std::string(line);
    }
    line.remove_prefix(severity->prefix.size());
    if (line.ends_with("No code generated.") || line.ends_with("compilation terminated")) {
        return {};
    }
    std::string place = file;
    if (const size_t end = find_end_of_place(line); end != std::string_view::npos) {
        place = line.substr(0, end);
        line.remove_prefix(end + 2);
    }
    if (constexpr std::string_view no_token = "'' :"; line.starts_with(no_token)) {
        line.remove_prefix(std::min(line.find_first_not_of(' ', no_token.size()), line.size()));
    }
    return place.append(": ").append(severity->name).append(": ").append(line);
}

} // namespace

void refuse(const std::string& file, const std::string& text) {
    throw Error(file + ": error: " + text);
}

std::string tidy_log(std::string_view log, const std::string& file) {
    std::string tidy;
    while (!log.empty()) {
        const std::string_view line = log.substr(0, log.find('\n'));
        log.remove_prefix(std::min(line.size() + 1, log.size()));
        if (const std::string message = tidy_line(line, file); !message.empty()) {
            tidy.append(tidy.empty() ? "" : "\n").append(message);
        }
    }
    return tidy;
}

} // namespace pgfx::glsl
