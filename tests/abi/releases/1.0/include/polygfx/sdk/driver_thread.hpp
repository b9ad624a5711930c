// A thread of its own for a driver that is bound to one, such as OpenGL. Link with the system's threads.
#pragma once

#include <array>
#include <cfenv>
#include <condition_variable>
#include <csignal>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <new>
#include <optional>
#include <pthread.h>
#include <thread>
#include <type_traits>

namespace pgfx::sdk {

//     DriverThread thread("mine", [&] { return poll_fences(); });
//     const int name = thread.call([&] { return make_buffer(desc); });   // Waits, and passes on any exception.
//     thread.post([this, list] { run(list); });                          // Returns at once.
//
// Jobs run one at a time, in the order given. Any thread but this one may give them, and doing so allocates nothing.
// The thread starts in the default floating-point mode, and takes none of the program's signals.
class DriverThread {
public:
    static constexpr size_t most_captured_bytes = 112;

    // `name` has at most 15 characters. `poll` runs after a job if no other is waiting, and then again for as long as
    // it returns true. It should block for a short time, since new jobs wait for it, and it must not throw.
    explicit DriverThread(const char* name, std::function<bool()> poll = {}) : poll_(std::move(poll)) {
        const BlockedSignals inherited_by_the_thread;
        thread_ = std::thread([this] { serve(); });
        pthread_setname_np(thread_.native_handle(), name);
    }

    DriverThread(const DriverThread&) = delete;
    DriverThread& operator=(const DriverThread&) = delete;

    // Runs the jobs that are still waiting.
    ~DriverThread() {
        {
            const std::lock_guard lock(mutex_);
            stopping_ = true;
        }
        job_added_.notify_one();
        thread_.join();
    }

    // Waits only if the queue is full. The function captures pointers and numbers, and must not throw.
    template <class Function>
    void post(const Function& function) {
        std::unique_lock lock(mutex_);
        add(lock, function);
        lock.unlock();
        job_added_.notify_one();
    }

    // Gives what the function returns, or throws what it throws.
    template <class Function>
    auto call(Function&& function) {
        using Result = std::invoke_result_t<Function&>;
        if constexpr (std::is_void_v<Result>) {
            run_and_wait(function);
        } else {
            std::optional<Result> result;
            run_and_wait([&] { result.emplace(function()); });
            return std::move(*result);
        }
    }

    // Returns once every job given so far has run.
    void drain() {
        std::unique_lock lock(mutex_);
        job_done_.wait(lock, [this, last = added_] { return done_ >= last; });
    }

private:
    struct Job {
        void (*run)(const void* captures);
        alignas(8) std::byte captures[most_captured_bytes];
    };

    // Faults stay open: they belong to the thread that causes them, and a blocked one ends the process unhandled.
    class BlockedSignals {
    public:
        BlockedSignals() {
            sigset_t blocked;
            sigfillset(&blocked);
            for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS}) {
                sigdelset(&blocked, fault);
            }
            pthread_sigmask(SIG_BLOCK, &blocked, &before_);
        }
        ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

    private:
        sigset_t before_{};
    };

    template <class Function>
    void add(std::unique_lock<std::mutex>& lock, const Function& function) {
        static_assert(std::is_trivially_copyable_v<Function> && sizeof(Function) <= most_captured_bytes &&
                      alignof(Function) <= 8);
        job_done_.wait(lock, [this] { return added_ - done_ < jobs_.size(); });
        Job& job = jobs_[added_++ % jobs_.size()];
        new (job.captures) Function(function);
        job.run = [](const void* captures) { (*static_cast<const Function*>(captures))(); };
    }

    template <class Function>
    void run_and_wait(Function&& function) {
        std::exception_ptr failure;
        std::unique_lock lock(mutex_);
        add(lock, [&] {
            try {
                function();
            } catch (...) {
                failure = std::current_exception();
            }
        });
        job_added_.notify_one();
        job_done_.wait(lock, [this, mine = added_] { return done_ >= mine; });
        lock.unlock();
        if (failure) {
            std::rethrow_exception(failure);
        }
    }

    void serve() {
        std::fesetenv(FE_DFL_ENV);
        bool polling = false;
        std::unique_lock lock(mutex_);
        while (done_ != added_ || !stopping_) {
            if (done_ != added_) {
                const Job& job = jobs_[done_ % jobs_.size()];
                lock.unlock();
                job.run(job.captures);
                lock.lock();
                ++done_;
                job_done_.notify_all();
                polling = poll_ != nullptr;
            } else if (polling) {
                lock.unlock();
                polling = poll_();
                lock.lock();
            } else {
                job_added_.wait(lock);
            }
        }
    }

    const std::function<bool()> poll_;
    std::mutex mutex_;
    std::condition_variable job_added_;
    std::condition_variable job_done_;
    std::array<Job, 256> jobs_{}; // A ring.
    uint64_t added_ = 0;
    uint64_t done_ = 0;
    bool stopping_ = false;
    std::thread thread_;
};

} // namespace pgfx::sdk
