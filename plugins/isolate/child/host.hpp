// The host as an isolated backend sees it.
#pragma once

#include <polygfx/backend.h>

#include <string>

namespace pgfx::isolate {

// Its log events go to the layer at once, so that those just before a crash arrive.
extern const pgfx_host child_host;

struct Report {
    std::string reason;
    std::string message;
};

// What was last reported on this thread, which is then forgotten.
Report take_report();

// Null becomes empty.
std::string clamped(const char* text, size_t most_bytes);

} // namespace pgfx::isolate
