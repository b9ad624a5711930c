#include "runner/options.hpp"

#include <CLI/CLI.hpp>

#include <fnmatch.h>

namespace conformance {
namespace {

bool name_matches(const std::string& name, const std::string& pattern) {
    if (pattern.find_first_of("*?[") == std::string::npos) {
        return name.find(pattern) != std::string::npos;
    }
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

bool matches_any(const std::string& name, const std::vector<std::string>& patterns) {
    return std::ranges::any_of(patterns, [&](const std::string& pattern) { return name_matches(name, pattern); });
}

void check_patterns(const std::vector<std::string>& patterns) {
    for (const std::string& pattern : patterns) {
        if (std::ranges::none_of(all_cases(), [&](const Case& one) { return name_matches(one.name, pattern); })) {
            throw std::runtime_error(text("no case matches \"", pattern, "\"; --list names them all"));
        }
    }
}

} // namespace

std::optional<int> parse_options(int count, char** arguments, Options& options) {
    CLI::App app("Checks that a backend does what polygfx promises.", "polygfx conformance");
    app.add_option("--backend", options.backend, "A backend's name or file, with any options")->type_name("STRING");
    app.add_option("--filter", options.filters, "Only cases whose name contains this text or matches this glob")
        ->type_name("PATTERN,...")
        ->delimiter(',');
    app.add_option("--exclude", options.excluded, "Leave out such cases")->type_name("PATTERN,...")->delimiter(',');
    app.add_flag("--list", options.list, "Name the cases instead of running them");
    app.add_flag("--json", options.json, "Report in JSON");
    app.add_option("--pictures", options.pictures, "Where the pictures of failures go; empty for none")
        ->type_name("FOLDER")
        ->capture_default_str();
    app.add_option("--timeout", options.timeout_seconds, "Seconds after which a case counts as hung")
        ->check(CLI::Range(1, 86400))
        ->capture_default_str();
    app.add_flag("--no-skips", options.no_skips, "Fail a case that needs what the backend does not claim");
    app.add_flag("--exit-while-busy", options.exit_while_busy)->group("");
    try {
        app.parse(count, arguments);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    return std::nullopt;
}

std::vector<const Case*> select_cases(const Options& options) {
    check_patterns(options.filters);
    check_patterns(options.excluded);
    std::vector<const Case*> selected;
    for (const Case& one : all_cases()) {
        if ((options.filters.empty() || matches_any(one.name, options.filters)) &&
            !matches_any(one.name, options.excluded)) {
            selected.push_back(&one);
        }
    }
    if (selected.empty()) {
        throw std::runtime_error("--exclude leaves no case to run");
    }
    std::ranges::sort(selected, {}, &Case::name);
    return selected;
}

} // namespace conformance
