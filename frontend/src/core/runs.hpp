// Splits a range of indices where a flag changes.
#pragma once

#include <cstdint>

namespace pgfx::frontend {

// Calls `visit(first, count, value)` for each run of indices over which `flag` has one value.
template <class Flag, class Visit>
void for_each_run(uint32_t first, uint32_t count, const Flag& flag, const Visit& visit) {
    for (uint32_t begin = first, end = first; begin < first + count; begin = end) {
        const bool value = flag(begin);
        while (end < first + count && flag(end) == value) {
            ++end;
        }
        visit(begin, end - begin, value);
    }
}

} // namespace pgfx::frontend
