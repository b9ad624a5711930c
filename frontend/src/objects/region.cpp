#include "objects/region.hpp"

#include "core/arguments.hpp"
#include "core/formats.hpp"

namespace pgfx::frontend {
namespace {

// Bounds under which no size can overflow 64 bits, nor a pitch Vulkan's 31.
constexpr uint32_t most_row_pitch = 1U << 30;
constexpr uint32_t most_rows_per_image = 1U << 20;

void resolve_axis(const Texture& texture, uint32_t level, const char* axis, uint32_t start, uint32_t& length,
                  uint32_t size, uint32_t block) {
    if (start >= size || !fits(start, length, size)) {
        refuse(ErrorId::region_out_of_range, "a length of {} from {} = {} overruns level {} of {}, which ends at {}",
               length, axis, start, level, texture.name(), size);
    }
    resolve_default(length, size - start);
    if (start % block != 0 || (length % block != 0 && start + length != size)) {
        refuse(ErrorId::misaligned, "a length of {} from {} = {} cuts the {} x {} blocks of {}", length, axis, start,
               block, block, texture.name());
    }
}

} // namespace

pgfx_texture_region resolve_region(const Texture& texture, pgfx_texture_region region) {
    require_reserved(region.reserved, "pgfx_texture_region");
    if (texture.desc.samples != 1) {
        refuse(ErrorId::multisampled_transfer, "{} has {} samples; resolve it in a pass first", texture.name(),
               texture.desc.samples);
    }
    texture.resolve_aspect(region.aspect);
    const uint32_t level = region.level;
    texture.require_levels(level, 1);
    const uint32_t block = describe(texture.desc.format).block_side;
    resolve_axis(texture, level, "x", region.x, region.width, texture.width(level), block);
    resolve_axis(texture, level, "y", region.y, region.height, texture.height(level), block);
    resolve_axis(texture, level, "z", region.z, region.depth, texture.depth(level) * texture.desc.layers, 1);
    return region;
}

Transfer resolve_transfer(const Texture& texture, const pgfx_texture_region& region, pgfx_data_layout layout) {
    Transfer transfer{.region = resolve_region(texture, region)};
    const uint32_t side = describe(texture.desc.format).block_side;
    const uint32_t bytes = block_bytes(texture.desc.format, transfer.region.aspect);
    transfer.row_bytes = (transfer.region.width + side - 1) / side * bytes;
    transfer.rows = (transfer.region.height + side - 1) / side;

    require_reserved(layout.reserved, "pgfx_data_layout");
    resolve_default(layout.row_pitch, transfer.row_bytes);
    resolve_default(layout.rows_per_image, transfer.rows);
    if (layout.row_pitch < transfer.row_bytes || layout.row_pitch > most_row_pitch) {
        refuse(ErrorId::bad_data_layout, "the row pitch is {}, and must be from {} to {} for this region of {}",
               layout.row_pitch, transfer.row_bytes, most_row_pitch, texture.name());
    }
    if (layout.rows_per_image < transfer.rows || layout.rows_per_image > most_rows_per_image) {
        refuse(ErrorId::bad_data_layout, "`rows_per_image` is {}, and must be from {} to {} for this region of {}",
               layout.rows_per_image, transfer.rows, most_rows_per_image, texture.name());
    }
    require_multiple(layout.row_pitch, bytes, "the row pitch");
    transfer.layout = layout;
    return transfer;
}

Transfer resolve_host_transfer(const Texture& texture, const pgfx_texture_region* region,
                               const pgfx_data_layout* layout, const void* data, uint64_t size) {
    const Transfer transfer = resolve_transfer(texture, region != nullptr ? *region : pgfx_texture_region{},
                                               layout != nullptr ? *layout : pgfx_data_layout{});
    if (size < transfer.bytes()) {
        refuse(ErrorId::data_too_short, "the data has {} bytes, and this region of {} needs {}", size, texture.name(),
               transfer.bytes());
    }
    require_pointer(data, "data");
    return transfer;
}

Transfer whole_subresource(const Texture& texture, pgfx_aspect aspect, uint32_t level, uint32_t layer) {
    return resolve_transfer(texture, {.z = layer, .depth = texture.depth(level), .level = level, .aspect = aspect}, {});
}

void for_each_band(const Texture& texture, const pgfx_use& range, uint64_t most_bytes,
                   const std::function<void(const Transfer&)>& visit) {
    const Transfer whole = whole_subresource(texture, range.aspect, range.first_level, range.first_layer);
    const uint64_t rows = std::min<uint64_t>(whole.rows, most_bytes / whole.row_bytes);
    const auto height = static_cast<uint32_t>(rows * describe(texture.desc.format).block_side);
    pgfx_texture_region band = whole.region;
    band.depth = 1;
    for (; band.z < whole.region.z + whole.region.depth; ++band.z) {
        for (band.y = 0; band.y < whole.region.height; band.y += height) {
            band.height = std::min(height, whole.region.height - band.y);
            visit(resolve_transfer(texture, band, {}));
        }
    }
}

Use region_use(Texture& texture, pgfx_access access, const pgfx_texture_region& region) {
    const bool whole = region.width == texture.width(region.level) && region.height == texture.height(region.level) &&
                       (!texture.is_3d() || region.depth == texture.depth(region.level));
    const Subresources range{region.aspect, region.level, 1, texture.is_3d() ? 0 : region.z,
                             texture.is_3d() ? 1 : region.depth};
    return texture_use(texture, access, range, whole && access == PGFX_ACCESS_COPY_WRITE);
}

} // namespace pgfx::frontend
