// File descriptors, and waiting on them.
#pragma once

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdint>
#include <poll.h>
#include <string>
#include <system_error>
#include <unistd.h>
#include <utility>

namespace pgfx::sdk {

// Owns one, or none if the number is negative.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}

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
    int release() { return std::exchange(number_, -1); }
    explicit operator bool() const { return number_ >= 0; }

private:
    int number_ = -1;
};

inline std::string errno_text(int number = errno) {
    return std::generic_category().message(number);
}

// False once the deadline has passed; a signal doesn't end the wait. A hang-up or an error counts as ready, so that the
// next call reports it.
inline bool wait_until_ready(int descriptor, short events, std::chrono::steady_clock::time_point deadline) {
    using namespace std::chrono;
    while (true) {
        const int64_t left = ceil<milliseconds>(deadline - steady_clock::now()).count();
        pollfd entry{descriptor, events, 0};
        if (poll(&entry, 1, static_cast<int>(std::clamp<int64_t>(left, 0, INT32_MAX))) > 0) {
            return true;
        }
        if (left <= 0) {
            return false;
        }
    }
}

} // namespace pgfx::sdk
