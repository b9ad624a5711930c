// An open device, and the way into it from a C function.
#pragma once

#include "core/object_table.hpp"
#include "device/backend_policy.hpp"
#include "device/checker.hpp"
#include "device/device_lock.hpp"
#include "device/directory.hpp"
#include "device/memory_budget.hpp"
#include "frame/frame_queue.hpp"

#include <polygfx/statistics.h>

namespace pgfx::frontend {

class MipmapDrawer;

struct BackendChange {
    std::string from;
    std::string to;
    std::string cause;
    bool after_loss = false;
    std::vector<std::pair<uint64_t, std::string>> lost;
    std::vector<uint64_t> untold; // The owners that lived through it and have yet to ask; 0 is the device itself.
};

class Device {
public:
    // The descriptor's defaults are resolved.
    Device(const pgfx_device_desc& desc, std::shared_ptr<Log> its_log);

    // Cancels what is open, waits for what was ended, logs what was leaked and releases everything.
    ~Device();

    // Destroys, in the backend too, the objects that nothing uses any more. The lock must not be held.
    void collect() noexcept;
    void collect_locked() noexcept;

    // With the rights of the owner that is calling.
    template <class T>
    Ref<T> find(typename T::Handle handle) {
        return Ref<T>(objects.find(handle.id, T::kind, DeviceVisit::caller()));
    }

    DeviceEntry entry;
    const uint64_t handle;
    const std::shared_ptr<Log> log;
    const OpenSettings settings;
    const uint64_t frame_bytes;
    const bool no_recovery_copies;

    // These change only while one thread has the device to itself.
    std::unique_ptr<BackendPolicy> policy;
    std::unique_ptr<Backend> backend;
    bool keeps_copies = false;
    bool degraded = false;

    ObjectTable objects;

    // It guards the rest.
    DeviceMutex mutex;
    FrameQueue frames;
    std::vector<std::unique_ptr<Encoder>> bundle_encoders;
    std::unique_ptr<MipmapDrawer> mipmap_drawer;
    std::vector<BackendChange> changes;
    pgfx_statistics events{}; // Only the counts of events.
    MemoryBudget memory;
};

// A call in progress. Whatever it leaves unused is destroyed as it ends.
class DeviceCall : public DeviceVisit {
public:
    DeviceCall(uint64_t handle, Kind kind) : DeviceVisit(handle, kind) {
        if (owner != 0) {
            device().objects.find_owner(owner);
        }
    }
    ~DeviceCall() { device().collect(); }
};

// Moves a lost device to the next backend of its list, if it has one and no frame is open. The lock must not be held.
// Returns whether the device works again.
bool recover(DeviceVisit& visit);

// Cancels what an owner has open, and destroys it with all that it made.
void drop_owner(Device& device, uint64_t owner);

pgfx_result run_device_call(const char* call, pgfx_device device, pgfx_result (*run)(const void* body, Device& device),
                            const void* body) noexcept;

// Runs the body of a C function as `body(device)`, without the lock. It recovers from a loss first, and runs the body
// again if that is where the loss is found: a refused call has changed nothing.
template <class Body>
pgfx_result device_call(const char* call, pgfx_device device, const Body& body) {
    const auto run = [](const void* erased, Device& open) {
        const Body& typed = *static_cast<const Body*>(erased);
        if constexpr (std::is_void_v<decltype(typed(open))>) {
            typed(open);
            return PGFX_OK;
        } else {
            return typed(open);
        }
    };
    return run_device_call(call, device, run, &body);
}

// Refuses a frame that is not open or has an open pass, and gives the visit the handle's rights. Needs the lock.
Frame& enter_frame(DeviceVisit& visit, pgfx_frame frame);

// Runs the body as `body(device, frame)`, with the lock held and the frame entered.
template <class Body>
pgfx_result frame_call(const char* call, pgfx_frame frame, const Body& body) {
    return guarded(call, [&] {
        DeviceCall visit(frame.id, Kind::frame);
        const DeviceLock lock(visit.device().mutex);
        body(visit.device(), enter_frame(visit, frame));
    });
}

} // namespace pgfx::frontend
