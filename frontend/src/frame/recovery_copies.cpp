#include "frame/recovery_copies.hpp"

#include "core/arguments.hpp"
#include "core/formats.hpp"
#include "device/device.hpp"

#include <polygfx/switching.h>

namespace pgfx::frontend {
namespace {

void extend(Device& device, Resource& resource, size_t subresource, uint64_t size) {
    resource.copies.resize(resource.origins.size());
    std::vector<std::byte>& copy = resource.copies[subresource];
    const size_t before = copy.size();
    copy.resize(std::max<size_t>(before, size));
    device.recovery_bytes += copy.size() - before;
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
    return device.keeps_copies && !opts_out(texture);
}

// Its size is fit to become the buffer's `defined_bytes`.
void reserve_copy(Device& device, Buffer& buffer, uint64_t end) {
    extend(device, buffer, 0, std::min(align_up(end, 4), buffer.desc.size));
}

void reserve_copy(Device& device, Texture& texture, const pgfx_texture_region& region) {
    const uint64_t bytes = whole_subresource(texture, region.aspect, region.level, 0).bytes();
    for (uint32_t image = 0; image < region.depth; ++image) {
        extend(device, texture,
               texture.subresource(region.aspect, region.level, texture.is_3d() ? 0 : region.z + image), bytes);
    }
}

void keep_copy(Buffer& buffer, uint64_t offset, const void* data, uint64_t size) {
    std::memcpy(buffer.copies[0].data() + offset, data, size);
}

void keep_copy(Texture& texture, const Transfer& transfer, const void* data) {
    const pgfx_texture_region& region = transfer.region;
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

void drop_copy(Device& device, Resource& resource, size_t subresource) noexcept {
    if (has_copy(resource, subresource)) {
        device.recovery_bytes -= std::exchange(resource.copies[subresource], {}).size();
    }
}

void drop_copies(Device& device, Resource& resource) noexcept {
    for (const std::vector<std::byte>& copy : std::exchange(resource.copies, {})) {
        device.recovery_bytes -= copy.size();
    }
}

} // namespace pgfx::frontend
