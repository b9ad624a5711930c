#pragma once

#include "device.hpp"

#include <polygfx/pipelines.h>

namespace pgfx::vulkan {

// Any thread may make one at any time.
struct ShaderModule {
    ShaderModule(const Device& device, const pgfx_shader_module_desc& desc);

    OwnedShaderModule handle;
    bool has_push_constants;
};

} // namespace pgfx::vulkan
