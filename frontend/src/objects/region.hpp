// A part of a texture, and how it lies in memory.
#pragma once

#include "objects/use.hpp"

#include <functional>

namespace pgfx::frontend {

// A valid region and layout, with the defaults resolved. Rows are rows of blocks.
struct Transfer {
    uint64_t image_pitch() const { return uint64_t{layout.row_pitch} * layout.rows_per_image; }
    uint64_t row_offset(uint32_t image, uint32_t row) const {
        return image * image_pitch() + uint64_t{row} * layout.row_pitch;
    }

    // To the end of the last row.
    uint64_t bytes() const { return row_offset(region.depth - 1, rows - 1) + row_bytes; }
    uint64_t packed_bytes() const { return uint64_t{row_bytes} * rows * region.depth; }
    bool is_packed() const { return bytes() == packed_bytes(); }

    pgfx_texture_region region;
    pgfx_data_layout layout;
    uint32_t row_bytes;
    uint32_t rows;
};

// Refuses a multisampled texture, and a region that leaves the level or cuts a block.
pgfx_texture_region resolve_region(const Texture& texture, pgfx_texture_region region);

Transfer resolve_transfer(const Texture& texture, const pgfx_texture_region& region, pgfx_data_layout layout);

// The same for the caller's memory, where a null region or layout is the default one.
Transfer resolve_host_transfer(const Texture& texture, const pgfx_texture_region* region,
                               const pgfx_data_layout* layout, const void* data, uint64_t size);

Transfer whole_subresource(const Texture& texture, pgfx_aspect aspect, uint32_t level, uint32_t layer);

// Calls `visit` with packed bands of rows that cover the first subresource of the range. None has more than
// `most_bytes`, which is at least a row.
void for_each_band(const Texture& texture, const pgfx_use& range, uint64_t most_bytes,
                   const std::function<void(const Transfer&)>& visit);

// A copy from, or to, a resolved region.
Use region_use(Texture& texture, pgfx_access access, const pgfx_texture_region& region);

} // namespace pgfx::frontend
