#pragma once

#include "execute/compute_commands.hpp"
#include "execute/render_commands.hpp"
#include "runtime/watchdog.hpp"

namespace pgfx::software {

/// Runs command lists to their end, one at a time, with the calling thread as the first of the workers.
class Executor {
public:
    Executor(Objects& objects, jit::Engine& engine, ImageLibrary& images, uint32_t threads,
             std::chrono::milliseconds time_limit);

    /// Throws if the list could not be finished, after which the executor must not be used again.
    void run(const pgfx_command_list& list);

    const PassRenderer& renderer() const { return render_.renderer(); }

private:
    Objects& objects_;
    ImageLibrary& images_;
    Watchdog watchdog_;
    ThreadPool pool_;
    RenderCommands render_;
    ComputeCommands compute_;
};

} // namespace pgfx::software
