#include "queue.hpp"

#include <polygfx/sdk/backend.hpp>

namespace pgfx::opengl {
namespace {

constexpr size_t staging_bytes = size_t{2} << 20;
constexpr size_t most_staged_bytes = staging_bytes / 8;
constexpr uint64_t most_unfinished_bytes = uint64_t{64} << 20;
constexpr uint64_t poll_ns = 200'000; // How long a new job may wait while the thread watches a fence.

} // namespace

Queue::Queue(const std::function<Context()>& open, Messages* messages, const Objects& objects,
             std::chrono::milliseconds time_limit)
    : time_limit_(time_limit), staging_(new std::byte[staging_bytes]),
      thread_("polygfx-gl", [this] { return poll_fences(poll_ns); }) {
    thread_.call([&] { machine_.emplace(open(), messages, objects); });
    exit_guard_.emplace([this] { thread_.call([this] { settle(); }); });
}

Queue::~Queue() {
    exit_guard_.reset();
    thread_.call([this] {
        settle();
        for (; finished_frame_ < fenced_frame_; ++finished_frame_) {
            machine_->device.gl.DeleteSync(fences_[(finished_frame_ + 1) % fences_.size()]);
        }
        machine_.reset();
    });
}

// A GPU that has hung is not waited for.
void Queue::settle() {
    while (poll_fences(poll_ns)) {
    }
    if (!is_lost_) {
        machine_->device.gl.Finish();
    }
}

void Queue::await_frames() {
    while (time_limit_.count() != 0 && poll_fences(poll_ns)) {
    }
    require_alive();
}

void Queue::lose() noexcept {
    sdk::explain_exception(PGFX_ERROR_DEVICE_LOST, [this](const char* reason, const char* message) {
        const std::lock_guard lock(mutex_);
        if (is_lost_) { // The first cause is kept, and other threads may be reading it.
            return;
        }
        loss_ = std::make_exception_ptr(sdk::Error(PGFX_ERROR_DEVICE_LOST, reason, message));
        is_lost_ = true;
    });
    progressed_.notify_all();
}

void Queue::require_alive() const {
    if (is_lost_) {
        std::rethrow_exception(loss_);
    }
}

std::span<const std::byte> Queue::stage(std::span<const std::byte> bytes) {
    if (bytes.size() > most_staged_bytes) {
        return bytes;
    }
    if (staged_ + bytes.size() > staging_bytes) {
        thread_.drain();
        staged_ = 0;
    }
    const std::span copy(staging_.get() + staged_, bytes.size());
    std::copy_n(bytes.data(), bytes.size(), copy.data());
    staged_ = sdk::align_up(staged_ + bytes.size(), 16);
    return copy;
}

// The driver stages writes too, and a program may never end a frame.
void Queue::pace(uint64_t written) {
    unfinished_bytes_ += written;
    if (unfinished_bytes_ > most_unfinished_bytes) {
        settle();
        require_alive();
        machine_->transfers.trim();
        unfinished_bytes_ = 0;
    }
}

void Queue::end_frame(uint64_t frame) {
    post("ending a frame", [this, frame](Machine& machine) {
        fences_[frame % fences_.size()] = machine.device.gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        running_since_ = finished_frame_ == fenced_frame_ ? std::chrono::steady_clock::now() : running_since_;
        fenced_frame_ = frame;
        machine.device.gl.Flush();
        unfinished_bytes_ = 0;
        poll_fences(0); // Jobs may keep the thread from ever being idle.
    });
}

// Says whether a frame is still unfinished.
bool Queue::poll_fences(uint64_t timeout_ns) noexcept {
    bool timed_out = false;
    while (finished_frame_ < fenced_frame_ && !is_lost_ && !timed_out) {
        run_posted("waiting for a frame", [&](Machine& machine) {
            GLsync fence = fences_[(finished_frame_ + 1) % fences_.size()];
            timed_out = machine.device.gl.ClientWaitSync(fence, 0, timeout_ns) == GL_TIMEOUT_EXPIRED;
            const auto now = std::chrono::steady_clock::now();
            if (timed_out && time_limit_.count() != 0 && now - running_since_ > time_limit_) {
                throw sdk::Error(PGFX_ERROR_DEVICE_LOST, "time_limit",
                                 "a frame ran for longer than the limit of " + std::to_string(time_limit_.count()) +
                                     " ms");
            }
            if (!timed_out) {
                running_since_ = now;
                machine.device.check("running a frame"); // A reset signals every fence.
                machine.device.gl.DeleteSync(fence);
                const std::lock_guard lock(mutex_);
                ++finished_frame_;
                progressed_.notify_all();
            }
        });
    }
    return timed_out && !is_lost_;
}

bool Queue::wait_frame(uint64_t frame, uint64_t timeout_ns) {
    constexpr uint64_t longest_wait_ns = uint64_t{1} << 62; // So that the deadline doesn't overflow.
    std::unique_lock lock(mutex_);
    const auto is_over = [&] { return finished_frame_ >= frame || is_lost_; };
    if (timeout_ns != 0) {
        progressed_.wait_for(lock, std::chrono::nanoseconds(std::min(timeout_ns, longest_wait_ns)), is_over);
    }
    require_alive();
    return is_over();
}

} // namespace pgfx::opengl
