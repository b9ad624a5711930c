// Bind groups.
#pragma once

#include "buffer.hpp"
#include "sampler.hpp"
#include "texture.hpp"

#include <polygfx/bindings.h>

namespace pgfx::opengl {

struct Objects;

// Any thread may make one: what it needs from OpenGL is made when it is first bound.
struct BindGroup {
    struct Entry {
        pgfx_bind_entry desc;
        std::optional<uint32_t> dynamic_offset; // Its position among them.
        bool read_only = false;
        Buffer* buffer = nullptr;
        Texture* texture = nullptr;
        GLuint sampler = 0;
        TextureName view;                  // Of a texel buffer, or at 4.5 of a part of the texture.
        std::unique_ptr<Texture> stand_in; // At 3.3, a copy of what the texture can't show.
        uint64_t copied_in_pass = 0;
    };

    BindGroup(const Objects& objects, const pgfx_bind_group_desc& desc);

    std::vector<Entry> entries;
};

} // namespace pgfx::opengl
