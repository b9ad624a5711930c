#include "commands/commands.hpp"
#include "support/process.hpp"

namespace pgfx::tools {

// The suite is a program of its own, so that the other commands don't load Boost.Test.
void conformance_command(CommandLine& line) {
    become_sibling_program("polygfx-conformance", line.arguments());
}

} // namespace pgfx::tools
