// A host for tests that call a backend's table themselves.
#pragma once

#include <polygfx/backend.h>

#include <string>

// "REASON: MESSAGE" of this thread's last failure, and the name of its last log event.
inline thread_local std::string last_report;
inline thread_local std::string last_event;

inline constexpr pgfx_host test_host{
    sizeof(pgfx_host), PGFX_ABI_VERSION, [](void*, const pgfx_log_event* event) { last_event = event->name; },
    [](const char* reason, const char* message) { last_report = std::string(reason) + ": " + message; }};
