#pragma once

#include "runtime/platform.hpp"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>

namespace pgfx::software {

/// Raises a flag, for good, when a piece of work outlasts the time limit. Whatever may run for long polls the flag.
class Watchdog {
public:
    explicit Watchdog(std::chrono::milliseconds limit);
    ~Watchdog();

    void start();
    void stop();

    std::chrono::milliseconds limit() const { return limit_; }
    const std::atomic<uint32_t>& flag() const { return expired_; }
    bool expired() const { return expired_.load(std::memory_order_relaxed) != 0; }

private:
    using Clock = std::chrono::steady_clock;

    void watch();

    const std::chrono::milliseconds limit_;
    std::mutex mutex_;
    std::condition_variable wake_;
    std::optional<Clock::time_point> deadline_;
    bool dormant_ = false; // It has no alarm set. Otherwise it wakes by itself, so frames don't pay for a wake.
    bool closing_ = false;
    alignas(64) std::atomic<uint32_t> expired_{0};
    WorkerThread thread_;
};

} // namespace pgfx::software
