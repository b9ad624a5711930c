// A vtest server that draws nothing, and misbehaves as told. It takes one client, on a thread of its own.
#pragma once

#include "virgl/transport/posix.hpp"

#include <atomic>
#include <thread>

enum class Fault : uint8_t {
    none,
    // While the device opens:
    silent_greeting,
    version_too_old,
    version_too_new,
    huge_capabilities,
    empty_capabilities,
    cut_capabilities,
    no_shared_memory,
    short_shared_memory,
    unsealable_shared_memory,
    // At any time:
    hang_up,
    stall,
    trickle,
    wrong_message,
    wrong_length,
    zero_resource,
    still_busy,
    dead_context,
};

class FakeServer {
public:
    FakeServer(const std::string& socket_path, Fault first_fault);
    ~FakeServer();

    std::atomic<Fault> fault;

private:
    bool serve_message();
    void send_capabilities();
    void create_resource(uint32_t shared_bytes);
    void reply(uint32_t message, uint32_t word);
    void send_bytes(const void* bytes, size_t size) const;

    pgfx::virgl::Descriptor listener_;
    pgfx::virgl::Descriptor client_;
    pgfx::virgl::Descriptor staging_;
    uint32_t last_resource_ = 0;
    std::thread thread_;
};
