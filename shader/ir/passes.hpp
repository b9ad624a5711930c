// What runs on a whole shader once it is built.
#pragma once

#include "shader/ir/shader.hpp"

namespace pgfx::ir {

/// Replaces parameters and results that can have only one value, and drops all that no effect depends on.
void clean_up(Shader& shader);

/// A copy with fewer multiplications and divisions, and with multiply-adds fused where that saves an operation. How an
/// expression rounds then depends on the code around it.
Shader regroup_products(const Shader& shader);

/// Recomputes the parts of the summary that follow from the code.
void summarize(Shader& shader);

} // namespace pgfx::ir
