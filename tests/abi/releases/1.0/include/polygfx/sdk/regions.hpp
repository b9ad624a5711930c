// The arithmetic of mip levels, and of a texture's regions in memory. Descriptors must have their defaults resolved.
#pragma once

#include <polygfx/resources.h>

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace pgfx::sdk {

constexpr uint64_t divide_up(uint64_t value, uint64_t divisor) {
    return (value + divisor - 1) / divisor;
}

constexpr uint64_t align_up(uint64_t value, uint64_t alignment) {
    return divide_up(value, alignment) * alignment;
}

struct Extent {
    uint32_t width = 1;
    uint32_t height = 1;
    uint32_t depth = 1;

    bool operator==(const Extent&) const = default;
};

constexpr uint32_t level_size(uint32_t size, uint32_t level) {
    return std::max(size >> level, 1U);
}

// In texels. The depth is 1 unless the texture is 3D.
constexpr Extent level_extent(const pgfx_texture_desc& texture, uint32_t level) {
    return {level_size(texture.width, level), level_size(texture.height, level), level_size(texture.depth, level)};
}

// Every texel of a level, in all its slices or layers.
constexpr pgfx_texture_region whole_level(const pgfx_texture_desc& texture, uint32_t level, pgfx_aspect aspect) {
    const Extent extent = level_extent(texture, level);
    return {.width = extent.width,
            .height = extent.height,
            .depth = extent.depth * texture.layers,
            .level = level,
            .aspect = aspect};
}

inline bool has_stencil(pgfx_format format) {
    return pgfx_describe_format(format)->layout == PGFX_LAYOUT_DEPTH_STENCIL;
}

inline bool has_depth(pgfx_format format) {
    return pgfx_describe_format(format)->layout == PGFX_LAYOUT_DEPTH || has_stencil(format);
}

// The bytes in a texel or block, as copies move it.
inline uint32_t block_bytes(pgfx_format format, pgfx_aspect aspect) {
    if (has_stencil(format)) {
        return aspect == PGFX_ASPECT_STENCIL ? 1 : 4;
    }
    return pgfx_describe_format(format)->block_bytes;
}

// Where the bytes of a region lie: `images` slices or layers, of `rows` rows of texels or blocks each.
struct Footprint {
    uint64_t row_bytes = 0;
    uint32_t rows = 0;
    uint32_t images = 0;
    uint64_t row_pitch = 0;
    uint64_t image_pitch = 0;

    [[nodiscard]] constexpr uint64_t offset(uint32_t row, uint32_t image) const {
        return image * image_pitch + row * row_pitch;
    }
    // From the first byte to the last, of a region that isn't empty.
    [[nodiscard]] constexpr uint64_t size() const { return offset(rows - 1, images - 1) + row_bytes; }
    // The same region with no gaps.
    [[nodiscard]] constexpr Footprint packed() const { return {row_bytes, rows, images, row_bytes, row_bytes * rows}; }
};

// A zero in the layout means packed.
inline Footprint footprint(pgfx_format format, const pgfx_texture_region& region, const pgfx_data_layout& layout = {}) {
    const uint32_t side = pgfx_describe_format(format)->block_side;
    const uint64_t row_bytes = divide_up(region.width, side) * block_bytes(format, region.aspect);
    const auto rows = static_cast<uint32_t>(divide_up(region.height, side));
    const uint64_t row_pitch = layout.row_pitch != 0 ? layout.row_pitch : row_bytes;
    const uint64_t image_pitch = row_pitch * (layout.rows_per_image != 0 ? layout.rows_per_image : rows);
    return {row_bytes, rows, region.depth, row_pitch, image_pitch};
}

// Copies the rows of `from` to the pitches of `to`, and leaves the bytes between rows alone.
inline void copy_rows(void* destination, const Footprint& to, const void* source, const Footprint& from) {
    const bool no_gaps = to.row_pitch == from.row_bytes && from.row_pitch == from.row_bytes;
    const uint32_t rows_at_once = no_gaps ? from.rows : 1;
    for (uint32_t image = 0; image < from.images; ++image) {
        for (uint32_t row = 0; row < from.rows; row += rows_at_once) {
            std::memcpy(static_cast<std::byte*>(destination) + to.offset(row, image),
                        static_cast<const std::byte*>(source) + from.offset(row, image), from.row_bytes * rows_at_once);
        }
    }
}

} // namespace pgfx::sdk
