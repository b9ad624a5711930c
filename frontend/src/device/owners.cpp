// Owners: further faces of a device, each with objects of its own.
#include "encoder/encoder.hpp"
#include "objects/creation.hpp"

#include <polygfx/owners.h>

namespace pgfx::frontend {
namespace {

void cancel_open_work(Device& device, uint64_t owner) {
    DeviceLock lock(device.mutex);
    std::erase_if(device.bundle_encoders, [&](const std::unique_ptr<Encoder>& open) { return open->owner() == owner; });
    while (const uint64_t frame = device.frames.handle_of(owner)) {
        // A lost device closes the frame all the same.
        quietly([&] { device.frames.cancel(lock, {frame}); });
    }
}

uint32_t depth_of(Device& device, uint64_t owner) {
    uint32_t depth = 0;
    for (; owner != 0; owner = device.objects.find_owner(owner)->owner) {
        ++depth;
    }
    return depth;
}

} // namespace

void drop_owner(Device& device, uint64_t owner) {
    // From here on, nothing can be published for it.
    if (!device.objects.withdraw(*device.objects.find_owner(owner))) {
        return;
    }
    cancel_open_work(device, owner);
    uint64_t position = 0;
    while (const Ref<Object> object = device.objects.next_owned_by(owner, position)) {
        if (kind_of(object->id) == Kind::owner) {
            drop_owner(device, object->id);
        } else {
            destroy(device, *object);
        }
    }
}

} // namespace pgfx::frontend

using namespace pgfx::frontend;

pgfx_result pgfx_create_owner(pgfx_device handle, const char* label, pgfx_device* owner) {
    return device_call("create_owner", handle, [&](Device& device) {
        require_pointer(owner, "owner");
        require_at_most(depth_of(device, DeviceVisit::caller()) + 1, most_nested_owners, "the depth of the owner",
                        "on owners that make owners");
        *owner = publish(device, device.objects.make<Owner>(label, DeviceVisit::caller()));
    });
}

pgfx_result pgfx_share_object(pgfx_device owner, uint64_t id) {
    return device_call("share_object", owner, [&](Device& device) { device.objects.share(id, DeviceVisit::caller()); });
}

pgfx_result pgfx_join_frame(pgfx_device owner, pgfx_frame frame, pgfx_frame* joined) {
    return device_call("join_frame", owner, [&](Device& device) {
        require_pointer(joined, "joined");
        const DeviceLock lock(device.mutex);
        device.frames.find(frame);
        *joined = device.frames.join(DeviceVisit::caller());
    });
}
