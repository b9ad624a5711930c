#include "frame/frame_queue.hpp"

#include "core/arguments.hpp"
#include "device/device.hpp"
#include "device/host.hpp"
#include "encoder/encoder.hpp"

namespace pgfx::frontend {

FrameQueue::FrameQueue(Device& device, uint32_t depth)
    : device_(device), backend_(*device.backend), depth_(depth), pass_(std::make_unique<Encoder>(device)) {}

FrameQueue::~FrameQueue() = default;

Encoder* FrameQueue::open_pass() const {
    return pass_->handle() != 0 ? pass_.get() : nullptr;
}

Frame& FrameQueue::find(pgfx_frame handle) const {
    if (open_ == nullptr || handle.id != open_handle_) {
        refuse(ErrorId::stale_handle, "the frame has been ended or cancelled");
    }
    return *open_;
}

void FrameQueue::require_no_pass() const {
    if (const Encoder* pass = open_pass()) {
        refuse(ErrorId::pass_open, "{} is still open", pass->name());
    }
}

void FrameQueue::wait_for_room(DeviceLock& lock) {
    while (open_ == nullptr && ended_ - finished_ >= depth_) {
        wait(lock, finished_ + 1, PGFX_FOREVER);
    }
}

pgfx_frame FrameQueue::begin() {
    backend_.call(&pgfx_backend::begin_frame, ended_ + 1);
    open_ = &frame(ended_ + 1);
    open_->open(ended_ + 1, device_.frame_bytes);
    open_handle_ = device_.entry.new_handle(Kind::frame);
    return {open_handle_};
}

// The backend is owed an end for every frame that it has begun, whatever has become of the device.
void FrameQueue::abandon(Frame& frame) {
    const pgfx_command_list nothing{};
    if (backend_.table().end_frame(backend_.state(), frame.number(), &nothing, sizeof nothing) == PGFX_OK) {
        ended_ = frame.number();
    }
    frame.retire();
}

uint64_t FrameQueue::end(bool cancelled) {
    Frame& frame = *std::exchange(open_, nullptr);
    pgfx_command_list list{};
    try {
        if (!backend_.lost()) {
            list = frame.finish(cancelled);
        }
    } catch (const std::bad_alloc&) {
        backend_.lose(PGFX_OK, {ErrorId::device_lost, "out of memory", "out_of_memory"});
    }
    if (backend_.lost()) {
        abandon(frame);
        backend_.refuse_lost();
    }
    const pgfx_result result = backend_.table().end_frame(backend_.state(), frame.number(), &list, sizeof list);
    if (result != PGFX_OK) {
        backend_.lose(result, take_backend_report(ErrorId::device_lost));
        backend_.refuse_lost();
    }
    return ended_ = frame.number();
}

bool FrameQueue::wait(DeviceLock& lock, uint64_t number, uint64_t timeout_ns) {
    if (is_finished(number)) {
        return true;
    }
    backend_.require_alive();
    lock.unlock();
    const pgfx_result result = backend_.table().wait_frame(backend_.state(), number, timeout_ns);
    lock.lock();
    if (result == PGFX_NOT_READY) {
        return false;
    }
    backend_.check(result);
    retire_up_to(number);
    return true;
}

void FrameQueue::poll() {
    while (finished_ < ended_ && !backend_.lost()) {
        const pgfx_result result = backend_.table().wait_frame(backend_.state(), finished_ + 1, 0);
        if (result == PGFX_ERROR_DEVICE_LOST) {
            backend_.lose(result, take_backend_report(ErrorId::device_lost));
        }
        if (result != PGFX_OK) {
            return;
        }
        retire_up_to(finished_ + 1);
    }
}

void FrameQueue::retire_up_to(uint64_t number) {
    while (finished_ < number) {
        frame(++finished_).retire();
    }
}

void FrameQueue::close_pass(bool cancelled) {
    if (cancelled) {
        pass_->cancel();
    } else {
        pass_->finish_pass(*open_);
    }
    open_->close_pass();
}

void FrameQueue::shut_down() noexcept {
    if (open_pass() != nullptr) {
        pass_->cancel();
    }
    if (open_ != nullptr) {
        abandon(*std::exchange(open_, nullptr));
    }
    if (finished_ < ended_ && !backend_.reported_loss()) {
        backend_.table().wait_frame(backend_.state(), ended_, PGFX_FOREVER);
    }
    for (Frame& frame : frames_) {
        frame.retire();
    }
}

} // namespace pgfx::frontend

using namespace pgfx::frontend;

pgfx_result pgfx_begin_frame(pgfx_device handle, pgfx_frame* frame) {
    return device_call("begin_frame", handle, [&](Device& device) {
        require_pointer(frame, "frame");
        DeviceLock lock(device.mutex);
        device.backend->require_alive();
        device.frames.wait_for_room(lock);
        if (const Frame* open = device.frames.open_frame()) {
            refuse(ErrorId::frame_open, "frame {} is still open", open->number());
        }
        *frame = device.frames.begin();
    });
}

pgfx_result pgfx_end_frame(pgfx_frame handle, uint64_t* number) {
    return guarded("end_frame", [&] {
        const DeviceCall call(handle.id, Kind::frame);
        Device& device = call.device();
        const DeviceLock lock(device.mutex);
        const Frame& frame = device.frames.find(handle);
        device.frames.require_no_pass();
        if (frame.open_debug_groups() != 0 && !device.backend->lost()) {
            refuse(ErrorId::unbalanced_debug_group, "the frame has {} open debug groups", frame.open_debug_groups());
        }
        const uint64_t ended = device.frames.end(false);
        if (number != nullptr) {
            *number = ended;
        }
    });
}

pgfx_result pgfx_cancel_frame(pgfx_frame handle) {
    return guarded("cancel_frame", [&] {
        const DeviceCall call(handle.id, Kind::frame);
        FrameQueue& frames = call.device().frames;
        const DeviceLock lock(call.device().mutex);
        frames.find(handle);
        if (frames.open_pass() != nullptr) {
            frames.close_pass(true);
        }
        frames.end(true);
    });
}

pgfx_result pgfx_wait_frame(pgfx_device handle, uint64_t number, uint64_t timeout_ns) {
    return device_call("wait_frame", handle, [&](Device& device) {
        DeviceLock lock(device.mutex);
        if (number > device.frames.last_ended()) {
            device.backend->require_alive();
            refuse(ErrorId::frame_not_ended, "frame {} has not been ended; the last that has is {}", number,
                   device.frames.last_ended());
        }
        return device.frames.wait(lock, number, timeout_ns) ? PGFX_OK : PGFX_NOT_READY;
    });
}

pgfx_result pgfx_wait_idle(pgfx_device handle) {
    return device_call("wait_idle", handle, [&](Device& device) {
        DeviceLock lock(device.mutex);
        device.backend->require_alive();
        device.frames.wait(lock, device.frames.last_ended(), PGFX_FOREVER);
    });
}
