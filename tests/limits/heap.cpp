#include "heap.hpp"

#include <polygfx/base.h>

#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>

namespace pgfx::test {
namespace {

std::atomic<uint64_t> allocations;
std::atomic<bool> starving;
std::atomic<uint64_t> allocations_in_famine;
std::atomic<size_t> victim;
Famine::Rules rules;
pthread_t famine_thread;

bool is_struck() {
    return starving && (pthread_self() == famine_thread) != rules.other_threads;
}

[[maybe_unused]] bool fails(size_t size) {
    ++allocations;
    const uint64_t nth = is_struck() ? ++allocations_in_famine : 0;
    if (nth == 0 || nth < rules.first || (nth > rules.first && !rules.lasts)) {
        return false;
    }
    if (nth == rules.first) {
        victim = size + 1;
    }
    errno = ENOMEM;
    return true;
}

} // namespace

uint64_t allocation_count() {
    return allocations;
}

Famine::Famine(const Rules& its_rules) {
    rules = its_rules;
    famine_thread = pthread_self();
    allocations_in_famine = 0;
    victim = 0;
    starving = true;
}

Famine::~Famine() {
    starving = false;
}

size_t Famine::first_victim() {
    return victim;
}

} // namespace pgfx::test

#ifndef POLYGFX_SANITIZED
using namespace pgfx::test;

// NOLINTBEGIN(readability-identifier-naming, performance-no-int-to-ptr): these are glibc's names and conventions.
extern "C" void* __libc_malloc(size_t size);
extern "C" void* __libc_calloc(size_t count, size_t size);
extern "C" void* __libc_realloc(void* memory, size_t size);
extern "C" void* __libc_memalign(size_t alignment, size_t size);

PGFX_EXPORT void* malloc(size_t size) noexcept {
    return fails(size) ? nullptr : __libc_malloc(size);
}

PGFX_EXPORT void* calloc(size_t count, size_t size) noexcept {
    return fails(count * size) ? nullptr : __libc_calloc(count, size);
}

PGFX_EXPORT void* realloc(void* memory, size_t size) noexcept {
    return fails(size) ? nullptr : __libc_realloc(memory, size);
}

PGFX_EXPORT void* aligned_alloc(size_t alignment, size_t size) noexcept {
    return fails(size) ? nullptr : __libc_memalign(alignment, size);
}

PGFX_EXPORT void* mmap(void* place, size_t size, int protection, int flags, int file, off_t offset) noexcept {
    return fails(size) ? MAP_FAILED
                       : reinterpret_cast<void*>(syscall(SYS_mmap, place, size, protection, flags, file, offset));
}
// NOLINTEND(readability-identifier-naming, performance-no-int-to-ptr)

// Only a check for headroom gives back so much while something is being made.
PGFX_EXPORT int munmap(void* place, size_t size) noexcept {
    if (is_struck() && rules.spares_compilers && size >= size_t{32} << 20) {
        starving = false;
    }
    return static_cast<int>(syscall(SYS_munmap, place, size));
}

PGFX_EXPORT int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*start)(void*),
                               void* argument) noexcept {
    static const auto real = reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"));
    return fails(0) ? EAGAIN : real(thread, attributes, start, argument);
}
#endif
