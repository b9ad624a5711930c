#include "runtime/memory.hpp"

#include <polygfx/sdk/headroom.hpp>

#include <sys/mman.h>

#include <cstdint>
#include <cstring>
#include <new>
#include <utility>

namespace pgfx::software {
namespace {

constexpr std::align_val_t cache_line{64};
constexpr size_t least_mapped = size_t{256} << 10;
constexpr size_t huge_page = size_t{2} << 20;

// The mapping starts on a huge page, so that the kernel can back all but its tail with those.
std::byte* map_pages(size_t size) {
    const size_t slack = size >= huge_page ? huge_page : 0;
    void* mapping =
        mmap(nullptr, size + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED) {
        throw std::bad_alloc();
    }
    auto* start = static_cast<std::byte*>(mapping);
    if (slack != 0) {
        const size_t head = -reinterpret_cast<uintptr_t>(start) % huge_page;
        if (head != 0) {
            munmap(start, head);
        }
        start += head;
        munmap(start + size, slack - head);
        madvise(start, size, MADV_HUGEPAGE);
    }
    return start;
}

} // namespace

Memory::Memory(size_t size) : size_(size) {
    if (size >= least_mapped) {
        constexpr size_t largest_page = 65536;
        size_ = (size + largest_page - 1) / largest_page * largest_page;
        data_ = map_pages(size_);
    } else {
        data_ = static_cast<std::byte*>(operator new(size, cache_line));
    }
}

Memory Memory::zeroed(size_t size) {
    Memory memory(size);
    if (size < least_mapped) {
        std::memset(memory.data_, 0, size);
    }
    return memory;
}

Memory::Memory(Memory&& other) noexcept
    : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}

Memory& Memory::operator=(Memory&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
}

Memory::~Memory() {
    if (size_ >= least_mapped) {
        munmap(data_, size_);
    } else {
        operator delete(data_, cache_line);
    }
}

void require_compiler_headroom(size_t more_bytes) {
    constexpr size_t least = size_t{32} << 20;
    if (!sdk::has_headroom(least + more_bytes)) {
        throw std::bad_alloc();
    }
}

} // namespace pgfx::software
