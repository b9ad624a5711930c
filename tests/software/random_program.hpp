// Makes GLSL functions whose every operation is defined, so that any two implementations must agree on them.
#pragma once

#include "random_support.hpp"

namespace pgfx::test {

/// `void work_SEED()`, with a helper. It changes the variables that `random_prelude` declares: the integers exactly,
/// and `f` within `error` by Vulkan's table of precision.
struct RandomProgram {
    std::string text;
    double error = 0;
};

RandomProgram make_random_program(uint32_t seed, pgfx_stages stage);

/// The resources and variables. `result` is the invocation's own four words, and `counter` is the seed's.
extern const char* const random_prelude;

} // namespace pgfx::test
