// The copies of uploads that a device keeps while a further backend waits: a buffer's bytes from its start, and whole
// subresources of a texture, packed. All of this needs the device's lock.
#pragma once

#include "objects/region.hpp"

namespace pgfx::frontend {

class Device;

bool opts_out(const Buffer& buffer);
bool opts_out(const Texture& texture);

// Whether all that is uploaded to it is kept.
bool is_copied(const Device& device, const Buffer& buffer);
bool is_copied(const Device& device, const Texture& texture);

inline bool has_copy(const Resource& resource, size_t subresource) {
    return !resource.copies.empty() && !resource.copies[subresource].empty();
}

// The bytes that keep_copy would add. The budget must have room for them.
uint64_t copy_growth(const Buffer& buffer, uint64_t end);
uint64_t copy_growth(const Texture& texture, const pgfx_texture_region& region);

// These allocate, so that keeping the copy can't fail once the write has been made. They neither touch the memory nor
// count it, so a write that is then refused has nothing to undo.
void reserve_copy(Buffer& buffer, uint64_t end);
void reserve_copy(Texture& texture, const pgfx_texture_region& region);

void keep_copy(Device& device, Buffer& buffer, uint64_t offset, const void* data, uint64_t size);
void keep_copy(Device& device, Texture& texture, const Transfer& transfer, const void* data);

// The resource's `copies` must not be empty.
void replace_copy(Device& device, Resource& resource, size_t subresource, std::vector<std::byte> copy) noexcept;

void drop_copy(Device& device, Resource& resource, size_t subresource) noexcept;
void drop_copies(Device& device, Resource& resource) noexcept;

} // namespace pgfx::frontend
