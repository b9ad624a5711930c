// Writes in program order: commands of the open frame if there is one, and calls to the backend if not.
#pragma once

#include "frame/frame.hpp"
#include "objects/region.hpp"

namespace pgfx::frontend {

class Device;

// All of these need the device's lock, and valid arguments.

// Where a write to this resource by the calling thread goes. Refuses one that the open pass has already used.
Placement place_write(Device& device, Resource& resource);

// Refuses, before an object is made, initial data for which the open frame has no room. That data is placed in order
// whichever thread gives it, since the open pass may be handed the new object.
void reserve_initial_write(Device& device, uint64_t size);

// The memory budget must have room for the growth of the recovery copy.
void write_buffer(Device& device, Buffer& buffer, uint64_t offset, const void* data, uint64_t size,
                  Placement placement);
void write_texture(Device& device, Texture& texture, const Transfer& transfer, const void* data, Placement placement);

// This one takes the lock itself. The texture has further levels, and the usage.
void generate_mipmaps(Device& device, Texture& texture);

// Between frames: writes zeros to those of the subresources that are undefined.
void zero_undefined(Device& device, Texture& texture, const pgfx_use& range);

} // namespace pgfx::frontend
