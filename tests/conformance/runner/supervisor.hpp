// Runs the cases in worker processes, so that a crash or a hang costs one case and not the run.
#pragma once

#include "runner/options.hpp"
#include "runner/report.hpp"

namespace conformance {

// The calling process must have no other thread and no device. Throws if the backend can't be opened.
Report supervise(const Options& options, std::span<const Case* const> cases);

} // namespace conformance
