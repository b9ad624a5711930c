// Turning exceptions into results, for a plugin that fills in a table by hand. PGFX_DEFINE_BACKEND does it by itself.
#pragma once

#include <polygfx/sdk/error.hpp>
#include <polygfx/sdk/log.hpp>

#include <new>

namespace pgfx::sdk {

// Inside a catch block: gives the cause to report(reason, message) and returns the result. `unexpected` is the result
// for anything but an Error or std::bad_alloc.
template <class Report>
pgfx_result explain_exception(pgfx_result unexpected, Report report) noexcept {
    try {
        throw;
    } catch (const Error& error) {
        report(error.reason(), error.what());
        return error.result();
    } catch (const std::bad_alloc&) {
        report("out_of_memory", "the backend ran out of host memory");
        return PGFX_ERROR_OUT_OF_MEMORY;
    } catch (const std::exception& error) {
        report("backend_exception", error.what());
    } catch (...) {
        report("backend_exception", "the backend threw something that is not a std::exception");
    }
    return unexpected;
}

// As pgfx_host.report_error. Without a host, as in a unit test, it does nothing.
inline void report_error(const char* reason, const char* message) noexcept {
    if (const pgfx_host* host = detail::host.load(std::memory_order_acquire)) {
        host->report_error(reason, message);
    }
}

// PGFX_OK if `body` returns. If it throws, the host is told why.
template <class Body>
pgfx_result attempt(Body body, pgfx_result unexpected = PGFX_ERROR_DEVICE_LOST) noexcept {
    try {
        body();
        return PGFX_OK;
    } catch (...) {
        return explain_exception(unexpected, report_error);
    }
}

// For a function that has no result: gives what `body` returns. If it throws, that is logged and the value is zero.
template <class Body>
auto attempt_or_log(Body body) noexcept {
    try {
        return body();
    } catch (...) {
        explain_exception(PGFX_ERROR_DEVICE_LOST, [](const char* reason, const char* message) {
            Log().error("backend_failed", {{"reason", reason}, {"message", message}});
        });
        return decltype(body())();
    }
}

} // namespace pgfx::sdk
