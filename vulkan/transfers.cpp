#include "transfers.hpp"

#include "formats.hpp"

#include <polygfx/sdk/regions.hpp>

#include <cstring>

namespace pgfx::vulkan {
namespace {

constexpr uint32_t most_transfers_in_batch = 4096;

// A part of a region, and where it starts in the whole.
struct Piece {
    pgfx_texture_region region;
    sdk::Footprint packed;
    uint32_t first_row;
    uint32_t first_image;
};

// Cuts a region into whole images where they fit `most_bytes`, and else into rows, the longest of which always fits.
template <class Function>
void for_each_piece(pgfx_format format, const pgfx_texture_region& region, uint64_t most_bytes, Function function) {
    const sdk::Footprint whole = sdk::footprint(format, region);
    const uint32_t side = pgfx_describe_format(format)->block_side;
    const auto images = static_cast<uint32_t>(std::clamp<uint64_t>(most_bytes / whole.image_pitch, 1, whole.images));
    const auto rows = static_cast<uint32_t>(std::min<uint64_t>(most_bytes / whole.row_pitch, whole.rows));
    for (uint32_t image = 0; image < whole.images; image += images) {
        for (uint32_t row = 0; row < whole.rows; row += rows) {
            pgfx_texture_region part = region;
            part.y += row * side;
            part.z += image;
            part.height = std::min(rows * side, region.height - row * side);
            part.depth = std::min(images, region.depth - image);
            function(Piece{part, sdk::footprint(format, part), row, image});
        }
    }
}

} // namespace

Transfers::Transfers(const Device& device, MemoryAllocator& allocator, Queue& queue, Scopes& scopes,
                     uint64_t staging_bytes)
    : device_(device), allocator_(allocator), queue_(queue), scopes_(scopes), ring_(staging_bytes),
      upload_(device, allocator, {.size = staging_bytes, .label = "polygfx uploads"}, Placement::upload) {}

void Transfers::write(Buffer& buffer, uint64_t offset, std::span<const std::byte> bytes) {
    if (buffer.memory.mapped() != nullptr && queue_.is_finished(buffer.last_use)) {
        std::memcpy(buffer.memory.mapped() + offset, bytes.data(), bytes.size());
        statistics_.direct_bytes += bytes.size();
        return;
    }
    for (uint64_t done = 0; done < bytes.size(); done += piece_bytes()) {
        const uint64_t size = std::min(bytes.size() - done, piece_bytes());
        const Staged staged = stage(size);
        std::memcpy(staged.bytes, bytes.data() + done, size);
        const VkBufferCopy copy{staged.offset, offset + done, size};
        scopes_.copy_to(buffer, copy.dstOffset, size);
        device_.vk.vkCmdCopyBuffer(scopes_.open(), upload_.handle, buffer.handle, 1, &copy);
    }
}

void Transfers::write(Texture& texture, const pgfx_texture_region& region, const pgfx_data_layout& layout,
                      const std::byte* bytes) {
    const sdk::Footprint source = sdk::footprint(texture.desc.format, region, layout);
    for_each_piece(texture.desc.format, region, piece_bytes(), [&](const Piece& piece) {
        const Staged staged = stage(piece.packed.size());
        sdk::Footprint from = piece.packed;
        from.row_pitch = source.row_pitch;
        from.image_pitch = source.image_pitch;
        sdk::copy_rows(staged.bytes, piece.packed, bytes + source.offset(piece.first_row, piece.first_image), from);
        copy_staged(texture, piece.region, staged.offset);
    });
}

void Transfers::fill(Buffer& buffer, uint64_t offset, uint64_t size, uint32_t value) {
    const uint64_t whole_words = size / sizeof value * sizeof value;
    if (whole_words != 0) {
        scopes_.copy_to(buffer, offset, whole_words);
        device_.vk.vkCmdFillBuffer(scopes_.open(), buffer.handle, offset, whole_words, value);
    }
    if (whole_words != size) {
        write(buffer, offset + whole_words, std::as_bytes(std::span(&value, 1)).first(size - whole_words));
    }
}

void Transfers::clear(Texture& texture, const pgfx_cmd_clear_texture& part) {
    if (texture.is_compressed()) {
        // Vulkan has no clear for these.
        pgfx_texture_region region = sdk::whole_level(texture.desc, part.level, part.aspect);
        region.z = part.first_layer;
        region.depth = part.layer_count;
        for_each_piece(texture.desc.format, region, piece_bytes(), [&](const Piece& piece) {
            const Staged staged = stage(piece.packed.size());
            std::memset(staged.bytes, 0, piece.packed.size());
            copy_staged(texture, piece.region, staged.offset);
        });
        return;
    }
    const VkImageSubresourceRange range{to_vulkan(part.aspect), part.level, 1, part.first_layer, part.layer_count};
    scopes_.use(texture, range, overwriting(copy_write));
    const VkClearValue zero{};
    if (part.aspect == PGFX_ASPECT_COLOR) {
        device_.vk.vkCmdClearColorImage(scopes_.open(), texture.handle, copy_write.layout, &zero.color, 1, &range);
    } else {
        device_.vk.vkCmdClearDepthStencilImage(scopes_.open(), texture.handle, copy_write.layout, &zero.depthStencil, 1,
                                               &range);
    }
}

void Transfers::read(Buffer& buffer, uint64_t offset, std::span<std::byte> bytes) {
    if (buffer.readable) {
        queue_.finish(buffer.last_write);
        std::memcpy(bytes.data(), buffer.memory.read(offset, bytes.size()), bytes.size());
        return;
    }
    Buffer& download = download_buffer();
    for (uint64_t done = 0; done < bytes.size(); done += piece_bytes()) {
        const VkBufferCopy copy{offset + done, 0, std::min(bytes.size() - done, piece_bytes())};
        scopes_.use(buffer, copy_read);
        scopes_.use(download, copy_write);
        device_.vk.vkCmdCopyBuffer(scopes_.open(), buffer.handle, download.handle, 1, &copy);
        read(download, 0, bytes.subspan(done, copy.size));
    }
}

void Transfers::read(Texture& texture, const pgfx_texture_region& region, const pgfx_data_layout& layout,
                     std::byte* bytes) {
    Buffer& download = download_buffer();
    const sdk::Footprint destination = sdk::footprint(texture.desc.format, region, layout);
    for_each_piece(texture.desc.format, region, piece_bytes(), [&](const Piece& piece) {
        const VkBufferImageCopy copy = texture.buffer_copy(piece.region, 0);
        scopes_.use(texture, texture.range(piece.region), copy_read);
        scopes_.use(download, copy_write);
        device_.vk.vkCmdCopyImageToBuffer(scopes_.open(), texture.handle, texture.copy_layout(copy_read),
                                          download.handle, 1, &copy);
        queue_.finish(download.last_write);
        sdk::copy_rows(bytes + destination.offset(piece.first_row, piece.first_image), destination,
                       download.memory.read(0, piece.packed.size()), piece.packed);
    });
}

void Transfers::pace(uint64_t bytes) {
    const bool is_full = load_.bytes >= ring_.capacity() / 2 || load_.transfers >= most_transfers_in_batch;
    if (load_.serial == queue_.open_serial() && is_full) {
        queue_.submit();
    }
    if (load_.serial != queue_.open_serial()) {
        load_ = {.serial = queue_.open_serial()};
    }
    load_.bytes += bytes;
    ++load_.transfers;
}

Transfers::Staged Transfers::stage(uint64_t size) {
    pace(size);
    while (true) {
        ring_.release(queue_.known_finished());
        if (const auto offset = ring_.take(size, queue_.open_serial())) {
            statistics_.staged_bytes += size;
            return {*offset, upload_.memory.mapped() + *offset};
        }
        if (!queue_.is_finished(ring_.oldest_serial())) {
            ++statistics_.staging_waits;
            queue_.finish(ring_.oldest_serial());
        }
    }
}

void Transfers::copy_staged(Texture& texture, const pgfx_texture_region& region, VkDeviceSize offset) {
    const VkBufferImageCopy copy = texture.buffer_copy(region, offset);
    scopes_.use(texture, texture.range(region), copy_write);
    device_.vk.vkCmdCopyBufferToImage(scopes_.open(), upload_.handle, texture.handle, texture.copy_layout(copy_write),
                                      1, &copy);
}

Buffer& Transfers::download_buffer() {
    if (!download_) {
        download_.emplace(device_, allocator_, pgfx_buffer_desc{.size = piece_bytes(), .label = "polygfx downloads"},
                          Placement::readback);
    }
    return *download_;
}

} // namespace pgfx::vulkan
