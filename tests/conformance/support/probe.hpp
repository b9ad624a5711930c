// Runs a piece of GLSL for a list of inputs, in any stage, and gives what it returns.
#pragma once

#include "support/case.hpp"

namespace conformance {

struct Probe {
    std::string declarations; // Its bindings are in set 0.
    std::string body;         // Of a function of `vec4 a` and `vec4 b`, which returns four values of `type`.
    pgfx_scalar_type type = PGFX_SCALAR_FLOAT;
    pgfx_stages stage = PGFX_STAGE_FRAGMENT; // Or vertex, or compute.
};

struct Input {
    Texel a;
    Texel b;
};

using Inputs = std::vector<Input>;

inline constexpr Named<pgfx_stages> probe_stages[] = {
    {"vertex", PGFX_STAGE_VERTEX}, {"fragment", PGFX_STAGE_FRAGMENT}, {"compute", PGFX_STAGE_COMPUTE}};

inline constexpr pgfx_sampler_desc nearest{PGFX_FILTER_NEAREST, PGFX_FILTER_NEAREST, PGFX_FILTER_NEAREST};

Inputs make_inputs(int count, FunctionRef<Input(int)> input);

// Texel (i, 0) is the result for input i. There are at most 512.
Image evaluate(Test& test, const Probe& probe, pgfx::List<pgfx_bind_entry> bindings, const Inputs& inputs);

// The same, checked.
bool expect_results(Test& test, const Probe& probe, pgfx::List<pgfx_bind_entry> bindings, const Inputs& inputs,
                    FunctionRef<Texel(const Input&)> expected, Tolerance tolerance = {});

} // namespace conformance
