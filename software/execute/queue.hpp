#pragma once

#include "execute/staging.hpp"
#include "runtime/platform.hpp"

#include <polygfx/sdk/error.hpp>

#include <array>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>

namespace pgfx::software {

class Executor;

/// Runs jobs in order on a thread of its own. A job is what was staged since the last one, and then perhaps a frame.
/// Jobs are numbered from 1. Only wait_frame may be called beside another function.
class Queue {
public:
    explicit Queue(Executor& executor);
    ~Queue();

    /// The job that is being gathered.
    uint64_t open_job() const { return submitted_ + 1; }
    Staging& staging() { return jobs_[open_job() % jobs_.size()].staging; }

    /// Starts the open job. It may wait for room, which is what bounds the staged memory.
    void submit(uint64_t frame = 0, const pgfx_command_list& list = {});

    bool is_done(uint64_t job) const { return job <= finished_.load(std::memory_order_acquire); }

    /// Returns once the job is done or never will be. It is submitted first if it is the open one.
    void wait_job(uint64_t job) noexcept;

    bool wait_frame(uint64_t frame, uint64_t timeout_ns);

    /// Throws the cause if the device is lost.
    void check() const;

private:
    struct Job {
        Staging staging;
        uint64_t frame = 0;
        pgfx_command_list list{};
    };

    void serve();
    std::optional<sdk::Error> run(Job& job);
    sdk::Error loss_by(const std::exception& cause) const noexcept;

    Executor& executor_;
    const sdk::Error out_of_memory_; // Made beforehand, since a copy allocates nothing.
    std::array<Job, PGFX_MAX_FRAMES_IN_FLIGHT + 2> jobs_;
    std::mutex mutex_;
    std::condition_variable work_arrived_;
    std::condition_variable work_finished_;
    uint64_t submitted_ = 0;
    std::atomic<uint64_t> finished_{0};
    uint64_t finished_frame_ = 0;
    bool closing_ = false;
    std::optional<sdk::Error> loss_;
    std::atomic<bool> lost_{false}; // Set after loss_, once the thread has stopped for good.
    WorkerThread thread_;
};

} // namespace pgfx::software
