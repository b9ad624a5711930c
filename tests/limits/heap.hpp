// The program's own malloc, mmap and pthread_create, which count and fail on request for every library in it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace pgfx::test {

// On all threads, since the program began.
uint64_t allocation_count();

// While it lives, allocations fail.
class Famine {
public:
    struct Rules {
        uint64_t first = 1;         // The first that fails, counting from 1.
        bool lasts = false;         // All the later ones fail too.
        bool other_threads = false; // It strikes them instead of this thread.

        // It ends at a successful check for headroom. A real limit could not strike the compiler that follows either.
        bool spares_compilers = false;
    };

    explicit Famine(const Rules& rules);
    Famine(const Famine&) = delete;
    Famine& operator=(const Famine&) = delete;
    ~Famine();

    // The size of the allocation that failed first in the last famine, plus 1; 0 if none did.
    static size_t first_victim();
};

} // namespace pgfx::test
