// Moves bytes between the host and resources, through a fixed amount of staging memory.
#pragma once

#include "ring.hpp"
#include "scopes.hpp"

#include <optional>

namespace pgfx::vulkan {

// Writes go into the queue's open batch, between passes. Any of these may submit that batch, and wait for earlier ones.
class Transfers {
public:
    Transfers(const Device& device, MemoryAllocator& allocator, Queue& queue, Scopes& scopes, uint64_t staging_bytes);

    void write(Buffer& buffer, uint64_t offset, std::span<const std::byte> bytes);
    void write(Texture& texture, const pgfx_texture_region& region, const pgfx_data_layout& layout,
               const std::byte* bytes);
    void fill(Buffer& buffer, uint64_t offset, uint64_t size, uint32_t value);
    void clear(Texture& texture, const pgfx_cmd_clear_texture& part);

    void read(Buffer& buffer, uint64_t offset, std::span<std::byte> bytes);
    void read(Texture& texture, const pgfx_texture_region& region, const pgfx_data_layout& layout, std::byte* bytes);

    // Counts one more transfer of that size, and first submits the open batch if it already holds much. So the GPU
    // works beside the host, and commands don't pile up in a program that ends no frame.
    void pace(uint64_t bytes);

    struct Statistics {
        uint64_t direct_bytes = 0;
        uint64_t staged_bytes = 0;
        uint64_t staging_waits = 0;
    };
    [[nodiscard]] const Statistics& statistics() const { return statistics_; }

private:
    struct Staged {
        VkDeviceSize offset;
        std::byte* bytes;
    };

    Staged stage(uint64_t size);
    // The most that is moved at once.
    [[nodiscard]] uint64_t piece_bytes() const { return ring_.capacity() / 4; }
    void copy_staged(Texture& texture, const pgfx_texture_region& region, VkDeviceSize offset);
    Buffer& download_buffer();

    const Device& device_;
    MemoryAllocator& allocator_;
    Queue& queue_;
    Scopes& scopes_;
    Ring ring_;
    Buffer upload_;
    std::optional<Buffer> download_;
    Statistics statistics_;

    struct Load {
        uint64_t serial = 0;
        uint64_t bytes = 0;
        uint32_t transfers = 0;
    };
    Load load_; // Of the open batch.
};

} // namespace pgfx::vulkan
