#include "raster/tile_transfer.hpp"

#include <algorithm>

namespace pgfx::software::PGFX_ISA {
namespace {

enum class Direction : uint8_t { load, store };

/// Moves eight pixels of each of two rows, of 4 bytes each.
template <Direction Way>
PGFX_INLINE void move_quads(std::byte* upper_row, std::byte* lower_row, uint32_t* quads) {
    if constexpr (Way == Direction::load) {
        const Ints upper = load(upper_row);
        const Ints lower = load(lower_row);
        store(quads, __builtin_shufflevector(upper, lower, 0, 1, 8, 9, 2, 3, 10, 11));
        store(quads + width, __builtin_shufflevector(upper, lower, 4, 5, 12, 13, 6, 7, 14, 15));
    } else {
        const Ints left = load(quads);
        const Ints right = load(quads + width);
        store(upper_row, __builtin_shufflevector(left, right, 0, 1, 4, 5, 8, 9, 12, 13));
        store(lower_row, __builtin_shufflevector(left, right, 2, 3, 6, 7, 10, 11, 14, 15));
    }
}

template <Direction Way, uint32_t TexelBytes>
void move_texels(const TileJob& job, const Plane& plane, uint32_t* words, uint32_t word_stride) {
    constexpr uint32_t word_bytes = std::min(TexelBytes, 4U);
    const uint32_t vector_width = TexelBytes == 4 ? job.width & ~(width - 1) : 0;
    const uint32_t vector_height = job.height & ~1U;
    for (uint32_t y = 0; y < vector_height; y += 2) {
        std::byte* row = plane.at(job.x, job.y + y);
        std::byte* next_row = row + plane.row_pitch;
        for (uint32_t x = 0; x < vector_width; x += width) {
            move_quads<Way>(row + 4 * x, next_row + 4 * x, words + y * tile_size + 2 * x);
        }
    }
    for (uint32_t y = 0; y < job.height; ++y) {
        std::byte* row = plane.at(job.x, job.y + y);
        for (uint32_t x = y < vector_height ? vector_width : 0; x < job.width; ++x) {
            for (uint32_t word = 0; word < TexelBytes / word_bytes; ++word) {
                uint32_t& held = words[word * word_stride + plane_position(x, y)];
                if constexpr (Way == Direction::load) {
                    held = 0;
                    std::memcpy(&held, row + x * TexelBytes + 4 * word, word_bytes);
                } else {
                    std::memcpy(row + x * TexelBytes + 4 * word, &held, word_bytes);
                }
            }
        }
    }
}

template <Direction Way>
void move_plane(const TileJob& job, const Plane& plane, uint32_t* words, uint32_t word_stride) {
    switch (plane.texel_bytes) {
    case 1:
        return move_texels<Way, 1>(job, plane, words, word_stride);
    case 2:
        return move_texels<Way, 2>(job, plane, words, word_stride);
    case 4:
        return move_texels<Way, 4>(job, plane, words, word_stride);
    case 8:
        return move_texels<Way, 8>(job, plane, words, word_stride);
    default:
        return move_texels<Way, 16>(job, plane, words, word_stride);
    }
}

template <Direction Way>
void move_samples(Tile& tile, const TileJob& job, const Attachment& attachment) {
    for (uint32_t sample = 0; sample < job.samples; ++sample) {
        move_plane<Way>(job, attachment.samples[sample], tile.plane(attachment.first_plane + sample),
                        job.samples * plane_words);
    }
}

void clear_planes(Tile& tile, const TileJob& job, const Attachment& attachment) {
    for (uint32_t plane = 0; plane < attachment.words * job.samples; ++plane) {
        const auto value = splat<Words>(attachment.clear[plane / job.samples]);
        uint32_t* words = tile.plane(attachment.first_plane + plane);
#pragma GCC unroll 4
        for (uint32_t position = 0; position < tile_pixels; position += width) {
            store(words + position, value);
        }
    }
}

// A program can upload a negative zero, which would not sort as its bits do.
void drop_depth_signs(Tile& tile, const TileJob& job) {
    for (uint32_t sample = 0; sample < job.samples; ++sample) {
        uint32_t* depths = tile.plane(first_depth_plane + sample);
        for (uint32_t position = 0; position < tile_pixels; position += width) {
            store(depths + position, max(load(depths + position), Ints{}));
        }
    }
}

void clear_in_place(const TileJob& job, const Plane& plane, const Attachment& attachment) {
    std::array<std::byte, sizeof(Ints)> bytes;
    for (uint32_t offset = 0; offset < bytes.size(); offset += plane.texel_bytes) {
        std::memcpy(&bytes[offset], attachment.clear.data(), plane.texel_bytes);
    }
    const Ints pattern = load(bytes.data());
    const uint32_t row_bytes = job.width * plane.texel_bytes;
    const uint32_t whole_bytes = row_bytes - row_bytes % sizeof pattern;
    for (uint32_t y = 0; y < job.height; ++y) {
        std::byte* row = plane.at(job.x, job.y + y);
        for (uint32_t offset = 0; offset < whole_bytes; offset += sizeof pattern) {
            store(row + offset, pattern);
        }
        if (whole_bytes != row_bytes) {
            std::memcpy(row + whole_bytes, bytes.data(), row_bytes - whole_bytes);
        }
    }
}

} // namespace

void load_tile(Tile& tile, const TileJob& job) {
    for (const Attachment& attachment : job.attachments) {
        if (attachment.clears && job.first_visit) {
            clear_planes(tile, job, attachment);
        } else {
            move_samples<Direction::load>(tile, job, attachment);
            if (attachment.first_plane == first_depth_plane) {
                drop_depth_signs(tile, job);
            }
        }
    }
}

void store_tile(Tile& tile, const TileJob& job) {
    for (const Attachment& attachment : job.attachments) {
        if (!attachment.read_only && (attachment.stores || !job.last_visit)) {
            move_samples<Direction::store>(tile, job, attachment);
        }
        if (attachment.resolve_routine != nullptr && job.last_visit) {
            attachment.resolve_routine(tile.plane(attachment.first_plane), tile.plane(first_resolve_plane));
            move_plane<Direction::store>(job, attachment.resolve, tile.plane(first_resolve_plane), plane_words);
        }
    }
}

bool try_skip_tile(const TileJob& job) {
    for (const Attachment& attachment : job.attachments) {
        if (attachment.resolve_routine != nullptr && !(attachment.clears && job.first_visit)) {
            return false;
        }
    }
    for (const Attachment& attachment : job.attachments) {
        if (!attachment.clears || !job.first_visit) {
            continue;
        }
        for (uint32_t sample = 0; sample < job.samples && attachment.stores; ++sample) {
            clear_in_place(job, attachment.samples[sample], attachment);
        }
        if (attachment.resolve_routine != nullptr) {
            clear_in_place(job, attachment.resolve, attachment);
        }
    }
    return true;
}

} // namespace pgfx::software::PGFX_ISA
