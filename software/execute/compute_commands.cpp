#include "execute/compute_commands.hpp"

#include <polygfx/sdk/adapter.hpp>

namespace pgfx::software {

void ComputeCommands::operator()(const pgfx_cmd_set_compute_pipeline& command) {
    program_ = objects_.compute_pipelines[command.pipeline].get();
    for (Memory& scratch : scratch_) {
        scratch.reserve(program_->scratch_bytes());
    }
}

// These arguments have not been checked. A dispatch beyond the limit does nothing.
void ComputeCommands::operator()(const pgfx_cmd_dispatch_indirect& command) {
    pgfx_dispatch_arguments groups;
    std::memcpy(&groups, objects_.buffers[command.buffer].memory.data() + command.offset, sizeof groups);
    if (std::max({groups.x, groups.y, groups.z}) <= sdk::maximum_limits().workgroups) {
        dispatch(groups);
    }
}

void ComputeCommands::dispatch(const pgfx_dispatch_arguments& groups) {
    constexpr uint32_t invocations_per_turn = 4096;
    constexpr uint32_t turns_per_worker = 16;
    const DispatchState state{&resources_.bindings, resources_.push_constants.data(), {groups.x, groups.y, groups.z}};
    const uint64_t total = uint64_t{groups.x} * groups.y * groups.z;
    const uint64_t per_turn = std::clamp<uint64_t>(total / (pool_.size() * turns_per_worker), 1,
                                                   invocations_per_turn / program_->invocations_per_group());
    std::atomic<uint64_t> next{0};
    const auto work = [&](uint32_t worker) {
        while (resources_.bindings.abort->load(std::memory_order_relaxed) == 0) {
            const uint64_t first = next.fetch_add(per_turn, std::memory_order_relaxed);
            if (first >= total) {
                break;
            }
            program_->run(state, first, static_cast<uint32_t>(std::min(per_turn, total - first)),
                          scratch_[worker].data());
        }
    };
    if (total > per_turn) {
        pool_.share(work);
    } else {
        work(0);
    }
}

} // namespace pgfx::software
