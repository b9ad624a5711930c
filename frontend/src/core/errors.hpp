// A call is refused by throwing a Refusal, which `guarded` turns into a result at the C boundary. So a check that
// passes costs one branch, and all that formats a message is cold.
#pragma once

#include "core/error_table.hpp"

#include <polygfx/base.h>

#include <fmt/core.h>

#include <string>
#include <type_traits>

namespace pgfx::frontend {

enum class ErrorId : uint8_t {
#define PGFX_ERROR_NAME(id, code, meaning) id,
    PGFX_ERROR_IDS(PGFX_ERROR_NAME)
#undef PGFX_ERROR_NAME
};

struct Refusal {
    ErrorId id;
    std::string message; // A clause, without the call's name or a full stop.
    std::string reason;  // The loader's or the backend's own stable word, if the refusal began there.
};

const char* error_name(ErrorId id);

[[noreturn, gnu::cold]] void throw_refusal(ErrorId id, fmt::string_view format, fmt::format_args arguments);

template <class... Arguments>
[[noreturn, gnu::cold, gnu::noinline]] void refuse(ErrorId id, fmt::string_view format, Arguments... arguments) {
    throw_refusal(id, format, fmt::make_format_args(arguments...));
}

// Inside a catch block: makes the exception the thread's last error, and returns its code.
[[gnu::cold]] pgfx_result report_exception(const char* call) noexcept;

// Runs the body of a C function. The body returns a result, or nothing for PGFX_OK.
template <class Body>
[[gnu::always_inline]] inline pgfx_result guarded(const char* call, const Body& body) noexcept {
    try {
        if constexpr (std::is_void_v<decltype(body())>) {
            body();
            return PGFX_OK;
        } else {
            return body();
        }
    } catch (...) {
        return report_exception(call);
    }
}

// Runs a step whose failure is not the call's, so the thread's last error stays. Returns whether it worked.
template <class Body>
bool quietly(const Body& body) noexcept {
    try {
        body();
        return true;
    } catch (...) {
        return false;
    }
}

} // namespace pgfx::frontend
