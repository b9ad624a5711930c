// Device memory, sub-allocated from blocks.
#pragma once

#include "device.hpp"
#include "range_allocator.hpp"

#include <cstddef>
#include <list>

namespace pgfx::vulkan {

enum class Placement {
    device,   // Fastest for the GPU. Never mapped.
    shared,   // The same, but mapped if the GPU has memory that the host can see.
    upload,   // Mapped; the host writes it.
    readback, // Mapped; the host reads it.
};

// The memory types among `allowed` that suit a placement, best first.
std::vector<uint32_t> rank_memory_types(const VkPhysicalDeviceMemoryProperties& memory, uint32_t allowed,
                                        Placement placement);

struct MemoryBlock {
    OwnedMemory handle;
    VkDeviceSize size;
    uint32_t type;
    bool holds_images; // Buffers and images never share a block, so bufferImageGranularity can't matter.
    bool dedicated;
    RangeAllocator ranges;
    std::byte* mapped = nullptr;
};

class MemoryAllocator;

// A range of a block, returned by its destructor.
class Allocation {
public:
    Allocation() = default;
    Allocation(Allocation&& other) noexcept { *this = std::move(other); }
    Allocation& operator=(Allocation&& other) noexcept;
    ~Allocation();

    [[nodiscard]] VkDeviceSize size() const { return range_.size; }
    // Where the host may write: coherent memory, or null.
    [[nodiscard]] std::byte* mapped() const { return range_.coherent ? range_.mapped : nullptr; }
    // Uncached memory is far too slow for the host to read.
    [[nodiscard]] bool cached() const { return range_.cached; }
    // Where the host sees what finished commands wrote to these bytes. The memory is cached, or placed for readback.
    [[nodiscard]] const std::byte* read(VkDeviceSize offset, VkDeviceSize size) const;

private:
    friend class MemoryAllocator;

    struct Range {
        MemoryAllocator* allocator = nullptr;
        MemoryBlock* block = nullptr;
        VkDeviceSize offset = 0;
        VkDeviceSize size = 0;
        std::byte* mapped = nullptr;
        bool cached = false;
        bool coherent = false;
    };

    Range range_;
};

class MemoryAllocator {
public:
    explicit MemoryAllocator(const Device& device) : device_(device) {}

    // These find memory for the object and bind it, or throw out of memory.
    Allocation bind(VkBuffer buffer, Placement placement);
    Allocation bind(VkImage image);

    [[nodiscard]] size_t block_count() const { return blocks_.size(); }
    [[nodiscard]] uint64_t block_bytes() const;
    [[nodiscard]] uint64_t used_bytes() const { return used_bytes_; }

private:
    friend class Allocation;

    struct Request {
        VkMemoryRequirements needs;
        Placement placement;
        bool dedicated; // At first, whether the driver prefers that.
        VkImage image;
        VkBuffer buffer;
    };

    Allocation allocate(Request request);
    Allocation allocate_from(uint32_t type, const Request& request);
    Allocation take(MemoryBlock& block, const Request& request);
    MemoryBlock* add_block(uint32_t type, VkDeviceSize size, const Request& request);
    void invalidate(const Allocation::Range& range, VkDeviceSize offset, VkDeviceSize size) const;
    void release(const Allocation::Range& range) noexcept;

    const Device& device_;
    std::list<MemoryBlock> blocks_;
    uint64_t used_bytes_ = 0;
};

} // namespace pgfx::vulkan
