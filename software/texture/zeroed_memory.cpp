#include "texture/zeroed_memory.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <new>

namespace pgfx::software {

namespace {

constexpr size_t smallest_mapping = size_t{128} << 10;
constexpr size_t huge_page = size_t{2} << 20;
constexpr size_t cache_line = 64;

std::shared_ptr<void> allocate(size_t bytes) {
    if (bytes < smallest_mapping) {
        return {std::calloc(bytes, 1), std::free};
    }
    void* mapping = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) {
        return nullptr;
    }
    return {mapping, [bytes](void* address) { munmap(address, bytes); }};
}

} // namespace

ZeroedMemory::ZeroedMemory(size_t bytes, bool dense) {
    const size_t alignment = dense && bytes >= huge_page ? huge_page : cache_line;
    size_t space = bytes + alignment;
    allocation_ = allocate(space);
    void* start = allocation_.get();
    if (start == nullptr) {
        throw std::bad_alloc();
    }
    data_ = static_cast<std::byte*>(std::align(alignment, bytes, start, space));
    if (alignment == huge_page) {
        madvise(data_, bytes - bytes % huge_page, MADV_HUGEPAGE);
    }
}

} // namespace pgfx::software
