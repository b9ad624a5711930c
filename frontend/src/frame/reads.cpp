// Reads to the host. Contents that are undefined stand for zeros, so the backend is not asked for them.
#include "core/arguments.hpp"
#include "core/runs.hpp"
#include "device/device.hpp"
#include "encoder/encoder.hpp"
#include "objects/region.hpp"

#include <polygfx/objects.h>

namespace pgfx::frontend {
namespace {

void require_unwritten(const FrameQueue& frames, const Resource& resource) {
    const Frame* frame = frames.open_frame();
    const Encoder* pass = frames.open_pass();
    if (frame != nullptr &&
        (resource.written_by_frame == frame->number() || (pass != nullptr && pass->writes(resource)))) {
        refuse(ErrorId::read_of_open_frame, "the open frame {} has written {}; end it first", frame->number(),
               resource.name());
    }
}

// The waiting is done here, without the lock, so that the backend's read has none left to do. Frames that other threads
// end meanwhile are waited for only if they write the resource, lest the read starve.
void wait_until_readable(Device& device, DeviceLock& lock, const Resource& resource, bool readback) {
    device.backend->require_alive();
    require_unwritten(device.frames, resource);
    for (uint64_t number = readback ? resource.written_by_frame : device.frames.last_ended();
         !device.frames.is_finished(number); number = resource.written_by_frame) {
        device.frames.wait(lock, number, PGFX_FOREVER);
        require_unwritten(device.frames, resource);
    }
}

void require_not_lost(const Resource& resource, size_t subresource) {
    if (resource.origins[subresource] == Origin::lost) {
        refuse(ErrorId::contents_lost, "the contents of {} were lost with an earlier backend; write them again first",
               resource.name());
    }
}

void read_buffer(Device& device, const Buffer& buffer, uint64_t offset, std::byte* data, uint64_t size) {
    DeviceLock lock(device.mutex);
    wait_until_readable(device, lock, buffer, buffer.desc.memory == PGFX_MEMORY_READBACK);
    require_not_lost(buffer, 0);
    const uint64_t defined = std::clamp(buffer.defined_bytes, offset, offset + size) - offset;
    if (defined != 0) {
        device.backend->call(&pgfx_backend::read_buffer, pgfx_buffer{buffer.id}, offset, data, defined);
    }
    std::memset(data + defined, 0, size - defined);
    ++device.events.readbacks;
    device.events.readback_bytes += size;
}

void zero_rows(const Transfer& transfer, std::byte* data) {
    for (uint32_t image = 0; image < transfer.region.depth; ++image) {
        for (uint32_t row = 0; row < transfer.rows; ++row) {
            std::memset(data + transfer.row_offset(image, row), 0, transfer.row_bytes);
        }
    }
}

void read_texture(Device& device, const Texture& texture, const Transfer& whole, std::byte* data) {
    DeviceLock lock(device.mutex);
    wait_until_readable(device, lock, texture, false);
    const pgfx_texture_region& region = whole.region;
    const auto subresource = [&](uint32_t image) {
        return texture.subresource(region.aspect, region.level, texture.is_3d() ? 0 : region.z + image);
    };
    const auto defined = [&](uint32_t image) -> bool { return texture.defined[subresource(image)]; };
    for (uint32_t image = 0; image < region.depth; ++image) {
        require_not_lost(texture, subresource(image));
    }
    for_each_run(0, region.depth, defined, [&](uint32_t first, uint32_t count, bool is_defined) {
        Transfer run = whole;
        run.region.z += first;
        run.region.depth = count;
        std::byte* target = data + whole.row_offset(first, 0);
        if (is_defined) {
            device.backend->call(&pgfx_backend::read_texture, pgfx_texture{texture.id}, &run.region, &run.layout,
                                 target, run.bytes());
        } else {
            zero_rows(run, target);
        }
    });
    ++device.events.readbacks;
    device.events.readback_bytes += whole.packed_bytes();
}

} // namespace
} // namespace pgfx::frontend

using namespace pgfx::frontend;

pgfx_result pgfx_read_buffer(pgfx_device handle, pgfx_buffer buffer, uint64_t offset, void* data, uint64_t size) {
    return device_call("read_buffer", handle, [&](Device& device) {
        const Ref<Buffer> source = device.find<Buffer>(buffer);
        if (!fits(offset, size, source->desc.size)) {
            refuse(ErrorId::read_out_of_range, "{} bytes at offset {} overrun {} ({} bytes)", size, offset,
                   source->name(), source->desc.size);
        }
        if (size != 0) {
            require_pointer(data, "data");
            read_buffer(device, *source, offset, static_cast<std::byte*>(data), size);
        }
    });
}

pgfx_result pgfx_read_texture(pgfx_device handle, pgfx_texture texture, const pgfx_texture_region* region,
                              const pgfx_data_layout* layout, void* data, uint64_t size) {
    return device_call("read_texture", handle, [&](Device& device) {
        const Ref<Texture> source = device.find<Texture>(texture);
        read_texture(device, *source, resolve_host_transfer(*source, region, layout, data, size),
                     static_cast<std::byte*>(data));
    });
}
