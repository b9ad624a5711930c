#include "execute/queue.hpp"

#include "execute/executor.hpp"

namespace pgfx::software {

Queue::Queue(Executor& executor)
    : executor_(executor), out_of_memory_(PGFX_ERROR_DEVICE_LOST, "out_of_memory", "a frame ran out of memory"),
      thread_("polygfx-queue", [this] { serve(); }) {}

Queue::~Queue() {
    const std::lock_guard lock(mutex_);
    closing_ = true;
    work_arrived_.notify_one();
}

void Queue::submit(uint64_t frame, const pgfx_command_list& list) {
    std::unique_lock lock(mutex_);
    Job& job = jobs_[++submitted_ % jobs_.size()];
    job.frame = frame;
    job.list = list;
    lock.unlock();
    work_arrived_.notify_one();
    lock.lock();
    work_finished_.wait(lock, [&] { return lost_ || submitted_ - finished_ < jobs_.size(); });
}

void Queue::wait_job(uint64_t job) noexcept {
    if (is_done(job)) {
        return;
    }
    if (job == open_job()) {
        submit();
    }
    std::unique_lock lock(mutex_);
    work_finished_.wait(lock, [&] { return lost_ || is_done(job); });
}

bool Queue::wait_frame(uint64_t frame, uint64_t timeout_ns) {
    constexpr uint64_t a_century = uint64_t{1} << 61;
    std::unique_lock lock(mutex_);
    const auto settled = [&] { return lost_ || frame <= finished_frame_; };
    if (timeout_ns != 0) {
        work_finished_.wait_for(lock, std::chrono::nanoseconds(std::min(timeout_ns, a_century)), settled);
    }
    check();
    return settled();
}

void Queue::check() const {
    if (lost_) {
        throw sdk::Error(*loss_);
    }
}

void Queue::serve() {
    std::unique_lock lock(mutex_);
    while (!lost_) {
        work_arrived_.wait(lock, [&] { return closing_ || finished_ < submitted_; });
        if (finished_ == submitted_) {
            return;
        }
        Job& job = jobs_[(finished_ + 1) % jobs_.size()];
        lock.unlock();
        std::optional<sdk::Error> loss = run(job);
        lock.lock();
        if (loss) {
            loss_ = std::move(loss);
            lost_ = true;
        } else {
            finished_frame_ = std::max(finished_frame_, job.frame);
            ++finished_;
        }
        work_finished_.notify_all();
    }
}

std::optional<sdk::Error> Queue::run(Job& job) {
    try {
        for (const pgfx_command_list& list : {job.staging.list(), job.list}) {
            if (list.command_bytes != 0) {
                executor_.run(list);
            }
        }
        job.staging.clear();
        return std::nullopt;
    } catch (const std::bad_alloc&) {
        return out_of_memory_;
    } catch (const std::exception& error) {
        return loss_by(error);
    }
}

sdk::Error Queue::loss_by(const std::exception& cause) const noexcept {
    try {
        const auto* ours = dynamic_cast<const sdk::Error*>(&cause);
        return {PGFX_ERROR_DEVICE_LOST, ours != nullptr ? ours->reason() : "frame_failed", cause.what()};
    } catch (const std::bad_alloc&) {
        return out_of_memory_;
    }
}

} // namespace pgfx::software
