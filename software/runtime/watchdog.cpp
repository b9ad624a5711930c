#include "runtime/watchdog.hpp"

namespace pgfx::software {

Watchdog::Watchdog(std::chrono::milliseconds limit) : limit_(limit), thread_("polygfx-timer", [this] { watch(); }) {}

Watchdog::~Watchdog() {
    const std::lock_guard lock(mutex_);
    closing_ = true;
    wake_.notify_one();
}

void Watchdog::start() {
    const std::lock_guard lock(mutex_);
    deadline_ = Clock::now() + limit_;
    if (dormant_) {
        wake_.notify_one();
    }
}

void Watchdog::stop() {
    const std::lock_guard lock(mutex_);
    deadline_.reset();
}

void Watchdog::watch() {
    std::unique_lock lock(mutex_);
    while (!closing_) {
        dormant_ = !deadline_;
        if (dormant_) {
            wake_.wait(lock);
        } else if (const Clock::time_point deadline = *deadline_; Clock::now() < deadline) {
            wake_.wait_until(lock, deadline);
        } else {
            expired_ = 1;
            return;
        }
    }
}

} // namespace pgfx::software
