#include "shader_module.hpp"

#include "spirv.hpp"

#include <polygfx/sdk/descriptors.hpp>

namespace pgfx::vulkan {

ShaderModule::ShaderModule(const Device& device, const pgfx_shader_module_desc& desc)
    : has_push_constants(declares_push_constants(sdk::words(desc))) {
    const std::vector<uint32_t> code = clamp_indices(sdk::words(desc));
    const VkShaderModuleCreateInfo info{.codeSize = code.size() * sizeof(uint32_t), .pCode = code.data()};
    handle = create(device, info, desc.label);
}

} // namespace pgfx::vulkan
