#include "shader_module.hpp"
#include "shader/robust/texture_sizes.hpp"

#include <polygfx/sdk/descriptors.hpp>
#include <polygfx/shader/robust.hpp>

#include <spirv/unified1/spirv.hpp>

namespace pgfx::vulkan {
namespace {

bool declares_push_constants(std::span<const uint32_t> words) {
    constexpr size_t header_words = 5;
    for (size_t at = header_words; at < words.size(); at += words[at] >> spv::WordCountShift) {
        if ((words[at] & spv::OpCodeMask) == spv::OpVariable && words[at + 3] == spv::StorageClassPushConstant) {
            return true;
        }
    }
    return false;
}

} // namespace

ShaderModule::ShaderModule(const Device& device, const pgfx_shader_module_desc& desc)
    : has_push_constants(declares_push_constants(sdk::words(desc))) {
    std::vector<uint32_t> code = shader::make_robust(sdk::words(desc));
    if (device.adapter.is_old_lavapipe) {
        code = shader::shift_texture_sizes(code);
    }
    const VkShaderModuleCreateInfo info{.codeSize = code.size() * sizeof(uint32_t), .pCode = code.data()};
    handle = create(device, info, desc.label);
}

} // namespace pgfx::vulkan
