#pragma once

#include "objects.hpp"

#include <polygfx/sdk/command_reader.hpp>

#include <algorithm>
#include <cstring>

namespace pgfx::software {

/// The bind groups and push constants that the commands of a pass have set so far.
struct BoundResources {
    explicit BoundResources(const std::atomic<uint32_t>& abort) { bindings.abort = &abort; }

    void apply(const Objects& objects, const pgfx_cmd_set_bind_group& command) {
        bindings.groups[command.index] = objects.groups[command.group].descriptors.data();
        std::ranges::copy(sdk::dynamic_offsets(command), bindings.dynamic_offsets[command.index].begin());
    }

    void apply(const pgfx_cmd_set_push_constants& command) {
        std::memcpy(&push_constants[command.offset], sdk::push_constant_bytes(command).data(), command.size);
    }

    alignas(16) std::array<std::byte, PGFX_MAX_PUSH_CONSTANT_BYTES> push_constants{};
    Bindings bindings; // Also the bytes after the push constants, which a shader's vector loads may touch.
};

} // namespace pgfx::software
