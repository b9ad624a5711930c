#pragma once

#include <polygfx/polygfx.hpp>
#include <polygfx/shader/module.hpp>

namespace pgfx::tools {

// Makes the backend compile an entry point of any stage, by building a pipeline around it. The other stages are
// generated to feed each of its inputs and to use each of its outputs, so that none of its code is dead.
void compile_in_pipeline(const Device& device, const ShaderModule& module, const shader::EntryPoint& reflected);

} // namespace pgfx::tools
