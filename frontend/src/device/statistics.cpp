// What a device has done, and what it and its owners hold.
#include "core/arguments.hpp"
#include "device/device.hpp"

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

} // namespace
} // namespace pgfx::frontend

using namespace pgfx::frontend;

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
        result.recovery_bytes = device.memory.copy_bytes();
        result.memory_bytes = device.memory.used();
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
