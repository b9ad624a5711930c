// The grammar of the string that chooses a backend: entries parted by ',', each a name or path with options after ':'.
#pragma once

#include <polygfx/base.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pgfx::frontend {

struct BackendOption {
    std::string name;
    std::string value; // Empty if there is no '='.
};

struct BackendChoice {
    std::string name; // Or a path, or "auto".
    std::vector<BackendOption> options;
};

std::vector<BackendChoice> parse_backend_string(std::string_view text);

// "threads=2:isa=avx2".
std::vector<BackendOption> parse_backend_options(std::string_view text);

// Removes the option `isolate`, which is the frontend's own, and gives its value.
bool take_isolate_option(std::vector<BackendOption>& options);

// They point into the options.
std::vector<pgfx_field> to_fields(std::span<const BackendOption> options);

} // namespace pgfx::frontend
