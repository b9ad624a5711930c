#pragma once

#include "name.hpp"

#include <polygfx/sdk/regions.hpp>

namespace pgfx::opengl {

struct Buffer {
    Buffer(Device& device, const pgfx_buffer_desc& desc) : name(device), size(desc.size) {
        constexpr GLenum hints[] = {GL_STREAM_COPY, GL_STATIC_DRAW, GL_DYNAMIC_DRAW, GL_STREAM_DRAW, GL_STREAM_READ};
        constexpr GLbitfield mapped = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
        // A uniform block is whole vectors.
        const auto bytes =
            static_cast<GLsizeiptr>((desc.usage & PGFX_BUFFER_UNIFORM) != 0 ? sdk::align_up(size, 16) : size);
        device.bind_buffer(device.state.bound.write_buffer, GL_COPY_WRITE_BUFFER, name);
        if (desc.memory == PGFX_MEMORY_READBACK && device.is_45) {
            device.gl.BufferStorage(GL_COPY_WRITE_BUFFER, bytes, nullptr, mapped | GL_DYNAMIC_STORAGE_BIT);
            device.check("making a buffer");
            mapping = static_cast<const std::byte*>(device.gl.MapBufferRange(GL_COPY_WRITE_BUFFER, 0, bytes, mapped));
        } else if ((desc.usage & (PGFX_BUFFER_STORAGE | PGFX_BUFFER_STORAGE_TEXEL)) != 0) {
            // A write waits for llvmpipe's draws only if the buffer was allocated as something that they read.
            device.gl.BindBuffer(GL_SHADER_STORAGE_BUFFER, name);
            device.gl.BufferData(GL_SHADER_STORAGE_BUFFER, bytes, nullptr, hints[desc.memory]);
        } else {
            device.gl.BufferData(GL_COPY_WRITE_BUFFER, bytes, nullptr, hints[desc.memory]);
        }
        device.label(GL_BUFFER, name, desc.label);
        device.check("making a buffer");
    }

    BufferName name;
    uint64_t size;
    const std::byte* mapping = nullptr; // Of a readback buffer, at 4.5.
    uint64_t read_in = 0;               // The device's period in which a draw last read it.
    bool has_pending_write = false;     // From outside a frame. Only the frontend's threads use it.
};

} // namespace pgfx::opengl
