// The free space of one block of memory.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

namespace pgfx::vulkan {

// Best fit, with neighbours merged when a range is returned. Both take logarithmic time.
class RangeAllocator {
public:
    explicit RangeAllocator(uint64_t size);

    // The offset of a free range of that size, or nothing.
    std::optional<uint64_t> take(uint64_t size, uint64_t alignment);
    // The same size that it was taken with.
    void give_back(uint64_t offset, uint64_t size);

    [[nodiscard]] bool unused() const { return taken_ == 0; }

private:
    void insert(uint64_t offset, uint64_t size);
    void remove(uint64_t offset, uint64_t size);

    std::map<uint64_t, uint64_t> by_offset_;          // To the size.
    std::set<std::pair<uint64_t, uint64_t>> by_size_; // Size and offset.
    uint64_t taken_ = 0;
};

} // namespace pgfx::vulkan
