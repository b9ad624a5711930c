// The grammar of the string that chooses a backend: entries parted by ',', each a name or path with options after ':'.
#pragma once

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

} // namespace pgfx::frontend
