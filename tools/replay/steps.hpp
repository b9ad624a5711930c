// A frame's commands in the smallest runs that can be played alone.
#pragma once

#include <polygfx/commands.h>

#include <functional>
#include <string>
#include <vector>

namespace pgfx::tools::replay {

// A pass, or a command between passes.
struct Step {
    pgfx_opcode opcode = PGFX_OP_NONE; // Of its first command.
    uint32_t pass = 0;                 // How many passes the frame has begun, with this one.
    std::string label;                 // The innermost debug group around it.
    pgfx_command_list list{};          // The frame's, with only its own commands.
    std::vector<pgfx_use> written;     // In order of first use; a render pass lists its attachments first.

    bool is_pass() const { return opcode == PGFX_OP_BEGIN_RENDER_PASS || opcode == PGFX_OP_BEGIN_COMPUTE_PASS; }
};

// The list must have passed wire::check_commands. Debug groups between passes belong to no step.
void for_each_step(const pgfx_command_list& list, const std::function<void(const Step&)>& visit);

} // namespace pgfx::tools::replay
