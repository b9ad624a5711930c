// Turns a frame's command list into Vulkan commands.
#pragma once

#include "mipmaps.hpp"
#include "transfers.hpp"
#include "workarounds.hpp"

namespace pgfx::vulkan {

struct FrameContext {
    const Device& device;
    Objects& objects;
    Queue& queue;
    Scopes& scopes;
    Transfers& transfers;
    Mipmaps& mipmaps;
    Workarounds& workarounds;
};

// Records into the queue's open batch, and leaves the last submit to the caller.
void record_frame(const FrameContext& context, const pgfx_command_list& list);

} // namespace pgfx::vulkan
