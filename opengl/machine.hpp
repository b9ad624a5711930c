#pragma once

#include "objects.hpp"
#include "pass_bindings.hpp"

namespace pgfx::opengl {

// What runs a device's commands. Each member may use those before it.
struct Machine {
    Machine(Context context, Messages* messages, const Objects& tables)
        : objects(tables), device(std::move(context), messages), framebuffers(device), transfers(device, framebuffers),
          bindings(device, transfers) {}

    const Objects& objects;
    Device device;
    Framebuffers framebuffers;
    Transfers transfers;
    PassBindings bindings;
};

} // namespace pgfx::opengl
