// Bounded loads, stores and atomics for a vector of invocations. However an access is made, a lane whose words are not
// all inside the region reads zeros and writes nothing.
#pragma once

#include "compiler/shader_emitter.hpp"

namespace pgfx::software {

using Words = std::vector<jit::Value>;

/// A buffer or a variable. At least 64 bytes may be read from any place in it.
struct Region {
    jit::Value base;
    jit::Value size;
    bool read_only = false;
    bool coherent = false;    ///< Another thread may write it, and the shader may be waiting for that.
    bool of_thread = false;   ///< No other thread touches it.
    bool interleaved = false; ///< Each lane has its own copy, and each word of those lies side by side.
};

struct Address {
    jit::Value offset;                    ///< In bytes: a scalar or lanes; with a pattern, its base.
    const LanePattern* pattern = nullptr; ///< Never a uniform one.
    bool in_bounds = false;               ///< Known to be, in every lane.
    bool may_be_consecutive = false;      ///< Worth a test when the shader runs.
};

/// The lanes that write.
struct WriteMask {
    jit::Value lanes;
    bool is_full = false;
    bool may_be_empty = false;
};

/// `type` is i32 or f32. The words are scalars if the address is.
Words load_words(const Region& region, const Address& address, jit::Type type, uint32_t count);
void store_words(const Region& region, const Address& address, const Words& words, const WriteMask& mask);

/// Lane by lane, in order. Gives the old values.
jit::Value update_word(const Region& region, const Address& address, ir::Atomic operation, jit::Value value,
                       jit::Value comparator, jit::Value mask);

/// Rounds `bytes` up to a multiple of 64.
void clear_memory(jit::Value memory, uint32_t bytes);

/// All but compare_exchange.
jit::AtomicOp to_atomic_op(ir::Atomic operation);

} // namespace pgfx::software
