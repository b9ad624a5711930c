#pragma once

#include "runtime/platform.hpp"

#include <atomic>
#include <deque>
#include <exception>
#include <mutex>

namespace pgfx::software {

/// Lets one thread, worker 0, share its loops with the others. Nothing waits for a worker that is slow to wake.
class ThreadPool {
public:
    /// `size` counts the thread that will call.
    explicit ThreadPool(uint32_t size);
    ~ThreadPool();

    uint32_t size() const { return size_; }

    /// Calls task(worker) here and on each worker that arrives before this call of it returns, so `task` must take its
    /// work from a shared supply. Waits for them all, and throws what the first to fail threw.
    template <class Task>
    void share(const Task& task) {
        share([](const void* erased, uint32_t worker) { (*static_cast<const Task*>(erased))(worker); }, &task);
    }

    /// Calls task(worker, index) for each index below `count`.
    template <class Task>
    void for_each(uint64_t count, const Task& task) {
        if (count == 1) {
            task(0U, uint64_t{0});
            return;
        }
        std::atomic<uint64_t> next{0};
        share([&](uint32_t worker) {
            for (uint64_t index = 0; (index = next.fetch_add(1, std::memory_order_relaxed)) < count;) {
                task(worker, index);
            }
        });
    }

private:
    using Function = void (*)(const void* task, uint32_t worker);

    void share(Function function, const void* task);
    void serve(uint32_t worker);
    void run_task(uint32_t worker);
    void stop();

    static constexpr uint32_t door_open = 1U << 31;

    uint32_t size_;
    Function function_ = nullptr;
    const void* task_ = nullptr;
    std::mutex failure_mutex_;
    std::exception_ptr failure_;
    std::atomic<bool> stopping_{false};
    alignas(64) std::atomic<uint32_t> announcements_{0};
    alignas(64) std::atomic<uint32_t> room_{0}; // door_open, plus the number of workers inside the task.
    std::deque<WorkerThread> threads_;
};

} // namespace pgfx::software
