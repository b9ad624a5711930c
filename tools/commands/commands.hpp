// The subcommands. Each declares its options, parses them and does its work; it fails by throwing.
#pragma once

#include "support/command_line.hpp"

namespace pgfx::tools {

void backends_command(CommandLine& line);
void bench_command(CommandLine& line);
void compare_command(CommandLine& line);
void conformance_command(CommandLine& line);
void render_command(CommandLine& line);
void replay_command(CommandLine& line);
void shader_command(CommandLine& line);
void view_command(CommandLine& line);

} // namespace pgfx::tools
