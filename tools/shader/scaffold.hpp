#pragma once

#include <polygfx/polygfx.hpp>

namespace pgfx::tools {

// Makes the backend compile an entry point of any stage, by building a pipeline around it. The other stages are
// generated to feed each of its inputs and to use each of its outputs, so that none of its code is dead.
void compile_in_pipeline(const Device& device, const ShaderModule& module, const pgfx_entry_point_info& entry);

} // namespace pgfx::tools
