// The command line.
#pragma once

#include "support/case.hpp"

#include <optional>

namespace conformance {

struct Options {
    std::string backend; // Empty for the library's own choice.
    std::vector<std::string> filters;
    std::vector<std::string> excluded;
    std::string pictures = "conformance-failures";
    int timeout_seconds = 300;
    bool list = false;
    bool json = false;
    bool no_skips = false;
    bool exit_while_busy = false; // For the case that needs a fresh process.
};

// Gives the exit status if there is nothing more to do: after --help, or wrong usage.
std::optional<int> parse_options(int count, char** arguments, Options& options);

// The cases that the options ask for, by name. Throws if a pattern matches none, which is most likely a slip.
std::vector<const Case*> select_cases(const Options& options);

} // namespace conformance
