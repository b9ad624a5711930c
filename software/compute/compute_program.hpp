#pragma once

#include "jit/engine.hpp"
#include "runtime/bindings.hpp"

namespace pgfx::software {

struct DispatchState {
    const Bindings* bindings = nullptr;
    const std::byte* push_constants = nullptr;
    std::array<uint32_t, 3> group_counts{};
};

/// A compiled compute shader.
class ComputeProgram {
public:
    /// `key` covers the shader's code, entry point and constants, and the binding map.
    ComputeProgram(jit::Engine& engine, const jit::Key& key, const ir::Shader& shader, const BindingMap& binding_map);

    uint32_t invocations_per_group() const;

    /// The memory, aligned to 64, that a thread must lend to run().
    size_t scratch_bytes() const;

    /// Runs `count` workgroups from number `first`, where x counts fastest. Any number of threads may call at once.
    void run(const DispatchState& state, uint64_t first, uint32_t count, std::byte* scratch) const;
};

} // namespace pgfx::software
