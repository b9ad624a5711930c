// What runs on a whole shader once it is built.
#pragma once

#include "shader/ir/shader.hpp"

namespace pgfx::ir {

/// Replaces parameters and results that can have only one value, and drops all that no effect depends on.
void clean_up(Shader& shader);

/// Turns divisions of one block by the same value into one reciprocal and multiplications.
void share_reciprocals(Shader& shader);

/// Recomputes the parts of the summary that follow from the code.
void summarize(Shader& shader);

} // namespace pgfx::ir
