#pragma once

#include "jit/engine.hpp"
#include "runtime/bindings.hpp"
#include "shader/ir/shader.hpp"

namespace pgfx::software {

struct DispatchState {
    const Bindings* bindings = nullptr;
    const std::byte* push_constants = nullptr;
    std::array<uint32_t, 3> group_counts{};
};

/// A compiled compute shader.
class ComputeProgram {
public:
    /// `key` covers the shader's code, entry point and constants, and the binding map. Throws ir::Unsupported.
    ComputeProgram(jit::Engine& engine, const jit::Key& key, const ir::Shader& shader, const BindingMap& binding_map);

    uint32_t invocations_per_group() const { return invocations_; }

    /// The memory, aligned to 64, that a thread must lend to run().
    size_t scratch_bytes() const { return scratch_bytes_; }

    /// Runs `count` workgroups from number `first`, where x counts fastest. Any number of threads may call at once.
    void run(const DispatchState& state, uint64_t first, uint32_t count, std::byte* scratch) const;

private:
    /// Runs the workgroups from `first_x` to before `end_x` in one row.
    using RowFunction = void (*)(const DispatchState* state, std::byte* scratch, uint32_t first_x, uint32_t end_x,
                                 uint32_t y, uint32_t z);

    std::shared_ptr<const jit::Code> code_;
    RowFunction run_row_ = nullptr;
    uint32_t invocations_ = 0;
    size_t scratch_bytes_ = 0;
};

} // namespace pgfx::software
