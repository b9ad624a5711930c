// Backends linked into the tests. They have real buffers, whose new contents are garbage, and nothing else.
#pragma once

#include <polygfx/backend.h>

#include <vector>

namespace pgfx::test {

struct MemoryAdapter {
    pgfx_adapter_kind kind;
    bool draws = true; // Or rather, says so.
    bool opens = true;
};

// Links the backends "memory-a" and "memory-b", and gives them these adapters until the next call. An adapter's name is
// its index. Making a buffer logs the event "buffer_made".
void set_memory_adapters(std::vector<MemoryAdapter> first, std::vector<MemoryAdapter> second = {});

} // namespace pgfx::test
