#pragma once

#include <cstddef>
#include <functional>

namespace pgfx::tools {

// Calls `job` for 0 to count - 1, on as many threads as the process has processors. If jobs throw, the exception of the
// lowest index comes out, so that a message doesn't depend on timing.
void run_in_parallel(size_t count, const std::function<void(size_t)>& job);

} // namespace pgfx::tools
