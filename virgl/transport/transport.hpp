// The way to a VirGL host: one context, its resources, and its stream of commands.
#pragma once

#include "virgl/protocol.hpp"

#include <polygfx/sdk/error.hpp>
#include <polygfx/sdk/posix.hpp>

#include <chrono>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace pgfx::virgl {

using Clock = std::chrono::steady_clock;
using TimeLimit = std::chrono::milliseconds;

struct ResourceDesc {
    Target target = Target::buffer;
    uint32_t format = byte_format;
    uint32_t bind = 0;
    uint32_t width = 1;
    uint32_t height = 1;
    uint32_t depth = 1;
    uint32_t layers = 1;
    uint32_t last_level = 0;
    uint32_t samples = 0; // Zero for one.

    // Only staging buffers have memory that both sides see.
    [[nodiscard]] uint32_t backing_bytes() const { return bind == bind::staging ? width : 0; }
};

// Hosts since version 1.0.1 read a resource only if it has memory on our side, though they never use it. A virtio GPU's
// kernel gives each a page; the other transports give this much.
constexpr uint32_t token_backing_bytes = 16;

struct HostResource {
    uint32_t id = 0;            // What commands call it.
    uint32_t kernel_handle = 0; // On a virtio GPU.
    std::span<std::byte> backing;
};

// One thread at a time calls a transport, and the host sees the calls in order. A host that dies, says nothing for the
// time limit or breaks the protocol makes a call throw a lost device.
class Transport {
public:
    Transport() = default;
    Transport(const Transport&) = delete;
    Transport& operator=(const Transport&) = delete;
    virtual ~Transport() = default;

    [[nodiscard]] virtual const char* name() const = 0;
    // Another context on the same host, which shares nothing with this one. Any thread may call this.
    [[nodiscard]] virtual std::unique_ptr<Transport> open_sibling() const = 0;
    // As the host gave them: not yet checked.
    virtual Capabilities capabilities() = 0;
    virtual HostResource create_resource(const ResourceDesc& desc) = 0;
    virtual void destroy_resource(const HostResource& resource) noexcept = 0;
    // Returns when the words may be overwritten; with `fenced`, when the host's GPU has finished all so far.
    virtual void submit(std::span<uint32_t> words, bool fenced) = 0;

    // What the host has complained of since the last call, where it can be heard.
    virtual std::vector<std::string> take_messages() { return {}; }
    // The open DRM node, or -1.
    [[nodiscard]] virtual int drm_node() const { return -1; }
};

// Each of these fails as unavailable, and says why.
std::unique_ptr<Transport> open_local(TimeLimit limit);
std::unique_ptr<Transport> open_vtest(const std::string& socket_path, TimeLimit limit);
std::unique_ptr<Transport> open_drm(const std::string& node_path, TimeLimit limit);

// The render nodes of the virtio GPUs that offer 3D.
std::vector<std::string> find_drm_nodes();

[[noreturn]] inline void unavailable(const char* reason, const std::string& message) {
    throw sdk::Error(PGFX_ERROR_UNAVAILABLE, reason, message);
}

[[noreturn]] inline void lose_device(const char* reason, const std::string& message) {
    throw sdk::Error(PGFX_ERROR_DEVICE_LOST, reason, message);
}

[[noreturn]] inline void host_stalled(TimeLimit limit) {
    lose_device("host_stalled", "the VirGL host did not answer within " + std::to_string(limit.count()) + " ms");
}

} // namespace pgfx::virgl
