// A check to make before calling a library that ends the process when an allocation fails, as compilers do. Linux only,
// so sdk.hpp doesn't include it.
#pragma once

#include <malloc.h>
#include <sys/mman.h>

#include <cstddef>
#include <cstdlib>

namespace pgfx::sdk {

// Whether this thread could allocate that much more. Nothing is reserved, so another thread may take it first.
inline bool has_headroom(size_t bytes) noexcept {
    // A thread that found no addresses for a heap of its own pays a whole page for each allocation.
    void* small = std::malloc(1);
    const bool has_heap = small != nullptr && malloc_usable_size(small) < 1024;
    std::free(small);
    if (!has_heap) {
        return false;
    }
    void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return pages != MAP_FAILED && munmap(pages, bytes) == 0;
}

} // namespace pgfx::sdk
