// Buffers, textures, samplers and query sets. Each keeps its descriptor, with the defaults resolved.
#pragma once

#include "core/object.hpp"

#include <polygfx/commands.h>

#include <algorithm>
#include <vector>

namespace pgfx::frontend {

// Where a subresource's contents came from, which decides what a loss does to them.
enum class Origin : uint8_t { none, uploaded, mipmaps, device, lost };

// The origin after a write. An upload to a part doesn't bring back the rest.
constexpr Origin after_write(Origin before, Origin write, bool whole) {
    const bool stays = write == Origin::uploaded && !whole && (before == Origin::device || before == Origin::mipmaps);
    return stays ? Origin::device : write;
}

// An object with contents. The fields here, and those that say which contents are defined, need the device's lock. The
// latter describe the end of the last ended frame, so cancelling a frame or a pass has nothing to undo.
struct Resource : Object {
    uint64_t held_by_frame = 0;
    uint64_t written_by_frame = 0;
    uint64_t cleared_by_frame = 0;              // The last frame that has made room for all its clears.
    uint64_t written_after_pass = 0;            // The handle of the pass behind which a write to it was last put.
    std::vector<Origin> origins;                // By subresource. A buffer is one.
    std::vector<std::vector<std::byte>> copies; // Likewise, or empty. See recovery_copies.hpp.
};

struct Buffer : Resource {
    using Handle = pgfx_buffer;
    static constexpr Kind kind = Kind::buffer;

    // `what` is "a vertex buffer" or the like.
    void require_usage(pgfx_buffer_usage usage, const char* what) const;
    void require_inside(uint64_t offset, uint64_t size) const;

    void note_write(Origin origin, uint64_t begin, uint64_t end) {
        origins[0] = after_write(origins[0], origin, begin == 0 && end == desc.size);
    }

    pgfx_buffer_desc desc{};

    // The backend holds true contents up to here, and the rest stands for zeros. A multiple of 4, or the size.
    uint64_t defined_bytes = 0;
};

struct Texture : Resource {
    using Handle = pgfx_texture;
    static constexpr Kind kind = Kind::texture;

    uint32_t width(uint32_t level) const { return std::max(desc.width >> level, 1U); }
    uint32_t height(uint32_t level) const { return std::max(desc.height >> level, 1U); }
    uint32_t depth(uint32_t level) const { return std::max(desc.depth >> level, 1U); }
    bool is_3d() const { return desc.dimension == PGFX_DIMENSION_3D; }

    void require_usage(pgfx_texture_usage usage, const char* what) const;
    void require_levels(uint32_t first, uint32_t count) const;
    void require_layers(uint32_t first, uint32_t count) const;
    void resolve_aspect(pgfx_aspect& aspect) const;

    // Its own format, or its sRGB twin if the usage allows that.
    void resolve_view_format(pgfx_format& format) const;

    // Whether the backend holds the subresource's true contents. If not, it stands for zeros.
    bool is_defined(pgfx_aspect aspect, uint32_t level, uint32_t layer) const {
        return defined[subresource(aspect, level, layer)];
    }
    void set_defined(const pgfx_use& range, bool value);
    void note_write(Origin origin, const pgfx_use& range, bool whole);

    // Makes every subresource as new.
    void start_undefined();

    size_t subresource(pgfx_aspect aspect, uint32_t level, uint32_t layer) const {
        const size_t plane = aspect == PGFX_ASPECT_STENCIL ? 1 : 0;
        return (plane * desc.levels + level) * desc.layers + layer;
    }

    pgfx_texture_desc desc{};
    std::vector<bool> defined;
    size_t undefined_count = 0;
};

struct Sampler : Object {
    using Handle = pgfx_sampler;
    static constexpr Kind kind = Kind::sampler;

    pgfx_sampler_desc desc{};
};

struct QuerySet : Resource {
    using Handle = pgfx_query_set;
    static constexpr Kind kind = Kind::query_set;

    void require_queries(uint32_t first, uint32_t count) const;
    void require_query_kind(pgfx_query_kind wanted) const;

    pgfx_query_set_desc desc{};
    std::vector<bool> defined;
};

} // namespace pgfx::frontend
