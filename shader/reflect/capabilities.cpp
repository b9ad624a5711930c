#include "capabilities.hpp"

#include "validate.hpp"

#include <algorithm>

namespace pgfx::shader {
namespace {

constexpr uint32_t no_capability = spv::CapabilityMax;

struct Offer {
    std::string_view name;
    uint32_t capability;
    pgfx_features features;
};

#define CAPABILITY(name, features) {#name, spv::Capability##name, features}
#define EXTENSION(name, features) {#name, no_capability, features}

constexpr Offer offers[] = {
    CAPABILITY(Matrix, 0),
    CAPABILITY(Shader, 0),
    CAPABILITY(ClipDistance, 0),
    CAPABILITY(Sampled1D, 0),
    CAPABILITY(SampledBuffer, 0),
    CAPABILITY(ImageQuery, 0),
    CAPABILITY(Image1D, PGFX_FEATURE_STORAGE_TEXTURES),
    CAPABILITY(ImageBuffer, PGFX_FEATURE_STORAGE_TEXTURES),
    CAPABILITY(StorageImageExtendedFormats, PGFX_FEATURE_STORAGE_TEXTURES),
    CAPABILITY(StorageImageReadWithoutFormat, PGFX_FEATURE_STORAGE_READ_WITHOUT_FORMAT),
    CAPABILITY(StorageImageWriteWithoutFormat, PGFX_FEATURE_STORAGE_WRITE_WITHOUT_FORMAT),
    CAPABILITY(Tessellation, PGFX_FEATURE_TESSELLATION),
    CAPABILITY(TessellationPointSize, PGFX_FEATURE_TESSELLATION | PGFX_FEATURE_LARGE_POINTS),
    CAPABILITY(SampledCubeArray, PGFX_FEATURE_CUBE_ARRAYS),
    CAPABILITY(ImageCubeArray, PGFX_FEATURE_CUBE_ARRAYS),
    CAPABILITY(SampleRateShading, PGFX_FEATURE_SAMPLE_SHADING),
    CAPABILITY(InterpolationFunction, PGFX_FEATURE_SAMPLE_SHADING),
    CAPABILITY(CullDistance, PGFX_FEATURE_CULL_DISTANCE),
    CAPABILITY(ImageGatherExtended, PGFX_FEATURE_TEXTURE_GATHER),
    CAPABILITY(DerivativeControl, PGFX_FEATURE_DERIVATIVE_CONTROL),
    CAPABILITY(DemoteToHelperInvocation, PGFX_FEATURE_DEMOTE),
    CAPABILITY(DrawParameters, PGFX_FEATURE_DRAW_PARAMETERS),
    CAPABILITY(UniformBufferArrayDynamicIndexing, PGFX_FEATURE_DYNAMIC_BINDING_INDEX),
    CAPABILITY(SampledImageArrayDynamicIndexing, PGFX_FEATURE_DYNAMIC_BINDING_INDEX),
    CAPABILITY(StorageBufferArrayDynamicIndexing, PGFX_FEATURE_DYNAMIC_BINDING_INDEX),
    CAPABILITY(StorageImageArrayDynamicIndexing, PGFX_FEATURE_DYNAMIC_BINDING_INDEX),
    EXTENSION(SPV_KHR_storage_buffer_storage_class, 0),
    EXTENSION(SPV_KHR_non_semantic_info, 0),
    EXTENSION(SPV_KHR_terminate_invocation, 0),
    EXTENSION(SPV_KHR_shader_draw_parameters, PGFX_FEATURE_DRAW_PARAMETERS),
    EXTENSION(SPV_EXT_demote_to_helper_invocation, PGFX_FEATURE_DEMOTE),
};

#undef CAPABILITY
#undef EXTENSION

// A name that has not been through the validator yet.
std::string printable(const std::string& name) {
    std::string text = name.substr(0, 80);
    std::ranges::replace_if(text, [](char character) { return character < ' ' || character > '~'; }, '?');
    return text;
}

Requirement require_capability(uint32_t capability) {
    const auto* offer = std::ranges::find(offers, capability, &Offer::capability);
    if (offer == std::end(offers) || capability == no_capability) {
        refuse_unsupported("the SPIR-V capability " + capability_name(capability));
    }
    return {offer->features, "the SPIR-V capability " + std::string(offer->name)};
}

Requirement require_extension(const std::string& name) {
    const std::string cause = "the SPIR-V extension " + printable(name);
    const auto* offer = std::ranges::find(offers, name, &Offer::name);
    if (offer == std::end(offers) || offer->capability != no_capability) {
        refuse_unsupported(cause);
    }
    return {offer->features, cause};
}

void check_instruction_set(const std::string& name) {
    if (name != "GLSL.std.450" && !name.starts_with("NonSemantic.")) {
        refuse_unsupported("the SPIR-V instruction set " + printable(name));
    }
}

} // namespace

std::vector<Requirement> find_requirements(const Instructions& instructions) {
    std::vector<Requirement> requirements;
    for (const Instruction& instruction : instructions.globals()) {
        if (instruction.op == spv::OpCapability) {
            requirements.push_back(require_capability(instruction[0]));
        } else if (instruction.op == spv::OpExtension) {
            requirements.push_back(require_extension(instruction.text(0)));
        } else if (instruction.op == spv::OpExtInstImport) {
            check_instruction_set(instruction.text(1));
        }
    }
    std::erase_if(requirements, [](const Requirement& requirement) { return requirement.features == 0; });
    return requirements;
}

} // namespace pgfx::shader
