// The inputs and outputs of shader stages, held to the device's limits and to each other.
#pragma once

#include "device/checker.hpp"

#include <polygfx/shader/module.hpp>

namespace pgfx::frontend {

// Such as: location 2 ("normal").
std::string variable_name(const pgfx_variable_info& variable);

// Of all that the stage declares, used or not.
void check_interface_limits(const Checker& checker, const shader::EntryPoint& entry);

// By the rules of "Interface Matching" in Vulkan 1.3.
void match_stages(const shader::EntryPoint& producer, const shader::EntryPoint& consumer);

} // namespace pgfx::frontend
