// Makes the layer's calls on a backend.
#pragma once

#include "child/host.hpp"
#include "common/protocol.hpp"
#include "common/shared_memory.hpp"

#include <polygfx/loader/registry.hpp>

#include <atomic>
#include <map>

namespace pgfx::isolate {

// It needs no lock: the layer's caller keeps the ABI's thread rules, and each call waits for its outcome.
class Server {
public:
    // Answers the requests on one lane until it closes.
    void serve(int socket);

private:
    class Lane;

    loader::Registry registry_{child_host};
    const loader::Plugin* plugin_ = nullptr;
    pgfx_backend_device* device_ = nullptr;
    std::array<SharedMemory, PGFX_MAX_FRAMES_IN_FLIGHT> frames_;
    std::map<uint64_t, std::vector<std::byte>> bundles_; // Each one's record, for its list to point into.
    std::atomic<uint64_t> turns_{0}; // Orders calls on different lanes as they were ordered in the program.
};

} // namespace pgfx::isolate
