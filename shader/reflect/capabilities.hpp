// Which SPIR-V capabilities and extensions polygfx runs, and with which features.
#pragma once

#include "instructions.hpp"

namespace pgfx::shader {

// Throws Error, naming the first capability, extension or instruction set that no device offers.
std::vector<Requirement> find_requirements(const Instructions& instructions);

} // namespace pgfx::shader
