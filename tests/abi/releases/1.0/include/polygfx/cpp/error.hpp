// How a failure of the C API becomes an exception. Part of <polygfx/polygfx.hpp>.
#pragma once

#include <polygfx/polygfx.h>

#include <exception>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace pgfx {

// A refused or failed call. what() is a sentence with the call, the object's label, the value and the limit.
class __attribute__((visibility("default"))) Error : public std::runtime_error {
public:
    Error(pgfx_result code, const char* id, const char* message) : runtime_error(message), code_(code), id_(id) {}

    [[nodiscard]] pgfx_result code() const noexcept { return code_; }

    // Stable, such as "write_out_of_range". docs/errors.md lists them.
    [[nodiscard]] std::string_view id() const noexcept { return id_.what(); }

    [[nodiscard]] std::string_view message() const noexcept { return what(); }

private:
    pgfx_result code_;
    std::runtime_error id_; // A text that can be copied without throwing, as an exception must be.
};

namespace detail {

// Out of line, so that a checked call costs one comparison.
[[noreturn, gnu::cold, gnu::noinline]] inline void throw_last_error() {
    const pgfx_error* error = pgfx_last_error();
    throw Error(error->code, error->id, error->message);
}

// Lets a C function call back into C++. The first exception waits here until the C function has returned.
template <class Function>
class Callback {
public:
    explicit Callback(Function function) : function_(std::move(function)) {}

    template <class... Arguments>
    static void call(void* user, Arguments... arguments) noexcept {
        auto* self = static_cast<Callback*>(user);
        try {
            if (!self->exception_) {
                self->function_(arguments...);
            }
        } catch (...) {
            self->exception_ = std::current_exception();
        }
    }

    void finish(pgfx_result result) const {
        if (exception_) {
            std::rethrow_exception(exception_);
        }
        if (result != PGFX_OK) {
            throw_last_error();
        }
    }

private:
    Function function_;
    std::exception_ptr exception_;
};

} // namespace detail

// Throws the calling thread's last error if `result`, which a C call has just returned, is one.
inline void check(pgfx_result result) {
    if (result > PGFX_NOT_READY) [[unlikely]] {
        detail::throw_last_error();
    }
}

} // namespace pgfx
