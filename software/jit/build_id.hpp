#pragma once

#include <string>

namespace pgfx::software::jit {

/// Names the binary that holds this code; empty if the linker gave it no id.
std::string build_id();

} // namespace pgfx::software::jit
