#include "virgl/transfers.hpp"

#include "virgl/formats.hpp"

namespace pgfx::virgl {
namespace {

constexpr uint64_t piece_bytes = Queue::most_staged_bytes;
constexpr uint32_t depth_stencil_bytes = 8; // A float, a byte, and three unused.

Box byte_range(uint64_t offset, uint64_t size) {
    return {.x = to_word(offset), .width = to_word(size)};
}

// Calls visit(offset, size) for each piece of a range.
template <class Visit>
void for_each_piece(uint64_t size, uint64_t most, Visit visit) {
    for (uint64_t done = 0; done < size; done += most) {
        visit(done, std::min(most, size - done));
    }
}

// Calls visit(piece, offset in the piece, offset in the buffer, size) for each part of a range of a buffer's mirror.
template <class Visit>
void for_each_mirrored(const Buffer& buffer, uint64_t begin, uint64_t end, Visit visit) {
    while (begin < end) {
        const uint64_t within = begin % Buffer::mirror_piece_bytes;
        const uint64_t size = std::min(end - begin, Buffer::mirror_piece_bytes - within);
        visit(buffer.mirror[begin / Buffer::mirror_piece_bytes], to_word(within), begin, size);
        begin += size;
    }
}

uint32_t host_block_bytes(pgfx_format format) {
    return sdk::has_stencil(format) ? depth_stencil_bytes : pgfx_describe_format(format)->block_bytes;
}

// Where one aspect lies in the host's texels.
struct AspectBytes {
    explicit AspectBytes(pgfx_aspect aspect)
        : offset(aspect == PGFX_ASPECT_STENCIL ? 4 : 0), size(aspect == PGFX_ASPECT_STENCIL ? 1 : 4) {}

    size_t offset;
    size_t size;
};

} // namespace

// Some rows of one slice or layer of a region, which fit the staging memory. The host mishandles deeper boxes.
struct Transfers::Band {
    Box box;
    uint32_t image; // This and the next: within the region.
    uint32_t first_row;
    uint32_t rows;      // Of texels or blocks.
    uint32_t row_bytes; // As the host packs them.

