#include "commands/commands.hpp"
#include "support/failure.hpp"
#include "support/process.hpp"

#include <polygfx/polygfx.h>

#include <algorithm>
#include <array>
#include <cstdio>

namespace pgfx::tools {
namespace {

constexpr std::array<Command, 8> commands = {{
    {"render", "Render a glTF model, or the built-in scene, to a PNG file", render_command},
    {"view", "Show a glTF model, or the built-in scene, in a window", view_command},
    {"backends", "List the backends found, with their adapters and features", backends_command},
    {"shader", "Validate a SPIR-V or GLSL shader, print its interface and compile it", shader_command},
    {"compare", "Measure and show the differences between two pictures", compare_command},
    {"bench", "Time the benchmark scenes on several backends, side by side", bench_command},
    {"replay", "Play a capture on any backend, list it, time it or compare two backends on it", replay_command},
    {"conformance", "Run the conformance suite on a backend", conformance_command},
}};

void print_overview(std::FILE* stream) {
    fmt::print(stream, "Usage: polygfx COMMAND [OPTIONS]\n\nCommands:\n");
    for (const Command& command : commands) {
        fmt::print(stream, "  {:<13}{}\n", command.name, command.summary);
    }
    fmt::print(stream,
               "\n`polygfx COMMAND --help` lists a command's options; `polygfx --version` gives the version.\n");
}

Status run(const std::vector<std::string>& words) {
    if (words.empty()) {
        print_overview(stderr);
        return status_wrong_usage;
    }
    if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
        print_overview(stdout);
        return status_done;
    }
    if (words[0] == "--version") {
        fmt::print("polygfx {}\n", pgfx_version());
        return status_done;
    }
    const auto* command = std::ranges::find(commands, words[0], &Command::name);
    if (command == commands.end()) {
        complain(fmt::format("there is no command {}; see `polygfx --help`", excerpt(words[0])));
        return status_wrong_usage;
    }
    return run_command(*command, {words.begin() + 1, words.end()});
}

} // namespace
} // namespace pgfx::tools

int main(int argc, char** argv) {
    pgfx::tools::process_ms();
    return pgfx::tools::run({argv + std::min(argc, 1), argv + argc});
}
