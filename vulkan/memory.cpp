#include "memory.hpp"

#include <polygfx/sdk/error.hpp>
#include <polygfx/sdk/regions.hpp>

#include <algorithm>
#include <bit>

namespace pgfx::vulkan {
namespace {

constexpr VkDeviceSize smallest_block = VkDeviceSize{4} << 20;
constexpr VkDeviceSize largest_block = VkDeviceSize{128} << 20;
// Sizes are rounded up to this, so that alignment leaves no slivers between small buffers. Every
// nonCoherentAtomSize divides it.
constexpr VkDeviceSize granule = 256;

constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
constexpr VkMemoryPropertyFlags mappable = visible | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
constexpr VkMemoryPropertyFlags cached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;

struct Preference {
    Placement placement;
    VkMemoryPropertyFlags needed;
    VkMemoryPropertyFlags avoided;
};

// Best first. When the GPU's memory is full, a resource goes to the host's. On some GPUs no cached memory is
// coherent.
constexpr Preference preferences[] = {
    {Placement::device, local, mappable},
    {Placement::device, local, 0},
    {Placement::device, 0, 0},
    {Placement::shared, local | mappable, 0},
    {Placement::shared, local, 0},
    {Placement::shared, 0, 0},
    {Placement::upload, mappable, local | cached},
    {Placement::upload, mappable, local},
    {Placement::upload, mappable, 0},
    {Placement::readback, mappable | cached, 0},
    {Placement::readback, visible | cached, 0},
    {Placement::readback, mappable, 0},
};

bool same_pool(const MemoryBlock& block, uint32_t type, bool images) {
    return !block.dedicated && block.type == type && block.holds_images == images;
}

} // namespace

std::vector<uint32_t> rank_memory_types(const VkPhysicalDeviceMemoryProperties& memory, uint32_t allowed,
                                        Placement placement) {
    // Protected, lazily allocated and vendors' debugging memory all need a use or a feature that we don't have.
    constexpr VkMemoryPropertyFlags special = ~(local | mappable | cached);
    std::vector<uint32_t> types;
    for (const Preference& preference : preferences) {
        for (uint32_t type = 0; preference.placement == placement && type < memory.memoryTypeCount; ++type) {
            const VkMemoryPropertyFlags flags = memory.memoryTypes[type].propertyFlags;
            if ((allowed & 1U << type) != 0 && (flags & preference.needed) == preference.needed &&
                (flags & (preference.avoided | special)) == 0) {
                types.push_back(type);
                allowed &= ~(1U << type);
            }
        }
    }
    return types;
}

Allocation& Allocation::operator=(Allocation&& other) noexcept {
    std::swap(range_, other.range_);
    return *this;
}

Allocation::~Allocation() {
    if (range_.allocator != nullptr) {
        range_.allocator->release(range_);
    }
}

const std::byte* Allocation::read(VkDeviceSize offset, VkDeviceSize size) const {
    if (!range_.coherent) {
        range_.allocator->invalidate(range_, offset, size);
    }
    return range_.mapped + offset;
}

Allocation MemoryAllocator::bind(VkBuffer buffer, Placement placement) {
    const VkBufferMemoryRequirementsInfo2 info{.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_REQUIREMENTS_INFO_2,
                                               .buffer = buffer};
    VkMemoryDedicatedRequirements own{.sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS};
    VkMemoryRequirements2 needs{.sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2, .pNext = &own};
    device_.vk.vkGetBufferMemoryRequirements2(device_.handle, &info, &needs);
    Allocation allocation =
        allocate({needs.memoryRequirements, placement, own.prefersDedicatedAllocation != VK_FALSE, nullptr, buffer});
    const Allocation::Range& range = allocation.range_;
    check(device_.vk.vkBindBufferMemory(device_.handle, buffer, range.block->handle, range.offset),
          "vkBindBufferMemory");
    return allocation;
}

Allocation MemoryAllocator::bind(VkImage image) {
    const VkImageMemoryRequirementsInfo2 info{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2,
                                              .image = image};
    VkMemoryDedicatedRequirements own{.sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS};
    VkMemoryRequirements2 needs{.sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2, .pNext = &own};
    device_.vk.vkGetImageMemoryRequirements2(device_.handle, &info, &needs);
    Allocation allocation = allocate(
        {needs.memoryRequirements, Placement::device, own.prefersDedicatedAllocation != VK_FALSE, image, nullptr});
    const Allocation::Range& range = allocation.range_;
    check(device_.vk.vkBindImageMemory(device_.handle, image, range.block->handle, range.offset), "vkBindImageMemory");
    return allocation;
}

uint64_t MemoryAllocator::block_bytes() const {
    uint64_t total = 0;
    for (const MemoryBlock& block : blocks_) {
        total += block.size;
    }
    return total;
}

Allocation MemoryAllocator::allocate(Request request) {
    // A driver may allow as few as 4096 allocations, and prefer one for each attachment. Only external
    // resources, which we never make, can require one.
    const bool are_plentiful = blocks_.size() < device_.adapter.limits.maxMemoryAllocationCount / 2;
    request.dedicated = are_plentiful && (request.dedicated || request.needs.size >= largest_block / 4);
    if (!request.dedicated) {
        request.needs.size = sdk::align_up(request.needs.size, granule);
    }
    for (const uint32_t type :
         rank_memory_types(device_.adapter.memory, request.needs.memoryTypeBits, request.placement)) {
        if (Allocation allocation = allocate_from(type, request); allocation.size() != 0) {
            return allocation;
        }
    }
    throw sdk::Error(PGFX_ERROR_OUT_OF_MEMORY, "out_of_memory",
                     "the Vulkan device has no room for " + std::to_string(request.needs.size) + " bytes");
}

// Empty if that type has no room.
Allocation MemoryAllocator::allocate_from(uint32_t type, const Request& request) {
    VkDeviceSize pool_bytes = 0;
    for (MemoryBlock& block : blocks_) {
        if (!request.dedicated && same_pool(block, type, request.image != VK_NULL_HANDLE)) {
            if (Allocation allocation = take(block, request); allocation.size() != 0) {
                return allocation;
            }
            pool_bytes += block.size;
        }
    }
    // A pool doubles, so a small program stays small and a large one makes few allocations.
    const VkDeviceSize roomy =
        std::clamp(std::bit_ceil(std::max(pool_bytes, request.needs.size)), smallest_block, largest_block);
    MemoryBlock* block = request.dedicated || request.needs.size > roomy ? nullptr : add_block(type, roomy, request);
    if (block == nullptr) {
        block = add_block(type, request.needs.size, request);
    }
    // The empty blocks that pools keep may be what is in the way.
    if (block == nullptr && blocks_.remove_if([](const MemoryBlock& other) { return other.ranges.unused(); }) != 0) {
        block = add_block(type, request.needs.size, request);
    }
    try {
        return block != nullptr ? take(*block, request) : Allocation();
    } catch (...) {
        blocks_.pop_back();
        throw;
    }
}

Allocation MemoryAllocator::take(MemoryBlock& block, const Request& request) {
    const VkMemoryPropertyFlags flags = device_.adapter.memory.memoryTypes[block.type].propertyFlags;
    const bool coherent = (flags & mappable) == mappable;
    const bool maps = request.placement == Placement::readback || (request.placement != Placement::device && coherent);
    if (maps && block.mapped == nullptr) {
        void* address = nullptr;
        check(device_.vk.vkMapMemory(device_.handle, block.handle, 0, VK_WHOLE_SIZE, 0, &address), "vkMapMemory");
        block.mapped = static_cast<std::byte*>(address);
    }
    Allocation allocation;
    if (const auto offset = block.ranges.take(request.needs.size, request.needs.alignment)) {
        allocation.range_ = {.allocator = this,
                             .block = &block,
                             .offset = *offset,
                             .size = request.needs.size,
                             .mapped = maps ? block.mapped + *offset : nullptr,
                             .cached = maps && (flags & cached) != 0,
                             .coherent = coherent};
        used_bytes_ += request.needs.size;
    }
    return allocation;
}

// Null if the heap has no room, or the driver allows no more allocations.
MemoryBlock* MemoryAllocator::add_block(uint32_t type, VkDeviceSize size, const Request& request) {
    const VkPhysicalDeviceMemoryProperties& memory = device_.adapter.memory;
    if (blocks_.size() >= device_.adapter.limits.maxMemoryAllocationCount ||
        size >
            std::min(device_.adapter.largest_allocation, memory.memoryHeaps[memory.memoryTypes[type].heapIndex].size)) {
        return nullptr;
    }
    const VkMemoryDedicatedAllocateInfo owner{
        .sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, .image = request.image, .buffer = request.buffer};
    const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                    .pNext = request.dedicated ? &owner : nullptr,
                                    .allocationSize = size,
                                    .memoryTypeIndex = type};
    VkDeviceMemory handle = VK_NULL_HANDLE;
    const VkResult result = device_.vk.vkAllocateMemory(device_.handle, &info, nullptr, &handle);
    if (is_out_of_memory(result)) {
        return nullptr;
    }
    check(result, "vkAllocateMemory");
    blocks_.push_back({OwnedMemory(device_, handle), size, type, request.image != VK_NULL_HANDLE, request.dedicated,
                       RangeAllocator(size)});
    return &blocks_.back();
}

