// Holds a module to polygfx/shader/limits.hpp, in time that is linear in its size.
#pragma once

#include "constants.hpp"

namespace pgfx::shader {

// Throws LimitError, with the clause "WHAT reaches VALUE, and may be at most LIMIT".
void require_at_most(uint64_t value, uint32_t limit, std::string_view what);

// The module need not be valid. An array whose length is not a plain constant counts as one element. Throws LimitError.
void check_limits(const Instructions& instructions);

// The same for a valid module, once all lengths are known.
void check_specialized_limits(const Instructions& instructions, const Constants& constants);

} // namespace pgfx::shader
