// An open file, and the failure to get one.
#pragma once

#include <polygfx/sdk/error.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace pgfx::isolate {

// For a system call that has just failed for want of memory or descriptors.
[[noreturn]] inline void throw_exhausted(const std::string& what) {
    throw sdk::Error(PGFX_ERROR_OUT_OF_MEMORY, "out_of_memory", what + ": " + std::generic_category().message(errno));
}

class Descriptor {
public:
    Descriptor() = default;
    // Negative for none. It is moved off the standard streams' numbers, which a program may have closed and still use.
    explicit Descriptor(int number) : number_(number) {
        if (number >= 0 && number <= STDERR_FILENO) {
            number_ = fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
            close(number);
        }
    }
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor() {
        if (is_open()) {
            close(number_);
        }
    }

    bool is_open() const { return number_ >= 0; }
    int number() const { return number_; }

private:
    int number_ = -1;
};

} // namespace pgfx::isolate
