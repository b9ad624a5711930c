#include "frame/frame_queue.hpp"

#include "core/arguments.hpp"
#include "device/device.hpp"
#include "device/host.hpp"
#include "encoder/encoder.hpp"
#include "objects/surface.hpp"

namespace pgfx::frontend {

FrameQueue::FrameQueue(Device& device, uint32_t depth)
    : device_(device), depth_(depth), pass_(std::make_unique<Encoder>(device)) {}

FrameQueue::~FrameQueue() = default;

Backend& FrameQueue::backend() const {
    return *device_.backend;
}

pgfx_result FrameQueue::wait_in_backend(uint64_t number, uint64_t timeout_ns) const {
    return backend().table().wait_frame(backend().state(), number - number_offset_, timeout_ns);
}

// A device that we have given up may still be running frames, unless its backend has said that it is lost.
bool FrameQueue::may_be_running() const {
    return finished_ < accepted_ && !backend().reported_loss();
}

pgfx_result FrameQueue::wait_for_accepted() const {
    return may_be_running() ? wait_in_backend(accepted_, PGFX_FOREVER) : PGFX_OK;
}

Encoder* FrameQueue::open_pass() const {
    return pass_->handle() != 0 ? pass_.get() : nullptr;
}

Frame& FrameQueue::find(pgfx_frame handle) const {
    if (open_ == nullptr || std::ranges::find(faces_, handle.id, &Face::handle) == faces_.end()) {
        refuse(ErrorId::stale_handle, "the frame has been ended or cancelled");
    }
    return *open_;
}

uint64_t FrameQueue::enter(pgfx_frame handle) {
    entered_ = handle.id;
    return std::ranges::find(faces_, handle.id, &Face::handle)->owner;
}

pgfx_frame FrameQueue::join(uint64_t owner) {
    return {faces_.emplace_back(Face{device_.entry.new_handle(Kind::frame), owner}).handle};
}

uint64_t FrameQueue::handle_of(uint64_t owner) const {
    const auto face = std::ranges::find(faces_, owner, &Face::owner);
    return face != faces_.end() ? face->handle : 0;
}

void FrameQueue::require_no_frame() const {
    if (open_ != nullptr) {
        refuse(ErrorId::frame_open, "frame {} is still open", open_->number());
    }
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

void FrameQueue::open_next(uint64_t cap) {
    backend().call(&pgfx_backend::begin_frame, ended_ + 1 - number_offset_);
    constexpr pgfx_stages tessellation = PGFX_STAGE_TESS_CONTROL | PGFX_STAGE_TESS_EVALUATION;
    open_ = &frame(ended_ + 1);
    open_->open(ended_ + 1, cap, PGFX_STAGE_ALL & ~(backend().has(PGFX_FEATURE_TESSELLATION) ? 0 : tessellation));
}

pgfx_frame FrameQueue::begin(uint64_t owner) {
    reserve_more(faces_, 1);
    open_next(device_.frame_bytes);
    begun_at_ = std::chrono::steady_clock::now();
    loss_unreported_ = false;
    return join(owner);
}

void FrameQueue::run_own(const std::function<void(Frame&)>& record) {
    open_next(INT64_MAX);
    try {
        record(*open_);
    } catch (...) {
        submit(true);
        throw;
    }
    if (!submit(false)) {
        backend().refuse_lost();
    }
}

Frame& FrameQueue::take_open() {
    for (const Ref<Object>& surface : open_->surfaces()) {
        static_cast<Surface&>(*surface).withdraw_image(device_);
    }
    faces_.clear();
    ended_ = open_->number();
    return *std::exchange(open_, nullptr);
}

// The backend is owed an end for every frame that it has begun, whatever has become of the device.
void FrameQueue::end_with_nothing() {
    const pgfx_command_list nothing{};
    if (backend().table().end_frame(backend().state(), ended_ - number_offset_, &nothing, sizeof nothing) == PGFX_OK) {
        accepted_ = ended_;
    }
}

// Closes the open frame, and returns false if the device is lost. On one that already was, the frame is finished as if
// cancelled, which notes its writes for the recovery.
bool FrameQueue::submit(bool cancelled) {
    Frame& frame = take_open();
    const pgfx_command_list list = frame.finish(cancelled || backend().lost());
    if (backend().lost()) {
        end_with_nothing();
        return false;
    }
    const pgfx_result result =
        backend().table().end_frame(backend().state(), ended_ - number_offset_, &list, sizeof list);
    if (result != PGFX_OK) {
        backend().lose(result, take_backend_report(ErrorId::device_lost));
        return false;
    }
    ++device_.events.submits;
    device_.events.command_bytes += list.command_bytes;
    accepted_ = ended_;
    return true;
}

void FrameQueue::count_frame(const Work& work) {
    pgfx_statistics& events = device_.events;
    ++events.frames;
    events.passes += work.passes;
    events.draws += work.draws;
    events.triangles += work.triangles;
    events.dispatches += work.dispatches;
    events.frame_ns = std::chrono::nanoseconds(std::chrono::steady_clock::now() - begun_at_).count();
}

// Presenting lets go of the lock, and another thread may then retire the frame, so the surfaces are held apart.
uint64_t FrameQueue::close(DeviceLock& lock, bool cancelled) {
    Frame& frame = *open_;
    const uint64_t number = frame.number();
    const bool submitted = submit(cancelled);
    std::vector<Ref<Object>> surfaces = std::exchange(frame.surfaces(), {});
    if (submitted && !cancelled) {
        count_frame(frame.work);
    }
    // The program may close these windows once the call returns, even if it fails.
    for (const Ref<Object>& surface : surfaces) {
        if (!surface->published()) {
            static_cast<Surface&>(*surface).release_window(device_, lock);
        }
    }
    if (!submitted) {
        backend().refuse_lost();
    }
    for (const Ref<Object>& surface : surfaces) {
        if (surface->published() && !cancelled) {
            static_cast<Surface&>(*surface).present(device_, lock, number);
        }
    }
    surfaces.clear();
    if (frame.surfaces().empty()) {
        frame.surfaces().swap(surfaces); // For its memory.
    }
    return number;
}

uint64_t FrameQueue::end(DeviceLock& lock, pgfx_frame handle) {
    const Frame& frame = find(handle);
    if (handle.id != faces_[0].handle) {
        refuse(ErrorId::not_owner,
               "the frame was joined through this handle, and only the one that began it can end it");
    }
    require_no_pass();
    if (frame.open_debug_groups() != 0 && !backend().lost()) {
        refuse(ErrorId::unbalanced_debug_group, "the frame has {} open debug groups", frame.open_debug_groups());
    }
    return close(lock, false);
}

void FrameQueue::cancel(DeviceLock& lock, pgfx_frame handle) {
    find(handle);
    const bool whole = handle.id == faces_[0].handle;
    if (open_pass() != nullptr && (whole || handle.id == entered_)) {
        close_pass(true);
    }
    if (whole) {
        close(lock, true);
    } else {
        faces_.erase(std::ranges::find(faces_, handle.id, &Face::handle));
    }
}

bool FrameQueue::wait(DeviceLock& lock, uint64_t number, uint64_t timeout_ns) {
    if (is_finished(number)) {
        return true;
    }
    backend().require_alive();
    lock.unlock();
    const pgfx_result result = wait_in_backend(number, timeout_ns);
    lock.lock();
    if (result == PGFX_NOT_READY) {
        return false;
    }
    backend().check(result);
    retire_up_to(number);
    return true;
}

void FrameQueue::outlast(DeviceLock& lock, uint64_t number) noexcept {
    if (!quietly([&] { wait(lock, number, PGFX_FOREVER); }) && may_be_running()) {
        const uint64_t last = accepted_;
        lock.unlock();
        wait_in_backend(last, PGFX_FOREVER);
        lock.lock();
    }
}

void FrameQueue::poll() {
    while (finished_ < ended_ && !backend().lost()) {
        const pgfx_result result = wait_in_backend(finished_ + 1, 0);
        if (result == PGFX_ERROR_DEVICE_LOST) {
            backend().lose(result, take_backend_report(ErrorId::device_lost));
        }
        if (result != PGFX_OK) {
            return;
        }
        retire_up_to(finished_ + 1);
    }
}

void FrameQueue::require_not_lost(uint64_t number) const {
    for (const auto& [first, last] : lost_) {
        if (number >= first && number <= last) {
            refuse(ErrorId::device_lost, "frame {} was lost with an earlier backend", number);
        }
    }
}

void FrameQueue::report_lost_frames() {
    if (std::exchange(loss_unreported_, false)) {
        require_not_lost(lost_.back().second);
    }
}

void FrameQueue::drain() {
    reserve_more(lost_, 1);
    if (const pgfx_result result = wait_for_accepted(); result != PGFX_OK) {
        backend().lose(result, take_backend_report(ErrorId::device_lost));
    }
    if (backend().lost() && finished_ < ended_) {
        lost_.emplace_back(finished_ + 1, ended_);
        loss_unreported_ = finished_ < accepted_;
    }
    retire_up_to(ended_);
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
        take_open();
        end_with_nothing();
    }
    wait_for_accepted();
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
        device.frames.require_no_frame();
        *frame = device.frames.begin(DeviceVisit::caller());
    });
}

pgfx_result pgfx_end_frame(pgfx_frame handle, uint64_t* number) {
    return guarded("end_frame", [&] {
        const DeviceCall call(handle.id, Kind::frame);
        DeviceLock lock(call.device().mutex);
        const uint64_t ended = call.device().frames.end(lock, handle);
        if (number != nullptr) {
            *number = ended;
        }
    });
}

pgfx_result pgfx_cancel_frame(pgfx_frame handle) {
    return guarded("cancel_frame", [&] {
        const DeviceCall call(handle.id, Kind::frame);
        DeviceLock lock(call.device().mutex);
        call.device().frames.cancel(lock, handle);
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
        device.frames.require_not_lost(number);
        return device.frames.wait(lock, number, timeout_ns) ? PGFX_OK : PGFX_NOT_READY;
    });
}

pgfx_result pgfx_wait_idle(pgfx_device handle) {
    return device_call("wait_idle", handle, [&](Device& device) {
        DeviceLock lock(device.mutex);
        device.backend->require_alive();
        device.frames.report_lost_frames();
        device.frames.wait(lock, device.frames.last_ended(), PGFX_FOREVER);
    });
}
