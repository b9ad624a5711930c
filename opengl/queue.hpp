// The thread that owns a device's context, and how far it has got.
#pragma once

#include "exit_guard.hpp"
#include "machine.hpp"

#include <polygfx/sdk/error.hpp>

#include <chrono>

namespace pgfx::opengl {

// Jobs take the Machine, and run in order. Once one that was posted has failed, the device is lost: no more of them
// run, and every function but `dispose` throws the cause.
class Queue {
public:
    // Calls `open` on the new thread, for the context. A time limit of zero is none.
    Queue(const std::function<Context()>& open, Messages* messages, const Objects& objects,
          std::chrono::milliseconds time_limit);
    ~Queue();

    // Other threads may read its constants and tallies.
    [[nodiscard]] Machine& machine() const { return *machine_; }

    // Waits for the job, and gives its result or its exception.
    template <class Job>
    auto call(const Job& job) {
        return thread_.call([&] {
            require_alive();
            try {
                return job(*machine_);
            } catch (const sdk::Error& error) {
                if (error.result() == PGFX_ERROR_DEVICE_LOST) {
                    lose();
                }
                throw;
            }
        });
    }

    // Likewise for a job that waits for the GPU. The driver's own waits have no time limit, so ours comes first.
    template <class Job>
    void read(const Job& job) {
        call([&](Machine& machine) {
            await_frames();
            job(machine);
        });
    }

    // `what` completes "while".
    template <class Job>
    void post(const char* what, const Job& job) {
        require_alive();
        thread_.post([this, what, job] { run_posted(what, job); });
    }

    // Gives the job a copy of the bytes, or, if they are many, waits for it.
    template <class Job>
    void post_write(std::span<const std::byte> bytes, const Job& job) {
        const std::span<const std::byte> kept = stage(bytes);
        post("writing", [this, kept, job](Machine& machine) {
            job(machine, kept);
            pace(kept.size());
        });
        if (kept.data() == bytes.data()) {
            thread_.drain();
            require_alive();
        }
    }

    // Destroys the object, if any, after the jobs that may use it.
    template <class Object>
    void dispose(std::unique_ptr<Object> object) {
        if (!object) {
            return;
        }
        thread_.post([&, pointer = object.release()] {
            if constexpr (std::is_same_v<Object, Texture>) {
                machine_->framebuffers.forget(*pointer);
            }
            delete pointer;
        });
    }

    // The frame is finished once the GPU has done all that was posted before this.
    void end_frame(uint64_t frame);
    bool wait_frame(uint64_t frame, uint64_t timeout_ns);
    void drain() { thread_.drain(); }

private:
    template <class Job>
    void run_posted(const char* what, const Job& job) noexcept {
        try {
            if (!is_lost_) {
                job(*machine_);
                machine_->device.check(what);
            }
        } catch (...) {
            lose();
        }
    }

    void lose() noexcept;
    void require_alive() const;
    std::span<const std::byte> stage(std::span<const std::byte> bytes);
    void pace(uint64_t written);
    void await_frames();
    void settle();
    bool poll_fences(uint64_t timeout_ns) noexcept;

    const std::chrono::milliseconds time_limit_;
    std::optional<Machine> mutable machine_;
    std::unique_ptr<std::byte[]> staging_;
    size_t staged_ = 0;

    // Only the thread uses these. A frame's fence is at its number, modulo the length.
    std::array<GLsync, PGFX_MAX_FRAMES_IN_FLIGHT> fences_{};
    uint64_t fenced_frame_ = 0;
    uint64_t unfinished_bytes_ = 0;
    std::chrono::steady_clock::time_point running_since_; // When the GPU could start on the oldest unfinished frame.

    std::mutex mutex_;
    std::condition_variable progressed_;
    uint64_t finished_frame_ = 0;
    std::exception_ptr loss_; // It is set before the next, and once.
    std::atomic<bool> is_lost_ = false;

    sdk::DriverThread thread_;
    std::optional<ExitGuard> exit_guard_;
};

} // namespace pgfx::opengl
