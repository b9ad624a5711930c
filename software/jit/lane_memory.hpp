// Moves between vectors of lanes and memory that are made of several loads or stores.
#pragma once

#include "jit/builder.hpp"

namespace pgfx::software::jit {

/// Stores 32-bit lanes on the stack and gives their address. A lane comes back from memory more cheaply than it is
/// extracted from a register.
inline Value spill(Value lanes) {
    const Value memory = lanes.builder().stack_memory(4 * lane_count);
    store(broadcast(lanes), memory);
    return memory;
}

/// Joins into one vector the four lanes of type `quad` that lie at each of four addresses.
inline Value load_quads(Type quad, std::span<const Value, lane_count / 4> addresses, size_t offset) {
    const auto part = [&](size_t index) { return load(quad, addresses[index] + offset); };
    return concatenate(concatenate(part(0), part(1)), concatenate(part(2), part(3)));
}

/// Runs `body` for each lane that has its bit in `lanes`, given its byte offset in a vector of 32-bit lanes. They come
/// in order, so where lanes write to one place the last wins.
inline void for_each_set_lane(Value lanes, const std::function<void(Value byte_offset)>& body) {
    const Variable left(lanes);
    const auto take_first = [&] {
        body(count_trailing_zeros(left.get()) * 4);
        left.set(left.get() & (left.get() - 1));
    };
    lanes.builder().while_loop([&] { return not_equal(left.get(), 0); }, take_first);
}

} // namespace pgfx::software::jit
