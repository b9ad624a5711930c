#include "core/errors.hpp"

#include <polygfx/device.h>

#include <cstdio>
#include <new>
#include <stdexcept>

namespace pgfx::frontend {
namespace {

struct ErrorRow {
    const char* name;
    pgfx_result code;
};

constexpr ErrorRow error_rows[] = {
#define PGFX_ERROR_ROW(id, code, meaning) {#id, PGFX_ERROR_##code},
    PGFX_ERROR_IDS(PGFX_ERROR_ROW)
#undef PGFX_ERROR_ROW
};

// Neither has a destructor, so a call from an exit handler can still fail safely.
thread_local pgfx_error last_error{"", "", PGFX_OK, 0};
thread_local char last_message[8192];

pgfx_result keep(ErrorId id, const char* call, const char* clause) {
    const ErrorRow& row = error_rows[static_cast<size_t>(id)];
    std::snprintf(last_message, sizeof last_message, "%s: %s", call, clause);
    last_error = {row.name, last_message, row.code, 0};
    return row.code;
}

} // namespace

const char* error_name(ErrorId id) {
    return error_rows[static_cast<size_t>(id)].name;
}

void throw_refusal(ErrorId id, fmt::string_view format, fmt::format_args arguments) {
    throw Refusal{id, fmt::vformat(format, arguments), {}};
}

pgfx_result report_exception(const char* call) noexcept {
    try {
        throw;
    } catch (const Refusal& refusal) {
        return keep(refusal.id, call, refusal.message.c_str());
    } catch (const std::bad_alloc&) {
        return keep(ErrorId::out_of_memory, call, "the host is out of memory");
    } catch (const std::length_error&) {
        return keep(ErrorId::out_of_memory, call, "the host is out of memory");
    } catch (const std::exception& error) {
        return keep(ErrorId::backend_failed, call, error.what());
    } catch (...) {
        return keep(ErrorId::backend_failed, call, "a backend or a callback threw an exception");
    }
}

} // namespace pgfx::frontend

const pgfx_error* pgfx_last_error() {
    return &pgfx::frontend::last_error;
}
