// A device's frames: the open one, its open pass, and those in flight.
#pragma once

#include "device/device_lock.hpp"
#include "frame/frame.hpp"

#include <polygfx/frame.h>

#include <array>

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

    // Refuses all but the open frame's handle.
    Frame& find(pgfx_frame handle) const;
    void require_no_pass() const;

    // Returns once a frame could begin, or another thread has begun one.
    void wait_for_room(DeviceLock& lock);

    // There must be room, and no open frame.
    pgfx_frame begin();

    // Hands the open frame to the backend. The frame is closed even if this fails, which loses the device.
    uint64_t end(bool cancelled);

    // Returns whether the ended frame finished in time, and if so retires it and those before it.
    bool wait(DeviceLock& lock, uint64_t number, uint64_t timeout_ns);

    // Retires what has finished, without waiting or refusing.
    void poll();

    // The one encoder that every pass uses in turn.
    Encoder& pass_encoder() const { return *pass_; }

    // Ends the open pass, and adds it to the frame unless it is cancelled.
    void close_pass(bool cancelled);

    // Drops what is open and waits for the rest. No other thread uses the device any more.
    void shut_down() noexcept;

private:
    Frame& frame(uint64_t number) { return frames_[number % depth_]; }
    void retire_up_to(uint64_t number);
    void abandon(Frame& frame);

    Device& device_;
    Backend& backend_;
    const uint32_t depth_;
    std::array<Frame, PGFX_MAX_FRAMES_IN_FLIGHT> frames_;
    const std::unique_ptr<Encoder> pass_;
    Frame* open_ = nullptr;
    uint64_t open_handle_ = 0;
    uint64_t ended_ = 0;
    uint64_t finished_ = 0;
};

} // namespace pgfx::frontend
