#pragma once

#include "runtime/memory.hpp"

#include <atomic>
#include <cstdint>
#include <new>

namespace pgfx::software {

/// One range of addresses that threads take from in turn, and that is released all at once. What lies in it is named by
/// a 32-bit offset.
class Arena {
public:
    explicit Arena(size_t capacity) : memory_(capacity) {}

    std::byte* base() const { return memory_.data(); }
    size_t capacity() const { return memory_.size(); }
    size_t used() const { return used_.load(std::memory_order_relaxed); }
    uint32_t offset_of(const void* item) const {
        return static_cast<uint32_t>(static_cast<const std::byte*>(item) - base());
    }

    /// `size` is a multiple of 64. Throws std::bad_alloc.
    std::byte* take(size_t size) {
        const size_t start = used_.fetch_add(size, std::memory_order_relaxed);
        if (start + size + readable_tail > memory_.size()) {
            throw std::bad_alloc();
        }
        return base() + start;
    }

    /// Every cursor must be reset as well.
    void reset() { used_.store(0, std::memory_order_relaxed); }

private:
    static constexpr size_t readable_tail = 4096; // Vector loads run past the last item.

    Memory memory_;
    std::atomic<size_t> used_{0};
};

/// One thread's way into an arena: it takes a chunk at a time, and hands it out without synchronising.
class ArenaCursor {
public:
    explicit ArenaCursor(Arena& arena) : arena_(arena) {}

    Arena& arena() const { return arena_; }

    /// Aligned to 16. `slack` more bytes may be written, and are handed out again.
    std::byte* allocate(size_t size, size_t slack = 0) {
        size = (size + 15) & ~size_t{15};
        if (size + slack > static_cast<size_t>(end_ - next_)) [[unlikely]] {
            const size_t whole = (size + slack + 63) & ~size_t{63};
            if (whole > chunk_bytes / 4) {
                return arena_.take(whole);
            }
            next_ = arena_.take(chunk_bytes);
            end_ = next_ + chunk_bytes;
        }
        std::byte* start = next_;
        next_ += size;
        return start;
    }

    template <class T>
    T* keep(const T& value) {
        return new (allocate(sizeof(T))) T(value);
    }

    void reset() { next_ = end_ = nullptr; }

private:
    static constexpr size_t chunk_bytes = 65536;

    Arena& arena_;
    std::byte* next_ = nullptr;
    std::byte* end_ = nullptr;
};

} // namespace pgfx::software
