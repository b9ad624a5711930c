#include "commands/commands.hpp"
#include "support/process.hpp"

namespace pgfx::tools {

// The viewer, in ../viewer, is a program of its own, so that the other commands load no window system.
void view_command(CommandLine& line) {
    become_sibling_program("polygfx-view", line.arguments());
}

} // namespace pgfx::tools