    [[nodiscard]] uint64_t size() const { return uint64_t{rows} * row_bytes; }
    [[nodiscard]] sdk::Footprint at_pitch(uint64_t pitch) const { return {row_bytes, rows, 1, pitch, 0}; }
};

template <class Visit>
void Transfers::for_each_band(const Texture& texture, const pgfx_texture_region& region, Visit visit) {
    const uint32_t side = pgfx_describe_format(texture.desc.format)->block_side;
    const auto row_bytes = to_word(sdk::divide_up(region.width, side) * host_block_bytes(texture.desc.format));
    for (uint32_t image = 0; image < region.depth; ++image) {
        for_each_piece(sdk::divide_up(region.height, side), piece_bytes / row_bytes, [&](uint64_t row, uint64_t rows) {
            const uint32_t y = to_word(row) * side;
            const uint32_t height = std::min(to_word(rows) * side, region.height - y);
            const Box box{region.x, region.y + y, region.z + image, region.width, height, 1};
            visit(Band{box, image, to_word(row), to_word(rows), row_bytes});
        });
    }
}

// Has the host put each band in staging memory, and calls take(band, where, row pitch) to add what uses it.
template <class Take>
void Transfers::download(const Texture& texture, const pgfx_texture_region& region, Take take) {
    const pgfx_format format = texture.desc.format;
    if (sdk::has_depth(format) || host_.rendered_formats.has(host_format(format))) {
        for_each_band(texture, region, [&](const Band& band) {
            const Staged staged = queue_.stage(band.size());
            queue_.transfer(Direction::from_host, texture.id, region.level, band.box, staged, band.row_bytes);
            take(band, staged, band.row_bytes);
        });
        return;
    }
    // What the host can't render to, it reads rightly only as a whole image.
    const pgfx_texture_region whole = sdk::whole_level(texture.desc, region.level, region.aspect);
    const sdk::Footprint image = sdk::footprint(format, whole);
    const pgfx_format_info& info = *pgfx_describe_format(format);
    Resource oversized;
    if (image.image_pitch > piece_bytes) {
        oversized = Resource(queue_, {.bind = bind::staging, .width = to_word(image.image_pitch)}, image.image_pitch);
    }
    Staged staged{oversized.id(), 0, oversized.backing().data()};
    for_each_band(texture, region, [&](const Band& band) {
        if (band.first_row == 0) {
            staged = oversized.id() != 0 ? staged : queue_.stage(image.image_pitch);
            queue_.transfer(Direction::from_host, texture.id, region.level,
                            {0, 0, band.box.z, whole.width, whole.height, 1}, staged, to_word(image.row_pitch));
        }
        const uint64_t column = uint64_t{band.box.x / info.block_side} * info.block_bytes;
        take(band, staged + (image.offset(band.box.y / info.block_side, 0) + column), image.row_pitch);
    });
}

void Transfers::transfer_rows(Direction direction, const Buffer& buffer, uint64_t offset, uint64_t buffer_pitch,
                              Staged staged, uint64_t staged_pitch, const Band& band) {
    const uint32_t at_once = buffer_pitch == band.row_bytes && staged_pitch == band.row_bytes ? band.rows : 1;
    for (uint32_t row = 0; row < band.rows; row += at_once) {
        const Box range = byte_range(offset + row * buffer_pitch, uint64_t{at_once} * band.row_bytes);
        queue_.transfer(direction, buffer.resource.id(), 0, range, staged + row * staged_pitch);
    }
}

void Transfers::stall() {
    ++queue_.counters.stalls;
    queue_.finish();
}

void Transfers::write_buffer(Buffer& buffer, uint64_t offset, std::span<const std::byte> bytes) {
    for_each_piece(bytes.size(), piece_bytes, [&](uint64_t done, uint64_t size) {
        const Staged staged = queue_.stage(size);
        std::memcpy(staged.bytes, &bytes[done], size);
        queue_.transfer(Direction::to_host, buffer.resource.id(), 0, byte_range(offset + done, size), staged);
    });
    note_written(buffer, offset, bytes.size());
}

void Transfers::read_buffer(Buffer& buffer, uint64_t offset, std::span<std::byte> bytes) {
    for_each_piece(bytes.size(), piece_bytes, [&](uint64_t done, uint64_t size) {
        const Staged staged = queue_.stage(size);
        queue_.transfer(Direction::from_host, buffer.resource.id(), 0, byte_range(offset + done, size), staged);
        stall();
        std::memcpy(&bytes[done], staged.bytes, size);
    });
}

void Transfers::read_mirror(const Buffer& buffer, uint64_t offset, std::span<std::byte> bytes) {
    queue_.finish(buffer.mirror_serial);
    for_each_mirrored(buffer, offset, offset + bytes.size(),
                      [&](const Resource& piece, uint32_t within, uint64_t start, uint64_t size) {
                          std::memcpy(&bytes[start - offset], &piece.backing()[within], size);
                      });
}

void Transfers::fill_buffer(Buffer& buffer, uint64_t offset, uint64_t size, uint32_t value) {
    constexpr uint64_t pattern_bytes = 256U << 10U;
    const uint64_t words = sdk::divide_up(std::min(size, pattern_bytes), sizeof value);
    const Staged staged = queue_.stage(words * sizeof value);
    std::fill_n(reinterpret_cast<uint32_t*>(staged.bytes), words, value);
    for_each_piece(size, pattern_bytes, [&](uint64_t done, uint64_t piece) {
        queue_.transfer(Direction::to_host, buffer.resource.id(), 0, byte_range(offset + done, piece), staged);
    });
    note_written(buffer, offset, size);
}

void Transfers::copy_buffer(const Buffer& source, uint64_t from, Buffer& destination, uint64_t to, uint64_t size) {
    queue_.emit(Command::copy_region, destination.resource.id(), 0, to, 0, 0, source.resource.id(), 0, from, 0, 0, size,
                1, 1);
    note_written(destination, to, size);
}

void Transfers::note_written(Buffer& buffer, uint64_t offset, uint64_t size) {
    ++buffer.version;
    if (buffer.mirror.empty()) {
        return;
    }
    if (buffer.stale_end == 0) {
        stale_mirrors_.push_back(&buffer);
    }
    buffer.stale_begin = std::min(buffer.stale_begin, offset);
    buffer.stale_end = std::max(buffer.stale_end, offset + size);
}

void Transfers::update_mirrors() {
    for (Buffer* buffer : stale_mirrors_) {
        const uint64_t begin = std::exchange(buffer->stale_begin, UINT64_MAX);
        const uint64_t end = std::exchange(buffer->stale_end, 0);
        for_each_mirrored(*buffer, begin, end,
                          [&](const Resource& piece, uint32_t within, uint64_t start, uint64_t size) {
                              queue_.transfer(Direction::from_host, buffer->resource.id(), 0, byte_range(start, size),
                                              {piece.id(), within});
                          });
        buffer->mirror_serial = queue_.pending();
    }
    stale_mirrors_.clear();
}

void Transfers::write_texture(Texture& texture, const pgfx_texture_region& region, const pgfx_data_layout& layout,
                              const std::byte* bytes) {
    ++texture.version;
    const sdk::Footprint source = sdk::footprint(texture.desc.format, region, layout);
    if (!sdk::has_stencil(texture.desc.format)) {
        for_each_band(texture, region, [&](const Band& band) {
            const Staged staged = queue_.stage(band.size());
            sdk::copy_rows(staged.bytes, band.at_pitch(band.row_bytes),
                           bytes + source.offset(band.first_row, band.image), band.at_pitch(source.row_pitch));
            queue_.transfer(Direction::to_host, texture.id, region.level, band.box, staged, band.row_bytes);
        });
        return;
    }
    const AspectBytes aspect(region.aspect);
    download(texture, region, [&](const Band& band, Staged staged, uint64_t pitch) {
        stall();
        for (uint32_t row = 0; row < band.rows; ++row) {
            const std::byte* from = bytes + source.offset(band.first_row + row, band.image);
            std::byte* to = staged.bytes + row * pitch + aspect.offset;
            for (size_t x = 0; x < region.width; ++x) {
                std::memcpy(to + x * depth_stencil_bytes, from + x * aspect.size, aspect.size);
            }
        }
        queue_.transfer(Direction::to_host, texture.id, region.level, band.box, staged, band.row_bytes);
        stall(); // The first fence has freed this staging memory.
    });
}

void Transfers::read_texture(const Texture& texture, const pgfx_texture_region& region, const pgfx_data_layout& layout,
                             std::byte* bytes) {
    const sdk::Footprint target = sdk::footprint(texture.desc.format, region, layout);
    const AspectBytes aspect(region.aspect);
    download(texture, region, [&](const Band& band, Staged staged, uint64_t pitch) {
        stall();
        std::byte* first = bytes + target.offset(band.first_row, band.image);
        if (!sdk::has_stencil(texture.desc.format)) {
            sdk::copy_rows(first, band.at_pitch(target.row_pitch), staged.bytes, band.at_pitch(pitch));
            return;
        }
        for (uint32_t row = 0; row < band.rows; ++row) {
            const std::byte* from = staged.bytes + row * pitch + aspect.offset;
            for (size_t x = 0; x < region.width; ++x) {
                std::memcpy(first + row * target.row_pitch + x * aspect.size, from + x * depth_stencil_bytes,
                            aspect.size);
            }
        }
    });
}

// The host copies between a buffer and a texture only by way of staging memory.
void Transfers::copy_to_texture(Buffer& buffer, Texture& texture, const pgfx_buffer_texture_copy& copy) {
    const sdk::Footprint rows = sdk::footprint(texture.desc.format, copy.region, copy.layout);
    if (sdk::has_stencil(texture.desc.format)) {
        scratch_.resize(rows.size());
        read_buffer(buffer, copy.offset, scratch_);
        write_texture(texture, copy.region, copy.layout, scratch_.data());
        return;
    }
    for_each_band(texture, copy.region, [&](const Band& band) {
        const Staged staged = queue_.stage(band.size());
        transfer_rows(Direction::from_host, buffer, copy.offset + rows.offset(band.first_row, band.image),
                      rows.row_pitch, staged, band.row_bytes, band);
        queue_.transfer(Direction::to_host, texture.id, copy.region.level, band.box, staged, band.row_bytes);
    });
}

void Transfers::copy_to_buffer(const Texture& texture, Buffer& buffer, const pgfx_buffer_texture_copy& copy) {
    const sdk::Footprint rows = sdk::footprint(texture.desc.format, copy.region, copy.layout);
    if (sdk::has_stencil(texture.desc.format)) {
        scratch_.resize(rows.size());
        read_buffer(buffer, copy.offset, scratch_); // For the bytes between rows.
        read_texture(texture, copy.region, copy.layout, scratch_.data());
        write_buffer(buffer, copy.offset, scratch_);
        return;
    }
    download(texture, copy.region, [&](const Band& band, Staged staged, uint64_t pitch) {
        transfer_rows(Direction::to_host, buffer, copy.offset + rows.offset(band.first_row, band.image), rows.row_pitch,
                      staged, pitch, band);
    });
    note_written(buffer, copy.offset, rows.size());
}

void Transfers::copy_texture(const Place& from, const Place& to, sdk::Extent extent, pgfx_aspect aspect) {
    const pgfx_format format = from.texture.desc.format;
    if (sdk::has_stencil(format)) {
        blit(from, extent, to, extent, format, aspect == PGFX_ASPECT_STENCIL ? blit_mask::stencil : blit_mask::depth);
    } else if (format != to.texture.desc.format && pgfx_describe_format(format)->block_side > 1) {
        copy_blocks(from, to, extent);
    } else {
        copy_texels(from, to, extent);
    }
}

// The host drops a copy between most compressed formats and their sRGB twins, so it goes by way of staging memory.
void Transfers::copy_blocks(const Place& from, const Place& to, sdk::Extent extent) {
    const pgfx_texture_region region{from.x,        from.y,       from.z,     extent.width,
                                     extent.height, extent.depth, from.level, PGFX_ASPECT_COLOR};
    download(from.texture, region, [&](const Band& band, Staged staged, uint64_t pitch) {
        const Box box{to.x, to.y + (band.box.y - from.y), to.z + band.image, band.box.width, band.box.height, 1};
        queue_.transfer(Direction::to_host, to.texture.id, to.level, box, staged, to_word(pitch));
    });
}

void Transfers::copy_texels(const Place& from, const Place& to, sdk::Extent extent) {
    // Between sRGB twins, the host copies only the first layer or slice.
    const uint32_t at_once = from.texture.desc.format == to.texture.desc.format ? extent.depth : 1;
    for (uint32_t done = 0; done < extent.depth; done += at_once) {
        queue_.emit(Command::copy_region, to.texture.id, to.level, to.x, to.y, to.z + done, from.texture.id, from.level,
                    from.x, from.y, from.z + done, extent.width, extent.height, at_once);
    }
}

void Transfers::clear_texture(Texture& texture, pgfx_aspect aspect, uint32_t level, uint32_t first_layer,
                              uint32_t layers) {
    pgfx_texture_region region = sdk::whole_level(texture.desc, level, aspect);
    if (texture.desc.dimension != PGFX_DIMENSION_3D) {
        region.z = first_layer;
        region.depth = layers;
    }
    if (sdk::has_stencil(texture.desc.format)) {
        const uint32_t mask = aspect == PGFX_ASPECT_STENCIL ? clear_mask::stencil : clear_mask::depth;
        for (uint32_t layer = first_layer; layer < first_layer + layers; ++layer) {
            queue_.emit(Command::set_framebuffer, 0, texture.surface(queue_, texture.desc.format, level, layer));
            queue_.emit(Command::clear, mask, 0, 0, 0, 0, 0, 0, 0);
        }
        queue_.emit(Command::set_framebuffer, 0, 0);
    } else if (pgfx_describe_format(texture.desc.format)->block_side > 1) {
        for_each_band(texture, region, [&](const Band& band) {
            const Staged staged = queue_.stage(band.size());
            std::memset(staged.bytes, 0, band.size());
            queue_.transfer(Direction::to_host, texture.id, level, band.box, staged, band.row_bytes);
        });
    } else {
        fill_texels(texture, level, {0, 0, region.z, region.width, region.height, region.depth}, {});
    }
}

void Transfers::fill_texels(const Texture& texture, uint32_t level, Box box, const std::array<uint32_t, 4>& texel) {
    if (texture.desc.dimension == PGFX_DIMENSION_1D_ARRAY) { // This command alone takes OpenGL's axes.
        box = {box.x, box.z, 0, box.width, box.depth, 1};
    }
    queue_.emit(Command::clear_texture, texture.id, level, box.x, box.y, box.z, box.width, box.height, box.depth,
                texel[0], texel[1], texel[2], texel[3]);
}

void Transfers::blit(const Place& from, sdk::Extent from_extent, const Place& to, sdk::Extent to_extent,
                     pgfx_format format, uint32_t mask) {
    const uint32_t seen_as = host_format(format);
    queue_.emit(Command::blit, mask, 0, 0, //
                to.texture.id, to.level, seen_as, to.x, to.y, to.z, to_extent.width, to_extent.height, to_extent.depth,
                from.texture.id, from.level, seen_as, from.x, from.y, from.z, from_extent.width, from_extent.height,
                from_extent.depth);
}

void Transfers::generate_mipmaps(Texture& texture) {
    ++texture.version;
    const auto extent = [&](uint32_t level) {
        const pgfx_texture_region whole = sdk::whole_level(texture.desc, level, PGFX_ASPECT_COLOR);
        return sdk::Extent{whole.width, whole.height, whole.depth};
    };
    for (uint32_t level = 1; level < texture.desc.levels; ++level) {
        blit({texture, level - 1}, extent(level - 1), {texture, level}, extent(level), texture.desc.format,
             blit_mask::color | blit_mask::linear);
    }
}

} // namespace pgfx::virgl
