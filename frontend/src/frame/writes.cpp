#include "frame/writes.hpp"

#include "core/arguments.hpp"
#include "device/device.hpp"
#include "encoder/encoder.hpp"
#include "frame/recovery_copies.hpp"
#include "frame/zeroing.hpp"

#include <polygfx/objects.h>

namespace pgfx::frontend {
namespace {

// Between frames there are no clears, so zeros are written in pieces of this size. The longest row is a quarter of it.
constexpr uint64_t zero_piece_bytes = 1 << 20;

void zero_range(Backend& backend, const Buffer& buffer, ByteRange range) {
    const std::vector<std::byte> zeros(std::min(range.end - range.begin, zero_piece_bytes));
    for (uint64_t offset = range.begin; offset < range.end; offset += zeros.size()) {
        backend.call(&pgfx_backend::write_buffer, pgfx_buffer{buffer.id}, offset, zeros.data(),
                     std::min<uint64_t>(zeros.size(), range.end - offset));
    }
}

void send(Backend& backend, const Texture& texture, const Transfer& transfer, const void* data) {
    backend.call(&pgfx_backend::write_texture, pgfx_texture{texture.id}, &transfer.region, &transfer.layout, data,
                 transfer.bytes());
}

void pack_rows(std::byte* packed, const Transfer& transfer, const std::byte* data) {
    if (transfer.is_packed()) {
        std::memcpy(packed, data, transfer.packed_bytes());
        return;
    }
    for (uint32_t image = 0; image < transfer.region.depth; ++image) {
        for (uint32_t row = 0; row < transfer.rows; ++row, packed += transfer.row_bytes) {
            std::memcpy(packed, data + transfer.row_offset(image, row), transfer.row_bytes);
        }
    }
}

void send_or_record(Device& device, Buffer& buffer, uint64_t offset, const void* data, uint64_t size,
                    Placement placement) {
    if (Frame* frame = device.frames.open_frame()) {
        const Use use = written_from(Origin::uploaded, buffer_range_use(buffer, PGFX_ACCESS_COPY_WRITE, offset, size));
        frame->make_room(sizeof(pgfx_cmd_write_buffer), size, {use});
        const pgfx_upload upload = frame->upload(size);
        std::memcpy(frame->upload_data(upload), data, size);
        frame->add_write(pgfx_cmd_write_buffer{.buffer = {buffer.id}, .offset = offset, .data = upload}, {use},
                         placement);
        return;
    }
    const BufferZeroing zeroing(buffer, {offset, offset + size}, true);
    for (const ByteRange range : zeroing.ranges) {
        zero_range(*device.backend, buffer, range);
    }
    device.backend->call(&pgfx_backend::write_buffer, pgfx_buffer{buffer.id}, offset, data, size);
    buffer.defined_bytes = zeroing.defined_bytes;
    buffer.note_write(Origin::uploaded, offset, offset + size);
}

void send_or_record(Device& device, Texture& texture, const Transfer& transfer, const void* data, Placement placement) {
    const Use use = written_from(Origin::uploaded, region_use(texture, PGFX_ACCESS_COPY_WRITE, transfer.region));
    if (Frame* frame = device.frames.open_frame()) {
        frame->make_room(sizeof(pgfx_cmd_write_texture), transfer.packed_bytes(), {use});
        const pgfx_upload upload = frame->upload(transfer.packed_bytes());
        pack_rows(frame->upload_data(upload), transfer, static_cast<const std::byte*>(data));
        const pgfx_cmd_write_texture command{.texture = {texture.id},
                                             .region = transfer.region,
                                             .layout = {transfer.row_bytes, transfer.rows},
                                             .data = upload};
        frame->add_write(command, {use}, placement);
        return;
    }
    if (!use.effect.overwrites) {
        zero_undefined(device, texture, use.listed);
    }
    send(*device.backend, texture, transfer, data);
    texture.set_defined(use.listed, true);
    texture.note_write(Origin::uploaded, use.listed, use.effect.overwrites);
}

} // namespace

Placement place_write(Device& device, Resource& resource) {
    const Encoder* pass = device.frames.open_pass();
    if (pass == nullptr) {
        return Placement::in_order;
    }
    if (!pass->is_recorded_by_this_thread()) {
        resource.written_after_pass = pass->handle();
        return Placement::after_pass;
    }
    if (pass->has_used(resource)) {
        refuse(
            ErrorId::write_after_use,
            "{} has already used {}; to change data between draws or dispatches, use push constants or dynamic offsets",
            pass->name(), resource.name());
    }
    // Another thread's earlier write waits behind the pass, and must not end up on top of this one.
    return resource.written_after_pass == pass->handle() ? Placement::before_and_after_pass : Placement::in_order;
}

void reserve_initial_write(Device& device, uint64_t size) {
    if (Frame* frame = device.frames.open_frame()) {
        frame->make_room(std::max(sizeof(pgfx_cmd_write_buffer), sizeof(pgfx_cmd_write_texture)), size, {});
    }
}

void write_buffer(Device& device, Buffer& buffer, uint64_t offset, const void* data, uint64_t size,
                  Placement placement) {
    const bool copied = is_copied(device, buffer);
    if (copied) {
        reserve_copy(buffer, offset + size);
    }
    send_or_record(device, buffer, offset, data, size, placement);
    if (copied) {
        keep_copy(device, buffer, offset, data, size);
    }
    ++device.events.uploads;
    device.events.upload_bytes += size;
}

void write_texture(Device& device, Texture& texture, const Transfer& transfer, const void* data, Placement placement) {
    const bool copied = is_copied(device, texture);
    if (copied) {
        reserve_copy(texture, transfer.region);
    }
    send_or_record(device, texture, transfer, data, placement);
    if (copied) {
        keep_copy(device, texture, transfer, data);
    }
    ++device.events.uploads;
    device.events.upload_bytes += transfer.packed_bytes();
}

void zero_undefined(Device& device, Texture& texture, const pgfx_use& range) {
    std::vector<std::byte> zeros;
    for (pgfx_use rest = range; rest.first_layer < range.first_layer + range.layer_count; ++rest.first_layer) {
        if (texture.is_defined(range.aspect, range.first_level, rest.first_layer)) {
            continue;
        }
        for_each_band(texture, rest, zero_piece_bytes, [&](const Transfer& band) {
            zeros.resize(std::max<size_t>(zeros.size(), band.bytes()));
            send(*device.backend, texture, band, zeros.data());
        });
    }
    texture.set_defined(range, true);
}

} // namespace pgfx::frontend

