// Owners, and the statistics of what they and the device hold.
#include "encoder/encoder.hpp"
#include "objects/creation.hpp"

#include <polygfx/owners.h>
#include <polygfx/statistics.h>

#include <cstdio>

namespace pgfx::frontend {
namespace {

pgfx_object_counts to_counts(const std::array<uint32_t, kind_count>& by_kind) {
    const auto of = [&](Kind kind) { return by_kind[static_cast<size_t>(kind)]; };
    return {of(Kind::buffer),        of(Kind::texture),       of(Kind::sampler),         of(Kind::bind_group_layout),
            of(Kind::bind_group),    of(Kind::shader_module), of(Kind::render_pipeline), of(Kind::compute_pipeline),
            of(Kind::render_bundle), of(Kind::query_set),     of(Kind::surface),         of(Kind::owner)};
}

void cancel_open_work(Device& device, uint64_t owner) {
    DeviceLock lock(device.mutex);
    std::erase_if(device.bundle_encoders, [&](const std::unique_ptr<Encoder>& open) { return open->owner() == owner; });
    while (const uint64_t frame = device.frames.handle_of(owner)) {
        // A lost device closes the frame all the same.
        guarded("close_device", [&] { device.frames.cancel(lock, {frame}); });
    }
}

} // namespace

void drop_owner(Device& device, uint64_t owner) {
    // From here on, nothing can be published for it.
    if (!device.objects.withdraw(*device.objects.find_owner(owner))) {
        return;
    }
    cancel_open_work(device, owner);
    for (const Ref<Object>& object : device.objects.snapshot()) {
        if (object->owner != owner || !object->published()) {
            continue;
        }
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

pgfx_result pgfx_get_statistics_sized(pgfx_device handle, pgfx_statistics* statistics, size_t size) {
    return device_call("get_statistics", handle, [&](Device& device) {
        const Census census = device.objects.census(DeviceVisit::caller());
        const DeviceLock lock(device.mutex);
        pgfx_statistics result = device.events;
        result.live = to_counts(census.live);
        result.peak = to_counts(census.peak);
        result.buffer_bytes = census.bytes[static_cast<size_t>(Storage::buffer)];
        result.color_bytes = census.bytes[static_cast<size_t>(Storage::color)];
        result.depth_bytes = census.bytes[static_cast<size_t>(Storage::depth)];
        result.recovery_bytes = device.recovery_bytes;
        std::snprintf(result.backend, sizeof result.backend, "%s", device.backend->name());
        result.forced = device.policy->forced();
        result.degraded = device.degraded;
        write_output(statistics, size, result, "statistics");
    });
}

pgfx_result pgfx_reset_statistics(pgfx_device handle) {
    return device_call("reset_statistics", handle, [&](Device& device) {
        device.objects.reset_peaks(DeviceVisit::caller());
        if (DeviceVisit::caller() == 0) {
            const DeviceLock lock(device.mutex);
            device.events = {};
        }
    });
}
