// Turns a backend's command list back into calls of the API. The lists must have passed wire::check_commands.
#pragma once

#include "replay/objects.hpp"

#include <polygfx/commands.h>

namespace pgfx::tools::replay {

enum class Timestamps {
    written,
    zero, // For comparing, since no two runs take the same time.
};

// Gives the frame's number. A frame that fails is cancelled.
uint64_t play_frame(const Objects& objects, const pgfx_command_list& list, Timestamps timestamps);

pgfx_render_bundle play_bundle(const Objects& objects, const pgfx_render_bundle_desc& desc,
                               const pgfx_command_list& list);

} // namespace pgfx::tools::replay
