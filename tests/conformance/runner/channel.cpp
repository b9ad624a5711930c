#include "runner/channel.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <climits>

namespace conformance {
namespace {

// Every message has this size, which a pipe moves whole or not at all.
struct Packet {
    Event event;
    char text[PIPE_BUF - sizeof(Event)];
};

} // namespace

void send(int pipe, const Message& message) {
    Packet packet{.event = message.event};
    message.text.copy(packet.text, sizeof packet.text - 1);
    while (write(pipe, &packet, sizeof packet) < 0) {
        if (errno != EINTR) {
            _exit(1);
        }
    }
}

Message receive(int pipe, std::chrono::steady_clock::time_point deadline) {
    int ready = 0;
    do {
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
        pollfd waiting{.fd = pipe, .events = POLLIN};
        ready = left.count() > 0 ? poll(&waiting, 1, static_cast<int>(left.count())) : 0;
    } while (ready < 0 && errno == EINTR);
    if (ready == 0) {
        return {Event::timed_out};
    }
    Packet packet{};
    if (read(pipe, &packet, sizeof packet) != sizeof packet) {
        return {Event::closed};
    }
    packet.text[sizeof packet.text - 1] = 0;
    return {packet.event, packet.text};
}

} // namespace conformance
