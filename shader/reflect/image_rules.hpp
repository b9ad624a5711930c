// Vulkan's rules for image instructions that depend on a device or a format, which the validator leaves out.
#pragma once

#include "constants.hpp"

namespace pgfx::shader {

// For one of SPIR-V's image formats. None if it is unknown.
pgfx_format storage_format(uint32_t image_format);

// Passes any instruction that is not about an image. Throws Error.
void check_image_operands(const Instructions& instructions, const Constants& constants, const Instruction& instruction);

} // namespace pgfx::shader
