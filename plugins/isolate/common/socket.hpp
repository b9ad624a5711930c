// Packets on Unix sockets. Nothing here raises SIGPIPE or is cut short by a signal.
#pragma once

#include "common/descriptor.hpp"
#include "common/protocol.hpp"

#include <polygfx/wire/writer.hpp>

#include <optional>

namespace pgfx::isolate {

// The layer never waits in these calls, since it can't count on the child.
enum class Waiting : bool { no, yes };

std::pair<Descriptor, Descriptor> make_socket_pair();

// Returns whether it was sent. `passed` may be negative.
bool send_packet(int socket, wire::Bytes bytes, Waiting waiting, int passed = -1);

// Empty once the other side has gone, and nothing if there is none yet. Without `passed`, a descriptor is dropped.
std::optional<wire::Bytes> receive_packet(int socket, Packet& packet, Waiting waiting, Descriptor* passed = nullptr);

// From the child. A record that is too long for a packet is not sent.
template <class Call>
bool send_record(int socket, const Call& call, wire::Writer& writer) {
    Packet packet;
    writer.encode(call);
    if (writer.size() > packet.size()) {
        return false;
    }
    writer.copy_to(packet.data());
    return send_packet(socket, {packet.data(), writer.size()}, Waiting::yes);
}

} // namespace pgfx::isolate
