// The pipe over which a worker tells the supervisor what happens, as it happens, so that a crash loses nothing.
#pragma once

#include <chrono>
#include <string>

namespace conformance {

enum class Event : char {
    opened,     // The device is open. The text names its adapter.
    cannot_run, // The device did not open.
    failure,
    picture,
    skip,
    case_ended,
    closed,    // Never sent: the worker is gone.
    timed_out, // Never sent.
};

struct Message {
    Event event;
    std::string text;
};

// Ends the process if the supervisor is gone.
void send(int pipe, const Message& message);

Message receive(int pipe, std::chrono::steady_clock::time_point deadline);

} // namespace conformance
