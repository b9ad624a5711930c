// The lock that serialises a device's backend calls and guards its frames.
#pragma once

#include "device/log.hpp"

namespace pgfx::frontend {

// Log events are held back while it is locked, so that no callback ever runs under it.
class DeviceMutex {
public:
    explicit DeviceMutex(Log& log) : log_(log) {}

    void lock() {
        mutex_.lock();
        log_.hold(true);
    }

    void unlock() {
        log_.hold(false);
        mutex_.unlock();
        log_.flush();
    }

private:
    std::mutex mutex_;
    Log& log_;
};

// A function that takes one may let go of it to wait.
using DeviceLock = std::unique_lock<DeviceMutex>;

} // namespace pgfx::frontend
