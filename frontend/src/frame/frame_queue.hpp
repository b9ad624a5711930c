// A device's frames: the open one, its open pass, and those in flight.
#pragma once

#include "device/device_lock.hpp"
#include "frame/frame.hpp"

#include <polygfx/frame.h>

#include <array>
#include <chrono>
#include <functional>

namespace pgfx::frontend {

class Backend;
class Device;
class Encoder;

// Needs the device's lock.
class FrameQueue {
public:
    FrameQueue(Device& device, uint32_t depth);
    ~FrameQueue();

    uint32_t depth() const { return depth_; }
    uint64_t last_ended() const { return ended_; }
    bool is_finished(uint64_t number) const { return number <= finished_; }

    // Each is null if there is none.
    Frame* open_frame() const { return open_; }
    Encoder* open_pass() const;

    // Refuses all but a handle of the open frame.
    Frame& find(pgfx_frame handle) const;
    void require_no_frame() const;
    void require_no_pass() const;

    // Notes that the next command or pass comes through this good handle, and returns the handle's owner.
    uint64_t enter(pgfx_frame handle);

    // A further handle of the open frame.
    pgfx_frame join(uint64_t owner);

    // One of the owner's handles of the open frame, or 0.
    uint64_t handle_of(uint64_t owner) const;

    // Returns once a frame could begin, or another thread has begun one.
    void wait_for_room(DeviceLock& lock);

    // There must be room, and no open frame.
    pgfx_frame begin(uint64_t owner);

    // Likewise. Records and ends a frame of the frontend's own, which has no handle and no cap.
    void run_own(const std::function<void(Frame&)>& record);

    // The program's calls, which also deal with the frame's windows. The frame is closed even if the device is lost.
    uint64_t end(DeviceLock& lock, pgfx_frame handle);
    void cancel(DeviceLock& lock, pgfx_frame handle);

    // Returns whether the ended frame finished in time, and if so retires it and those before it.
    bool wait(DeviceLock& lock, uint64_t number, uint64_t timeout_ns);

    // Returns once the backend has let go of the ended frame, by finishing it or by being lost.
    void outlast(DeviceLock& lock, uint64_t number) noexcept;

    // Refuses a frame that an earlier backend was lost with.
    void require_not_lost(uint64_t number) const;

    // Refuses once if frames have been lost since the program last began one.
    void report_lost_frames();

    // For a change of backend, between frames: retires every frame, as finished or as lost. It keeps the lock.
    void drain();

    // The next backend has had this many frames. Ours keep their numbers, and its go on from there.
    void restart(uint64_t frames_used) { number_offset_ = ended_ - frames_used; }

    // Retires what has finished, without waiting or refusing.
    void poll();

    // The one encoder that every pass uses in turn.
    Encoder& pass_encoder() const { return *pass_; }

    // Ends the open pass, and adds it to the frame unless it is cancelled.
    void close_pass(bool cancelled);

    // Drops what is open and waits for the rest. No other thread uses the device any more.
    void shut_down() noexcept;

private:
    struct Face {
        uint64_t handle;
        uint64_t owner;
    };

    Backend& backend() const;
    pgfx_result wait_in_backend(uint64_t number, uint64_t timeout_ns) const;
    bool may_be_running() const;
    pgfx_result wait_for_accepted() const;
    void open_next(uint64_t cap);
    bool submit(bool cancelled);
    uint64_t close(DeviceLock& lock, bool cancelled);
    Frame& frame(uint64_t number) { return frames_[number % depth_]; }
    void retire_up_to(uint64_t number);
    Frame& take_open();
    void end_with_nothing();
    void count_frame(const Work& work);

    Device& device_;

    const uint32_t depth_;
    std::array<Frame, PGFX_MAX_FRAMES_IN_FLIGHT> frames_;
    const std::unique_ptr<Encoder> pass_;
    Frame* open_ = nullptr;
    std::vector<Face> faces_; // The open frame's handles. The first began it.
    uint64_t entered_ = 0;    // The one through which the open pass was begun.
    std::chrono::steady_clock::time_point begun_at_;
    uint64_t ended_ = 0;
    uint64_t accepted_ = 0; // The last that the backend took.
    uint64_t finished_ = 0;
    uint64_t number_offset_ = 0;                      // From the backend's numbers to ours.
    std::vector<std::pair<uint64_t, uint64_t>> lost_; // The first and last of each run of lost frames.
    bool loss_unreported_ = false;
};

} // namespace pgfx::frontend
