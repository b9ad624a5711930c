// The bits of a handle, from the lowest: 24 of slot, 26 of generation, 10 of device and 4 of kind. A device or a frame
// has no slot, and takes the first two fields as one serial number.
#pragma once

#include <polygfx/base.h>

namespace pgfx::frontend {

enum class Kind : uint8_t {
    none,
    device,
    frame,
    encoder,
    buffer,
    texture,
    sampler,
    bind_group_layout,
    bind_group,
    shader_module,
    render_pipeline,
    compute_pipeline,
    render_bundle,
    query_set,
    surface,
    owner,
};

constexpr size_t kind_count = static_cast<size_t>(Kind::owner) + 1;

constexpr const char* kind_name(Kind kind) {
    constexpr const char* names[kind_count] = {"nothing",       "device",        "frame",           "pass or bundle",
                                               "buffer",        "texture",       "sampler",         "bind group layout",
                                               "bind group",    "shader module", "render pipeline", "compute pipeline",
                                               "render bundle", "query set",     "surface",         "owner"};
    return names[static_cast<size_t>(kind)];
}

constexpr uint32_t generation_bits = 26;
constexpr uint32_t device_bits = 10;
constexpr uint32_t device_shift = PGFX_SLOT_BITS + generation_bits;
constexpr uint32_t kind_shift = device_shift + device_bits;
constexpr uint32_t slot_count = 1U << PGFX_SLOT_BITS;
constexpr uint32_t last_generation = (1U << generation_bits) - 1;

constexpr uint64_t serial_handle(Kind kind, uint32_t device, uint64_t serial) {
    return uint64_t{static_cast<uint8_t>(kind)} << kind_shift | uint64_t{device} << device_shift | serial;
}

constexpr uint64_t object_handle(Kind kind, uint32_t device, uint32_t generation, uint32_t slot) {
    return serial_handle(kind, device, uint64_t{generation} << PGFX_SLOT_BITS | slot);
}

constexpr Kind kind_of(uint64_t id) {
    return static_cast<Kind>(id >> kind_shift);
}

constexpr uint32_t device_of(uint64_t id) {
    return static_cast<uint32_t>(id >> device_shift) & ((1U << device_bits) - 1);
}

constexpr uint32_t generation_of(uint64_t id) {
    return static_cast<uint32_t>(id >> PGFX_SLOT_BITS) & last_generation;
}

} // namespace pgfx::frontend
