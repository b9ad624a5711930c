#include "frame/recovery_copies.hpp"
#include "frame/writes.hpp"
#include "objects/creation.hpp"

#include <polygfx/switching.h>

namespace pgfx::frontend {
namespace {

constexpr pgfx_buffer_usage known_usage = (2 * PGFX_BUFFER_INDIRECT - 1) | PGFX_BUFFER_NO_RECOVERY_COPY;

void require_usage_features(const Checker& checker, pgfx_buffer_usage usage) {
    struct Row {
        pgfx_buffer_usage usage;
        pgfx_features feature;
        const char* what;
    };
    constexpr Row rows[] = {
        {PGFX_BUFFER_VERTEX | PGFX_BUFFER_INDEX, PGFX_FEATURE_DRAW, "a vertex or index buffer"},
        {PGFX_BUFFER_STORAGE, PGFX_FEATURE_STORAGE_BUFFERS, "a storage buffer"},
        {PGFX_BUFFER_STORAGE_TEXEL, PGFX_FEATURE_STORAGE_TEXTURES, "a storage texel buffer"},
        {PGFX_BUFFER_INDIRECT, PGFX_FEATURE_INDIRECT, "an indirect buffer"},
    };
    for (const Row& row : rows) {
        if ((usage & row.usage) != 0) {
            checker.require(row.feature, row.what);
        }
    }
    if ((usage & (PGFX_BUFFER_UNIFORM | PGFX_BUFFER_TEXEL)) != 0) {
        checker.require_shaders("a uniform or texel buffer");
    }
}

} // namespace

void Buffer::require_usage(pgfx_buffer_usage usage, const char* what) const {
    if ((desc.usage & usage) == 0) {
        refuse(ErrorId::missing_usage, "{} was made without the usage of {}", name(), what);
    }
}

void Buffer::require_inside(uint64_t offset, uint64_t size) const {
    if (!fits(offset, size, desc.size) || offset == desc.size) {
        refuse(ErrorId::buffer_out_of_range, "{} bytes at offset {} don't lie inside {} ({} bytes)", size, offset,
               name(), desc.size);
    }
}

void build(Device& device, Buffer& buffer) {
    pgfx_buffer_desc& desc = buffer.desc;
    const Checker checker = checker_for(device, buffer);
    const void* data = std::exchange(desc.data, nullptr);
    require_reserved(desc.reserved, "pgfx_buffer_desc");
    require_known_flags(desc.usage, known_usage, "usage");
    resolve_enum(desc.memory, PGFX_MEMORY_STATIC, PGFX_MEMORY_READBACK, "memory");
    if (desc.size == 0) {
        refuse(ErrorId::bad_value, "the size is 0, and must be at least 1");
    }
    checker.require_limit(desc.size, Limit::buffer_bytes, "the size");
    if (desc.memory == PGFX_MEMORY_READBACK && ((desc.usage & ~PGFX_BUFFER_NO_RECOVERY_COPY) != 0 || data != nullptr)) {
        refuse(ErrorId::readback_misuse, "a readback buffer has no usage and no initial data");
    }
    require_usage_features(checker, desc.usage);
    buffer.origins.resize(1);
    buffer.bytes = desc.size;

    DeviceLock lock(device.mutex);
    make_room_in_budget(device, lock, buffer.bytes, data != nullptr && is_copied(device, buffer) ? desc.size : 0);
    device.memory.charge(buffer);
    if (data != nullptr) {
        reserve_initial_write(device, desc.size);
    }
    create_in_backend(device, buffer);
    if (data != nullptr) {
        write_buffer(device, buffer, 0, data, desc.size, Placement::in_order);
    }
}

} // namespace pgfx::frontend

using namespace pgfx::frontend;

pgfx_result pgfx_create_buffer_sized(pgfx_device device, const pgfx_buffer_desc* desc, size_t desc_size,
                                     pgfx_buffer* created) {
    return create_call<Buffer>("create_buffer", device, desc, desc_size, created);
}

pgfx_result pgfx_get_buffer_desc_sized(pgfx_device handle, pgfx_buffer buffer, pgfx_buffer_desc* desc,
                                       size_t desc_size) {
    return device_call("get_buffer_desc", handle, [&](Device& device) {
        write_output(desc, desc_size, device.find<Buffer>(buffer)->desc, "desc");
    });
}
