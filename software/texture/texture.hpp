#pragma once

#include "runtime/memory.hpp"

#include <polygfx/passes.h>

#include <array>
#include <cstddef>
#include <cstdint>

namespace pgfx::software {

/// One sample of one aspect of a level and layer, row after row. A stencil texel is 1 byte and its depth 4.
struct Plane {
    std::byte* data = nullptr;
    size_t row_pitch = 0;
    uint32_t texel_bytes = 0;

    std::byte* at(uint32_t x, uint32_t y) const { return data + y * row_pitch + size_t{x} * texel_bytes; }
};

inline constexpr uint32_t max_level_count = 15;

/// The texels or blocks of one aspect: level after level, and in each the slices, or the samples of each layer.
struct Surface {
    /// In texels or blocks. Rows start on a multiple of 16 bytes.
    struct Level {
        uint32_t offset = 0;
        uint32_t row_pitch = 0;
        uint32_t slice_pitch = 0;
    };

    pgfx_format format = PGFX_FORMAT_NONE;
    uint32_t texel_bytes = 0;
    std::array<Level, max_level_count> levels;
    Memory memory;

    std::byte* at(uint32_t level, uint32_t x, uint32_t y, uint32_t slice) const {
        const Level& where = levels[level];
        return memory.data() + size_t{where.offset + slice * where.slice_pitch + y * where.row_pitch + x} * texel_bytes;
    }
};

/// A texture's memory. Its functions don't synchronise; the queue orders them.
class Texture {
public:
    /// Throws std::bad_alloc, and sdk::Error for 2^31 texels or more.
    explicit Texture(const pgfx_texture_desc& desc);

    const pgfx_texture_desc& desc() const { return desc_; }

    /// What shaders see: compressed textures are decoded when they are written.
    const Surface& texels(pgfx_aspect aspect) const { return aspect == PGFX_ASPECT_STENCIL ? stencil_ : texels_; }

    /// What a compressed texture takes beyond its blocks; 0 for any other.
    size_t decoded_bytes() const;

    /// Only of a texture with the attachment usage.
    Plane plane(uint32_t level, uint32_t layer, pgfx_aspect aspect, uint32_t sample) const;

    void write(const pgfx_texture_region& region, const pgfx_data_layout& layout, const std::byte* data);
    void read(const pgfx_texture_region& region, const pgfx_data_layout& layout, std::byte* data) const;
    void copy_from(const Texture& source, const pgfx_texture_copy& copy);
    void clear(pgfx_aspect aspect, uint32_t level, uint32_t first_layer, uint32_t layer_count);

private:
    const Surface& stored(pgfx_aspect aspect) const;
    std::byte* start_of(const pgfx_texture_region& region) const;
    pgfx_data_layout layout_of(const pgfx_texture_region& region) const;
    void decode(const pgfx_texture_region& region);

    pgfx_texture_desc desc_;
    Surface texels_;
    Surface stencil_;
    Surface blocks_;
};

} // namespace pgfx::software
