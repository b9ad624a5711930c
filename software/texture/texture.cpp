#include "texture/texture.hpp"

#include "runtime/platform.hpp"
#include "texture/block_compression.hpp"

#include <polygfx/sdk/error.hpp>
#include <polygfx/sdk/regions.hpp>

namespace pgfx::software {

namespace {

/// Shaders index texels with signed 32-bit numbers.
constexpr uint64_t max_texels = INT32_MAX;

/// Texels are read a word at a time, or more.
constexpr size_t tail_padding = 256;

bool is_compressed(pgfx_format format) {
    return pgfx_describe_format(format)->layout == PGFX_LAYOUT_COMPRESSED;
}

uint64_t row_pitch_for(uint64_t row_bytes, uint64_t rows) {
    if (row_bytes < 256 || rows == 1) {
        return sdk::align_up(row_bytes, 16);
    }
    // An odd number of cache lines spreads a column of texels over all the cache's sets.
    return sdk::align_up(row_bytes, 64) | 64;
}

Surface make_surface(const pgfx_texture_desc& desc, pgfx_format format) {
    const pgfx_format_info& info = *pgfx_describe_format(format);
    Surface surface{.format = format, .texel_bytes = info.block_bytes};
    uint64_t size = 0;
    for (uint32_t level = 0; level < desc.levels; ++level) {
        const sdk::Extent extent = sdk::level_extent(desc, level);
        const uint64_t rows = sdk::divide_up(extent.height, info.block_side);
        const uint64_t row_bytes = sdk::divide_up(extent.width, info.block_side) * info.block_bytes;
        const uint64_t pitch = row_pitch_for(row_bytes, rows) / info.block_bytes;
        surface.levels.at(level) = {static_cast<uint32_t>(size), static_cast<uint32_t>(pitch),
                                    static_cast<uint32_t>(pitch * rows)};
        size += pitch * rows * extent.depth * desc.layers * desc.samples;
    }
    if (size > max_texels) {
        throw sdk::Error(PGFX_ERROR_OUT_OF_MEMORY, "texture_too_large",
                         "it would hold " + std::to_string(size) + " texels, above the limit of " +
                             std::to_string(max_texels));
    }
    surface.memory = Memory::zeroed(size * info.block_bytes + tail_padding);
    return surface;
}

} // namespace

Texture::Texture(const pgfx_texture_desc& desc) : desc_(desc) {
    desc_.data = nullptr;
    desc_.label = nullptr;
    if (is_compressed(desc.format)) {
        blocks_ = make_surface(desc, desc.format);
        texels_ = make_surface(desc, decoded_format(desc.format));
    } else if (sdk::has_stencil(desc.format)) {
        texels_ = make_surface(desc, PGFX_FORMAT_D32_FLOAT);
        stencil_ = make_surface(desc, PGFX_FORMAT_R8_UINT);
    } else {
        texels_ = make_surface(desc, desc.format);
    }
}

size_t Texture::decoded_bytes() const {
    return is_compressed(desc_.format) ? texels_.memory.size() : 0;
}

Plane Texture::plane(uint32_t level, uint32_t layer, pgfx_aspect aspect, uint32_t sample) const {
    const Surface& surface = texels(aspect);
    return {surface.at(level, 0, 0, layer * desc_.samples + sample),
            size_t{surface.levels[level].row_pitch} * surface.texel_bytes, surface.texel_bytes};
}

const Surface& Texture::stored(pgfx_aspect aspect) const {
    return is_compressed(desc_.format) ? blocks_ : texels(aspect);
}

std::byte* Texture::start_of(const pgfx_texture_region& region) const {
    const uint32_t side = pgfx_describe_format(desc_.format)->block_side;
    return stored(region.aspect).at(region.level, region.x / side, region.y / side, region.z);
}

pgfx_data_layout Texture::layout_of(const pgfx_texture_region& region) const {
    const Surface& surface = stored(region.aspect);
    const Surface::Level& level = surface.levels[region.level];
    return {.row_pitch = level.row_pitch * surface.texel_bytes, .rows_per_image = level.slice_pitch / level.row_pitch};
}

void Texture::write(const pgfx_texture_region& region, const pgfx_data_layout& layout, const std::byte* data) {
    sdk::copy_rows(start_of(region), sdk::footprint(desc_.format, region, layout_of(region)), data,
                   sdk::footprint(desc_.format, region, layout));
    decode(region);
}

void Texture::read(const pgfx_texture_region& region, const pgfx_data_layout& layout, std::byte* data) const {
    sdk::copy_rows(data, sdk::footprint(desc_.format, region, layout), start_of(region),
                   sdk::footprint(desc_.format, region, layout_of(region)));
}

void Texture::copy_from(const Texture& source, const pgfx_texture_copy& copy) {
    pgfx_texture_region region = copy.region;
    region.x = copy.x;
    region.y = copy.y;
    region.z = copy.z;
    region.level = copy.level;
    write(region, source.layout_of(copy.region), source.start_of(copy.region));
}

void Texture::clear(pgfx_aspect aspect, uint32_t level, uint32_t first_layer, uint32_t layer_count) {
    pgfx_texture_region region = sdk::whole_level(desc_, level, aspect);
    if (desc_.dimension != PGFX_DIMENSION_3D) {
        region.z = first_layer * desc_.samples;
        region.depth = layer_count * desc_.samples;
    }
    const Surface& surface = stored(aspect);
    std::memset(start_of(region), 0, size_t{surface.levels[level].slice_pitch} * region.depth * surface.texel_bytes);
    decode(region);
}

void Texture::decode(const pgfx_texture_region& region) {
    if (!is_compressed(desc_.format)) {
        return;
    }
    const DefaultFloatMode float_mode; // This may be the program's thread.
    const sdk::Extent extent = sdk::level_extent(desc_, region.level);
    const size_t block_row_bytes = size_t{4} * texels_.texel_bytes;
    for (uint32_t layer = region.z; layer < region.z + region.depth; ++layer) {
        for (uint32_t y = region.y; y < region.y + region.height; y += 4) {
            for (uint32_t x = region.x; x < region.x + region.width; x += 4) {
                const DecodedBlock block = decode_block(desc_.format, blocks_.at(region.level, x / 4, y / 4, layer));
                for (uint32_t row = 0; row < std::min(4U, extent.height - y); ++row) {
                    std::memcpy(texels_.at(region.level, x, y + row, layer), &block[row * block_row_bytes],
                                size_t{std::min(4U, extent.width - x)} * texels_.texel_bytes);
                }
            }
        }
    }
}

} // namespace pgfx::software
