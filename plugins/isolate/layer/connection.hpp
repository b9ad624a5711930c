// The child as something to call: its lanes, its log, and its loss.
#pragma once

#include "common/protocol.hpp"
#include "common/shared_memory.hpp"
#include "layer/process.hpp"
#include "layer/stopwatch.hpp"

#include <polygfx/wire/writer.hpp>

#include <atomic>
#include <condition_variable>
#include <list>
#include <mutex>

namespace pgfx::isolate {

struct Lane {
    Descriptor socket;
    SharedMemory memory;
    wire::Writer writer;
    uint64_t requests = 0;
    bool busy = false;
    Packet packet;
};

// Any thread may call. Once it is lost the child has gone, and whatever throws gives the first cause as a device loss.
class Connection {
public:
    // The child's log events go to this context.
    Connection(void* log_context, std::chrono::milliseconds time_limit);

    std::chrono::milliseconds time_limit() const { return time_limit_; }

    // Makes another if all are busy, or failing that waits for one.
    Lane& take_lane();
    void return_lane(Lane& lane) noexcept;

    // The lane's next packet; meanwhile it passes on the log. Loses the connection once `watch` is past `patience`.
    wire::Bytes await(Lane& lane, wire::CallId call, Stopwatch& watch, Duration patience);

    // For when the child has stopped listening: finds out why.
    [[noreturn]] void await_end(wire::CallId call);

    // `fault` follows "the backend's process".
    [[noreturn]] void lose(const char* reason, const char* fault, wire::CallId call);
    [[noreturn]] void lose_to_time_limit(wire::CallId call);

    bool lost() const { return lost_.load(); }
    bool exited_cleanly() const { return exited_cleanly_.load(); }

private:
    void add_lane();
    void read_control(wire::CallId call);
    void require_alive() const;

    void* const log_context_;
    const std::chrono::milliseconds time_limit_;
    Process process_;

    std::atomic<bool> lost_{false};
    std::atomic<bool> exited_cleanly_{false};
    const char* loss_reason_ = nullptr; // Fixed once `lost_` is set, as is the next.
    char loss_message_[512] = {};

    std::mutex mutex_;
    std::condition_variable lane_returned_;
    std::list<Lane> lanes_;
};

} // namespace pgfx::isolate
