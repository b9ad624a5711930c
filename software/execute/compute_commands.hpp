#pragma once

#include "execute/bound_resources.hpp"
#include "runtime/thread_pool.hpp"

namespace pgfx::software {

/// Follows the commands of compute passes. Each dispatch runs on all the workers, and ends before the next command.
class ComputeCommands {
public:
    ComputeCommands(const Objects& objects, ThreadPool& pool, const std::atomic<uint32_t>& abort)
        : objects_(objects), pool_(pool), resources_(abort), scratch_(pool.size()) {}

    void operator()(const pgfx_cmd_begin_compute_pass&) {}
    void operator()(const pgfx_cmd_end_compute_pass&) {}
    void operator()(const pgfx_cmd_set_compute_pipeline& command);
    void operator()(const pgfx_cmd_set_bind_group& command) { resources_.apply(objects_, command); }
    void operator()(const pgfx_cmd_set_push_constants& command) { resources_.apply(command); }
    void operator()(const pgfx_cmd_dispatch& command) { dispatch(command.arguments); }
    void operator()(const pgfx_cmd_dispatch_indirect& command);
    void operator()(const pgfx_cmd_push_debug_group&) {}
    void operator()(const pgfx_cmd_pop_debug_group&) {}

private:
    void dispatch(const pgfx_dispatch_arguments& groups);

    const Objects& objects_;
    ThreadPool& pool_;
    BoundResources resources_;
    const ComputeProgram* program_ = nullptr;
    std::vector<Memory> scratch_;
};

} // namespace pgfx::software
