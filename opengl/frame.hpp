// Running a frame's command list.
#pragma once

#include "machine.hpp"

namespace pgfx::opengl {

void run_frame(Machine& machine, const pgfx_command_list& list);

} // namespace pgfx::opengl
