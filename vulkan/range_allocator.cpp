#include "range_allocator.hpp"

#include <polygfx/sdk/regions.hpp>

namespace pgfx::vulkan {

RangeAllocator::RangeAllocator(uint64_t size) {
    insert(0, size);
}

std::optional<uint64_t> RangeAllocator::take(uint64_t size, uint64_t alignment) {
    // The tightest range may start badly. Then jump to those that fit however they start, and try none between.
    for (const uint64_t least : {size, size + alignment - 1}) {
        const auto found = by_size_.lower_bound({least, 0});
        if (found == by_size_.end()) {
            break;
        }
        const auto [free_size, free_offset] = *found;
        const uint64_t offset = sdk::align_up(free_offset, alignment);
        if (offset + size <= free_offset + free_size) {
            remove(free_offset, free_size);
            insert(free_offset, offset - free_offset);
            insert(offset + size, free_offset + free_size - (offset + size));
            taken_ += size;
            return offset;
        }
    }
    return std::nullopt;
}

void RangeAllocator::give_back(uint64_t offset, uint64_t size) {
    taken_ -= size;
    if (const auto after = by_offset_.find(offset + size); after != by_offset_.end()) {
        size += after->second;
        remove(after->first, after->second);
    }
    if (const auto after = by_offset_.lower_bound(offset); after != by_offset_.begin()) {
        const auto [before_offset, before_size] = *std::prev(after);
        if (before_offset + before_size == offset) {
            remove(before_offset, before_size);
            offset = before_offset;
            size += before_size;
        }
    }
    insert(offset, size);
}

void RangeAllocator::insert(uint64_t offset, uint64_t size) {
    if (size != 0) {
        by_offset_.emplace(offset, size);
        by_size_.emplace(size, offset);
    }
}

void RangeAllocator::remove(uint64_t offset, uint64_t size) {
    by_offset_.erase(offset);
    by_size_.erase({size, offset});
}

} // namespace pgfx::vulkan
