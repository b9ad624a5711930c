// An open device, and the way into it from a C function.
#pragma once

#include "core/object_table.hpp"
#include "device/backend.hpp"
#include "device/device_lock.hpp"
#include "device/directory.hpp"
#include "frame/frame_queue.hpp"

namespace pgfx::frontend {

class MipmapDrawer;

class Device {
public:
    // The descriptor's defaults are resolved.
    Device(const pgfx_device_desc& desc, std::shared_ptr<Log> events);

    // Cancels what is open, waits for what was ended, logs what was leaked and releases everything.
    ~Device();

    // Destroys, in the backend too, the objects that nothing uses any more. The lock must not be held.
    void collect() noexcept;

    DeviceEntry entry;
    const uint64_t handle;
    const std::shared_ptr<Log> log;
    const std::unique_ptr<Backend> backend;
    const bool driver_validation;
    const uint64_t frame_bytes;
    ObjectTable objects;

    // It guards the rest.
    DeviceMutex mutex;
    FrameQueue frames;
    std::vector<std::unique_ptr<Encoder>> bundle_encoders;
    std::unique_ptr<MipmapDrawer> mipmap_drawer;
};

// A call in progress. Whatever it leaves unused is destroyed as it ends.
class DeviceCall : public DeviceVisit {
public:
    using DeviceVisit::DeviceVisit;
    ~DeviceCall() { device().collect(); }
};

// Runs the body of a C function as `body(device)`, without the lock.
template <class Body>
pgfx_result device_call(const char* call, pgfx_device device, const Body& body) {
    return guarded(call, [&] {
        const DeviceCall visit(device.id, Kind::device);
        return body(visit.device());
    });
}

// Runs it as `body(device, frame)`, with the lock held, if the frame is open and has no open pass.
template <class Body>
pgfx_result frame_call(const char* call, pgfx_frame frame, const Body& body) {
    return guarded(call, [&] {
        const DeviceCall visit(frame.id, Kind::frame);
        Device& device = visit.device();
        const DeviceLock lock(device.mutex);
        Frame& open = device.frames.find(frame);
        device.backend->require_alive();
        device.frames.require_no_pass();
        body(device, open);
    });
}

} // namespace pgfx::frontend
