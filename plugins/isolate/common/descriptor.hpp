// An open file, and the failure to get one.
#pragma once

#include <polygfx/sdk/error.hpp>
#include <polygfx/sdk/posix.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <string>

namespace pgfx::isolate {

// For a system call that has just failed for want of memory or descriptors.
[[noreturn]] inline void throw_exhausted(const std::string& what) {
    throw sdk::Error(PGFX_ERROR_OUT_OF_MEMORY, "out_of_memory", what + ": " + sdk::errno_text());
}

using sdk::Descriptor;

// Negative for none. It is moved off the standard streams' numbers, which a program may have closed and still use.
inline Descriptor adopt(int number) {
    Descriptor given(number);
    if (given && number <= STDERR_FILENO) {
        return Descriptor(fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
    }
    return given;
}

} // namespace pgfx::isolate
