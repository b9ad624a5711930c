#include "frame/recovery_copies.hpp"

#include "core/arguments.hpp"
#include "core/formats.hpp"
#include "device/device.hpp"

#include <polygfx/switching.h>

namespace pgfx::frontend {
namespace {

void reserve(Resource& resource, size_t subresource, uint64_t size) {
    resource.copies.resize(resource.origins.size());
    std::vector<std::byte>& copy = resource.copies[subresource];
    if (size > copy.capacity()) {
        copy.reserve(std::max<size_t>(size, 2 * copy.capacity()));
    }
}

void extend(Device& device, std::vector<std::byte>& copy, uint64_t size) {
    if (size > copy.size()) {
        device.memory.add_copy(size - copy.size());
        copy.resize(size);
    }
}

uint64_t shortfall(const Resource& resource, size_t subresource, uint64_t size) {
    return size - std::min<uint64_t>(size, resource.copies.empty() ? 0 : resource.copies[subresource].size());
}

// It is fit to become the buffer's `defined_bytes`.
uint64_t copy_size(const Buffer& buffer, uint64_t end) {
    return std::min(align_up(end, 4), buffer.desc.size);
}

// Calls `visit(subresource, size)` for each copy that the region lies in.
template <class Visit>
void for_each_copy(const Texture& texture, const pgfx_texture_region& region, const Visit& visit) {
    const uint64_t size = whole_subresource(texture, region.aspect, region.level, 0).bytes();
    const uint32_t first = texture.is_3d() ? 0 : region.z;
    for (uint32_t layer = first; layer < first + (texture.is_3d() ? 1 : region.depth); ++layer) {
        visit(texture.subresource(region.aspect, region.level, layer), size);
    }
}

} // namespace

bool opts_out(const Buffer& buffer) {
    return (buffer.desc.usage & PGFX_BUFFER_NO_RECOVERY_COPY) != 0;
}

bool opts_out(const Texture& texture) {
    return (texture.desc.usage & PGFX_TEXTURE_NO_RECOVERY_COPY) != 0;
}

bool is_copied(const Device& device, const Buffer& buffer) {
    return device.keeps_copies && !opts_out(buffer);
}

bool is_copied(const Device& device, const Texture& texture) {
    return device.keeps_copies && !opts_out(texture) && !texture.internal;
}

uint64_t copy_growth(const Buffer& buffer, uint64_t end) {
    return shortfall(buffer, 0, copy_size(buffer, end));
}

uint64_t copy_growth(const Texture& texture, const pgfx_texture_region& region) {
    uint64_t bytes = 0;
    for_each_copy(texture, region, [&](size_t index, uint64_t size) { bytes += shortfall(texture, index, size); });
    return bytes;
}

void reserve_copy(Buffer& buffer, uint64_t end) {
    reserve(buffer, 0, copy_size(buffer, end));
}

void reserve_copy(Texture& texture, const pgfx_texture_region& region) {
    for_each_copy(texture, region, [&](size_t index, uint64_t size) { reserve(texture, index, size); });
}

void keep_copy(Device& device, Buffer& buffer, uint64_t offset, const void* data, uint64_t size) {
    extend(device, buffer.copies[0], copy_size(buffer, offset + size));
    std::memcpy(buffer.copies[0].data() + offset, data, size);
}

void keep_copy(Device& device, Texture& texture, const Transfer& transfer, const void* data) {
    const pgfx_texture_region& region = transfer.region;
    for_each_copy(texture, region, [&](size_t index, uint64_t size) { extend(device, texture.copies[index], size); });
    const Transfer whole = whole_subresource(texture, region.aspect, region.level, 0);
    const uint32_t side = describe(texture.desc.format).block_side;
    const uint32_t left = region.x / side * block_bytes(texture.desc.format, region.aspect);
    for (uint32_t image = 0; image < region.depth; ++image) {
        const uint32_t z = region.z + image;
        std::byte* copy =
            texture.copies[texture.subresource(region.aspect, region.level, texture.is_3d() ? 0 : z)].data();
        for (uint32_t row = 0; row < transfer.rows; ++row) {
            std::memcpy(copy + whole.row_offset(texture.is_3d() ? z : 0, region.y / side + row) + left,
                        static_cast<const std::byte*>(data) + transfer.row_offset(image, row), transfer.row_bytes);
        }
    }
}

void replace_copy(Device& device, Resource& resource, size_t subresource, std::vector<std::byte> copy) noexcept {
    drop_copy(device, resource, subresource);
    device.memory.add_copy(copy.size());
    resource.copies[subresource] = std::move(copy);
}

void drop_copy(Device& device, Resource& resource, size_t subresource) noexcept {
    if (has_copy(resource, subresource)) {
        device.memory.remove_copy(std::exchange(resource.copies[subresource], {}).size());
    }
}

void drop_copies(Device& device, Resource& resource) noexcept {
    for (const std::vector<std::byte>& copy : std::exchange(resource.copies, {})) {
        device.memory.remove_copy(copy.size());
    }
}

} // namespace pgfx::frontend
