#include "device/backend_string.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"

#include <polygfx/sdk/options.hpp>

#include <algorithm>

namespace pgfx::frontend {
namespace {

constexpr size_t none = std::string_view::npos;

std::string_view trim(std::string_view text) {
    const size_t first = text.find_first_not_of(' ');
    return first == none ? std::string_view() : text.substr(first, text.find_last_not_of(' ') - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (size_t end = text.find(separator); end != none; end = text.find(separator)) {
        parts.push_back(trim(text.substr(0, end)));
        text.remove_prefix(end + 1);
    }
    parts.push_back(trim(text));
    return parts;
}

// Where the options begin. A path's folders may have colons in their names, so it runs to its ".so".
size_t name_end(std::string_view entry) {
    const size_t colon = entry.find(':');
    if (entry.substr(0, colon).find('/') == none) {
        return colon;
    }
    if (const size_t suffix = entry.find(".so:"); suffix != none) {
        return suffix + 3;
    }
    return entry.ends_with(".so") ? none : colon;
}

} // namespace

std::vector<BackendOption> parse_backend_options(std::string_view text) {
    std::vector<BackendOption> options;
    for (const std::string_view part : split(text, ':')) {
        const size_t equals = part.find('=');
        BackendOption option{std::string(part.substr(0, equals)),
                             std::string(equals == none ? "" : part.substr(equals + 1))};
        if (option.name.empty()) {
            refuse(ErrorId::bad_backend_string, "an option in {} has no name", quote(text));
        }
        if (std::ranges::find(options, option.name, &BackendOption::name) != options.end()) {
            refuse(ErrorId::bad_backend_string, "the option {} is given twice", quote(option.name));
        }
        options.push_back(std::move(option));
    }
    return options;
}

std::vector<BackendChoice> parse_backend_string(std::string_view text) {
    std::vector<BackendChoice> choices;
    for (const std::string_view entry : split(text, ',')) {
        const size_t end = name_end(entry);
        BackendChoice choice{std::string(entry.substr(0, end)), {}};
        if (choice.name.empty()) {
            refuse(ErrorId::bad_backend_string, "an entry of the backend string {} has no name", quote(text));
        }
        if (end != none) {
            choice.options = parse_backend_options(entry.substr(end + 1));
        }
        choices.push_back(std::move(choice));
    }
    return choices;
}

bool take_isolate_option(std::vector<BackendOption>& options) {
    const std::vector<pgfx_field> fields = to_fields(options);
    try {
        const pgfx_open_desc desc{.options = fields.data(), .option_count = static_cast<uint32_t>(fields.size())};
        const bool isolate = sdk::Options(desc).flag("isolate").value_or(false);
        std::erase_if(options, [](const BackendOption& option) { return option.name == "isolate"; });
        return isolate;
    } catch (const sdk::Error& error) {
        refuse(ErrorId::bad_option, "{}", printable(error.what()));
    }
}

std::vector<pgfx_field> to_fields(std::span<const BackendOption> options) {
    std::vector<pgfx_field> fields;
    fields.reserve(options.size());
    for (const BackendOption& option : options) {
        fields.push_back({option.name.c_str(), option.value.c_str()});
    }
    return fields;
}

} // namespace pgfx::frontend
