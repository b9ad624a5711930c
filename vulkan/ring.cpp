#include "ring.hpp"

#include <polygfx/sdk/regions.hpp>

namespace pgfx::vulkan {

Ring::Ring(uint64_t capacity) : capacity_(capacity) {
    holds_.reserve(16);
}

std::optional<uint64_t> Ring::take(uint64_t size, uint64_t serial) {
    const bool wraps = head_ % capacity_ + size > capacity_;
    const uint64_t start = wraps ? sdk::align_up(head_, capacity_) : head_;
    const uint64_t end = sdk::align_up(start + size, alignment);
    if (end - tail_ > capacity_) {
        return std::nullopt;
    }
    if (holds_.empty() || holds_.back().serial != serial) {
        holds_.push_back({serial, end});
    }
    holds_.back().end = end;
    head_ = end;
    return start % capacity_;
}

void Ring::release(uint64_t serial) {
    while (!holds_.empty() && holds_.front().serial <= serial) {
        tail_ = holds_.front().end;
        holds_.erase(holds_.begin());
    }
    if (holds_.empty()) {
        // Starting over keeps a light load within the first pages.
        head_ = 0;
        tail_ = 0;
    }
}

} // namespace pgfx::vulkan
