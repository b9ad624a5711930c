// The process that opens the device and runs cases under Boost.Test.
#pragma once

#include "runner/options.hpp"

namespace conformance {

// Runs the cases in order and reports on the pipe. It stops after one that fails, since that may have left the device
// or the process in any state.
[[noreturn]] void run_worker(const Options& options, std::span<const Case* const> cases, int pipe);

} // namespace conformance
