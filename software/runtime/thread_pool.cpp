#include "runtime/thread_pool.hpp"

#include <utility>

namespace pgfx::software {
namespace {

// The gaps within a frame are shorter than a sleep and a wake, so a short spin comes first.
uint32_t await_change(const std::atomic<uint32_t>& word, uint32_t old) {
    constexpr int spins = 2000;
    for (int spin = 0; spin < spins && word.load(std::memory_order_relaxed) == old; ++spin) {
        spin_pause();
    }
    word.wait(old, std::memory_order_relaxed);
    return word.load(std::memory_order_acquire);
}

} // namespace

ThreadPool::ThreadPool(uint32_t size) : size_(size) {
    try {
        for (uint32_t worker = 1; worker < size; ++worker) {
            threads_.emplace_back("polygfx-worker", [this, worker] { serve(worker); });
        }
    } catch (...) {
        stop();
        throw;
    }
}

ThreadPool::~ThreadPool() {
    stop();
}

void ThreadPool::stop() {
    stopping_ = true;
    ++announcements_;
    announcements_.notify_all();
}

void ThreadPool::share(Function function, const void* task) {
    function_ = function;
    task_ = task;
    room_ = door_open;
    ++announcements_;
    announcements_.notify_all();
    run_task(0);
    for (uint32_t inside = room_ &= ~door_open; inside != 0;) {
        inside = await_change(room_, inside);
    }
    if (failure_) {
        std::rethrow_exception(std::exchange(failure_, nullptr));
    }
}

void ThreadPool::serve(uint32_t worker) {
    for (uint32_t heard = await_change(announcements_, 0); !stopping_; heard = await_change(announcements_, heard)) {
        uint32_t room = room_;
        while ((room & door_open) != 0 && !room_.compare_exchange_weak(room, room + 1)) {
        }
        if ((room & door_open) != 0) {
            run_task(worker);
            if (--room_ == 0) {
                room_.notify_one();
            }
        }
    }
}

void ThreadPool::run_task(uint32_t worker) {
    try {
        function_(task_, worker);
    } catch (...) {
        const std::lock_guard lock(failure_mutex_);
        if (!failure_) {
            failure_ = std::current_exception();
        }
    }
}

} // namespace pgfx::software