using namespace pgfx::frontend;

pgfx_result pgfx_write_buffer(pgfx_device handle, pgfx_buffer buffer, uint64_t offset, const void* data,
                              uint64_t size) {
    return device_call("write_buffer", handle, [&](Device& device) {
        const Ref<Buffer> target = device.find<Buffer>(buffer);
        if (target->desc.memory == PGFX_MEMORY_READBACK) {
            refuse(ErrorId::readback_misuse, "{} is a readback buffer, which only a frame's commands fill",
                   target->name());
        }
        if (!fits(offset, size, target->desc.size)) {
            refuse(ErrorId::write_out_of_range, "{} bytes at offset {} overrun {} ({} bytes)", size, offset,
                   target->name(), target->desc.size);
        }
        device.backend->require_alive();
        if (size != 0) {
            require_pointer(data, "data");
            DeviceLock lock(device.mutex);
            if (is_copied(device, *target)) {
                make_room_in_budget(device, lock, 0, copy_growth(*target, offset + size));
            }
            write_buffer(device, *target, offset, data, size, place_write(device, *target));
        }
    });
}

pgfx_result pgfx_write_texture(pgfx_device handle, pgfx_texture texture, const pgfx_texture_region* region,
                               const pgfx_data_layout* layout, const void* data, uint64_t size) {
    return device_call("write_texture", handle, [&](Device& device) {
        const Ref<Texture> target = device.find<Texture>(texture);
        const Transfer transfer = resolve_host_transfer(*target, region, layout, data, size);
        device.backend->require_alive();
        DeviceLock lock(device.mutex);
        if (is_copied(device, *target)) {
            make_room_in_budget(device, lock, 0, copy_growth(*target, transfer.region));
        }
        write_texture(device, *target, transfer, data, place_write(device, *target));
    });
}
