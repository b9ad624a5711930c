// Runs generated code over arrays, on every instruction set that the machine has.
#pragma once

#include "jit/builder.hpp"
#include "jit/engine.hpp"

#include <boost/test/unit_test.hpp>

#include <bit>
#include <cfenv>
#include <random>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace pgfx::software::test {

inline constexpr std::array all_isas = {Isa::portable, Isa::avx2, Isa::avx512};

inline jit::Engine& engine_for(Isa isa) {
    static std::array<jit::Engine, 3> engines = {jit::Engine({Isa::portable, false}), jit::Engine({Isa::avx2, false}),
                                                 jit::Engine({Isa::avx512, false})};
    return engines.at(static_cast<size_t>(isa));
}

/// Flushes denormals for a while, as the workers do.
class WorkerFloatMode {
public:
    WorkerFloatMode() {
        std::fegetenv(&saved_);
#ifdef __x86_64__
        _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
    }
    ~WorkerFloatMode() { std::fesetenv(&saved_); }

private:
    std::fenv_t saved_{};
};

/// One word for each invocation, of which there is a multiple of lane_count.
using Column = std::vector<uint32_t>;
using Values = std::vector<jit::Value>;

/// Takes i32 lanes of each input column and a pointer of the caller's, and gives 32-bit lanes for each output column.
using Kernel = std::function<Values(const Values& inputs, jit::Value context)>;

inline uint32_t bits_of(float number) {
    return std::bit_cast<uint32_t>(number);
}

inline float float_of(uint32_t bits) {
    return std::bit_cast<float>(bits);
}

class CompiledKernel {
public:
    CompiledKernel(Isa isa, size_t input_count, const Kernel& kernel);

    std::vector<Column> run(const std::vector<Column>& inputs, const void* context = nullptr) const;

private:
    std::shared_ptr<const jit::Code> code_;
    size_t output_count_ = 0;
};

/// Compiles for every instruction set, runs on those that the machine has, and checks that they give the same bits.
std::vector<Column> run_everywhere(const std::vector<Column>& inputs, const Kernel& kernel);

} // namespace pgfx::software::test
