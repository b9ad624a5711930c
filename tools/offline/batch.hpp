#pragma once

#include "offline/job.hpp"

namespace pgfx::tools {

struct BatchSettings {
    std::string list;
    uint32_t jobs = 1;
    double timeout_seconds = 0; // For one model. 0: none.
    bool skip_existing = false;
};

// Renders each model of the list in worker processes, and prints a line of JSON as each one ends. A bad model, a crash
// or a timeout costs that model alone; the batch then fails at its end.
void run_batch(const RenderSettings& settings, const BatchSettings& batch);

} // namespace pgfx::tools
