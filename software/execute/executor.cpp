#include "execute/executor.hpp"

#include "execute/transfer_commands.hpp"

namespace pgfx::software {
namespace {

using Position = sdk::CommandReader::Iterator;

// Leaves `position` on the pass's last command.
template <class Commands>
void run_pass(Position& position, pgfx_opcode last, Commands& commands, const Watchdog& watchdog) {
    for (; !watchdog.expired(); ++position) {
        sdk::visit(*position, commands);
        if (position->opcode == last) {
            return;
        }
    }
}

} // namespace

Executor::Executor(Objects& objects, jit::Engine& engine, ImageLibrary& images, uint32_t threads,
                   std::chrono::milliseconds time_limit)
    : objects_(objects), images_(images), watchdog_(time_limit), pool_(threads),
      render_(objects, engine, pool_, watchdog_.flag()), compute_(objects, pool_, watchdog_.flag()) {}

void Executor::run(const pgfx_command_list& list) {
    const sdk::CommandReader reader(list);
    const TransferCommands transfers{objects_, images_, pool_, reader};
    watchdog_.start();
    for (Position position = reader.begin(); position != reader.end() && !watchdog_.expired(); ++position) {
        if (position->opcode == PGFX_OP_BEGIN_RENDER_PASS) {
            run_pass(position, PGFX_OP_END_RENDER_PASS, render_, watchdog_);
        } else if (position->opcode == PGFX_OP_BEGIN_COMPUTE_PASS) {
            run_pass(position, PGFX_OP_END_COMPUTE_PASS, compute_, watchdog_);
        } else {
            sdk::visit(*position, transfers);
        }
    }
    watchdog_.stop();
    if (watchdog_.expired()) {
        throw sdk::Error(PGFX_ERROR_DEVICE_LOST, "time_limit",
                         "a frame ran for longer than the time limit of " + std::to_string(watchdog_.limit().count()) +
                             " ms");
    }
    if (images_.failed()) {
        throw sdk::Error(PGFX_ERROR_DEVICE_LOST, "compile_failed",
                         "the code for an image operation could not be compiled, most likely for lack of memory");
    }
}

} // namespace pgfx::software
