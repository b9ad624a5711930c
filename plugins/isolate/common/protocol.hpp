// What the layer and its child say to each other. Calls are records of plugins/wire, in packets on Unix sockets.
//
// A lane is a socket with a thread of the child at its far end, and carries one call at a time: a request, then any
// number of results, then an Outcome. There are as many lanes as calls have overlapped. On the one control socket the
// layer sends new lanes, and the child sends log events and the news of its own end.
//
// Bulk goes through shared memory. All that the layer interprets comes through a socket, so the child can't change it
// once it has been checked.
#pragma once

#include <polygfx/layer.h>
#include <polygfx/wire/calls.hpp>

#include <array>

namespace pgfx::isolate {

// In the child.
constexpr int control_descriptor = 3;

constexpr size_t packet_bytes = 16384;
struct alignas(wire::alignment) Packet : std::array<std::byte, packet_bytes> {};

// Before the outcome of one call.
constexpr size_t most_results = 10000;

// A request's packet begins with this, and carries a descriptor if its memory is new.
struct Envelope {
    // 0 is the lane's own memory, which also holds what is read, and the texels that are written. A frame's commands
    // outlive the call, so they go in one of the device's, from 1 to PGFX_MAX_FRAMES_IN_FLIGHT.
    uint64_t memory = 0;
    uint64_t record_bytes = 0; // At the start of that memory. If 0, the record is the rest of the packet.
};

// The first request.
struct LoadBackend {
    const char* path = nullptr;
    const char* name = nullptr; // From here on, results.
    const char* description = nullptr;
    uint32_t abi_version = 0;
    std::vector<pgfx_field> options;
    uint64_t functions = 0; // A bit for each that it has, in the order of for_each_function.

    void fields(auto& io) { io(path, name, description, abi_version, options, functions); }
};

struct ProcessEnded {
    uint32_t status = 0; // As waitpid gives it.

    void fields(auto& io) { io(status); }
};

// Calls visit(function, bit) for each of a table's functions on an open device.
void for_each_function(auto& table, const auto& visit) {
    uint64_t bit = 1;
#define PGFX_VISIT_VOID(name, parameters, arguments)                                                                   \
    visit(table.name, bit);                                                                                            \
    bit *= 2;
#define PGFX_VISIT(type, name, parameters, arguments) PGFX_VISIT_VOID(name, parameters, arguments)
    PGFX_DEVICE_FUNCTIONS(PGFX_VISIT, PGFX_VISIT_VOID)
#undef PGFX_VISIT
#undef PGFX_VISIT_VOID
}

} // namespace pgfx::isolate

// The encoding sets these numbers aside.
template <>
inline constexpr pgfx::wire::CallId pgfx::wire::id_of<pgfx::isolate::LoadBackend>{20};
template <>
inline constexpr pgfx::wire::CallId pgfx::wire::id_of<pgfx::isolate::ProcessEnded>{21};
