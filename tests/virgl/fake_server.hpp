// A vtest server that draws nothing, and misbehaves as told. It takes one client, on a thread of its own.
#pragma once

#include "virgl/transport/transport.hpp"

#include <atomic>
#include <functional>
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

// The least that the backend accepts.
pgfx::virgl::Capabilities modest_host();
void add_flag(pgfx::virgl::Capabilities& host, pgfx::virgl::Flag flag);

class FakeServer {
public:
    // Sees each reply before it is sent, on the server's thread, and may change it.
    using Tamper = std::function<void(std::string& reply)>;

    FakeServer(const std::string& socket_path, Fault first_fault, const pgfx::virgl::Capabilities& host = modest_host(),
               Tamper tamper = {});
    ~FakeServer();

    std::atomic<Fault> fault;
    std::atomic<int> resources_without_memory = 0;
    std::vector<std::vector<uint32_t>> commands; // Each from its header on. Read it only while the client is idle.

private:
    bool serve_message();
    void send_capabilities();
    void create_resource(uint32_t shared_bytes);
    void reply(uint32_t message, uint32_t word);
    void send_bytes(const void* bytes, size_t size) const;

    const pgfx::virgl::Capabilities host_;
    pgfx::sdk::Descriptor listener_;
    pgfx::sdk::Descriptor client_;
    pgfx::sdk::Descriptor staging_;
    uint32_t last_resource_ = 0;
    Tamper tamper_;
    std::thread thread_;
};
