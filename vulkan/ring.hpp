// The bookkeeping of a ring buffer whose space comes back as submissions finish.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace pgfx::vulkan {

class Ring {
public:
    // Every offset is a multiple of this, which every texel and block divides.
    static constexpr uint64_t alignment = 16;

    // The capacity is a multiple of the alignment.
    explicit Ring(uint64_t capacity);

    // The offset of `size` contiguous bytes, held until `serial` is released; or nothing. Serials never decrease.
    std::optional<uint64_t> take(uint64_t size, uint64_t serial);
    // Frees what this serial and all before it hold.
    void release(uint64_t serial);

    [[nodiscard]] uint64_t capacity() const { return capacity_; }
    // The first serial whose release would free something. The ring must hold something.
    [[nodiscard]] uint64_t oldest_serial() const { return holds_.front().serial; }

private:
    struct Hold {
        uint64_t serial;
        uint64_t end;
    };

    uint64_t capacity_;
    // Positions keep growing; an offset is a position modulo the capacity.
    uint64_t head_ = 0;
    uint64_t tail_ = 0;
    std::vector<Hold> holds_; // One for each unfinished submission.
};

} // namespace pgfx::vulkan