void MemoryAllocator::invalidate(const Allocation::Range& range, VkDeviceSize offset, VkDeviceSize size) const {
    const VkDeviceSize begin = (range.offset + offset) / granule * granule;
    const VkDeviceSize end = std::min(sdk::align_up(range.offset + offset + size, granule), range.block->size);
    const VkMappedMemoryRange atoms{.sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE,
                                    .memory = range.block->handle,
                                    .offset = begin,
                                    .size = end - begin};
    check(device_.vk.vkInvalidateMappedMemoryRanges(device_.handle, 1, &atoms), "vkInvalidateMappedMemoryRanges");
}

void MemoryAllocator::release(const Allocation::Range& range) noexcept {
    MemoryBlock& block = *range.block;
    used_bytes_ -= range.size;
    try {
        block.ranges.give_back(range.offset, range.size);
    } catch (const std::bad_alloc&) {
        return; // The range stays out of use until its block is freed.
    }
    if (!block.ranges.unused()) {
        return;
    }
    // A pool keeps the block that emptied last, so that making and destroying one object costs no allocation.
    const bool dedicated = block.dedicated;
    const uint32_t type = block.type;
    const bool images = block.holds_images;
    blocks_.remove_if([&](const MemoryBlock& other) {
        return &other == range.block ? dedicated
                                     : !dedicated && same_pool(other, type, images) && other.ranges.unused();
    });
}

} // namespace pgfx::vulkan
