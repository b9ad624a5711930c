// File descriptors, and waiting on them.
#pragma once

#include "virgl/transport/transport.hpp"

#include <algorithm>
#include <cerrno>
#include <poll.h>
#include <system_error>
#include <unistd.h>
#include <utility>

namespace pgfx::virgl {

class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor() {
        if (number_ >= 0) {
            close(number_);
        }
    }

    [[nodiscard]] int get() const { return number_; }
    explicit operator bool() const { return number_ >= 0; }

private:
    int number_;
};

inline std::string errno_text() {
    return std::generic_category().message(errno);
}

// False once the deadline has passed. A hang-up or an error counts as ready, so that the next call reports it.
inline bool wait_until_ready(int descriptor, short events, Clock::time_point deadline) {
    while (true) {
        const int64_t left = std::chrono::ceil<TimeLimit>(deadline - Clock::now()).count();
        pollfd entry{descriptor, events, 0};
        if (poll(&entry, 1, static_cast<int>(std::clamp<int64_t>(left, 0, INT32_MAX))) > 0) {
            return true;
        }
        if (left <= 0) {
            return false;
        }
    }
}

} // namespace pgfx::virgl
