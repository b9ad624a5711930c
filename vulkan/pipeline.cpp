#include "pipeline.hpp"

#include "enums.hpp"
#include "formats.hpp"
#include "objects.hpp"

#include <polygfx/sdk/descriptors.hpp>
#include <polygfx/sdk/error.hpp>
#include <polygfx/sdk/regions.hpp>

#include <algorithm>
#include <cstddef>

namespace pgfx::vulkan {
namespace {

// Each of these classes holds a part of the create info together with the arrays that it points to.

class Stages {
public:
    void add(const Objects& objects, const pgfx_shader_stage& stage, VkShaderStageFlagBits bit) {
        const ShaderModule* module = objects.modules.find(stage.module);
        if (module == nullptr) {
            return;
        }
        // The constants are read in place, from among the descriptor's.
        std::vector<VkSpecializationMapEntry>& entries = entries_[count];
        for (const pgfx_constant& constant : sdk::constants(stage)) {
            const size_t offset = entries.size() * sizeof constant + offsetof(pgfx_constant, value);
            entries.push_back({constant.id, static_cast<uint32_t>(offset), sizeof constant.value});
        }
        constants_[count] = {stage.constant_count, entries.data(), sdk::constants(stage).size_bytes(), stage.constants};
        infos[count] = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                        .stage = bit,
                        .module = module->handle,
                        .pName = stage.entry_point,
                        .pSpecializationInfo = entries.empty() ? nullptr : &constants_[count]};
        with_push_constants |= module->has_push_constants ? bit : 0;
        ++count;
    }

    std::array<VkPipelineShaderStageCreateInfo, 4> infos{};
    uint32_t count = 0;
    VkShaderStageFlags with_push_constants = 0;

private:
    std::array<std::vector<VkSpecializationMapEntry>, 4> entries_;
    std::array<VkSpecializationInfo, 4> constants_{};
};

class VertexInput {
public:
    explicit VertexInput(const pgfx_render_pipeline_desc& desc) {
        uint32_t used_slots = 0;
        for (uint32_t location = 0; location < PGFX_MAX_VERTEX_ATTRIBUTES; ++location) {
            if (const pgfx_vertex_attribute& attribute = desc.attributes[location];
                attribute.format != PGFX_FORMAT_NONE) {
                attributes_[info.vertexAttributeDescriptionCount++] = {location, attribute.buffer,
                                                                       to_vulkan(attribute.format), attribute.offset};
                used_slots |= 1U << attribute.buffer;
            }
        }
        for (uint32_t slot = 0; slot < PGFX_MAX_VERTEX_BUFFERS; ++slot) {
            if ((used_slots & 1U << slot) != 0) {
                const pgfx_vertex_buffer_layout& buffer = desc.vertex_buffers[slot];
                buffers_[info.vertexBindingDescriptionCount++] = {slot, buffer.stride, to_vulkan(buffer.step)};
            }
        }
        info.pVertexBindingDescriptions = buffers_.data();
        info.pVertexAttributeDescriptions = attributes_.data();
    }

    VkPipelineVertexInputStateCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};

private:
    std::array<VkVertexInputBindingDescription, PGFX_MAX_VERTEX_BUFFERS> buffers_{};
    std::array<VkVertexInputAttributeDescription, PGFX_MAX_VERTEX_ATTRIBUTES> attributes_{};
};

VkPipelineColorBlendAttachmentState blend_state(const pgfx_color_target& target) {
    const auto written = static_cast<VkColorComponentFlags>(~target.unwritten_channels & PGFX_CHANNEL_ALL);
    if (!target.blend) {
        return {.colorWriteMask = written};
    }
    return {.blendEnable = VK_TRUE,
            .srcColorBlendFactor = to_vulkan(target.color.source),
            .dstColorBlendFactor = to_vulkan(target.color.destination),
            .colorBlendOp = to_vulkan(target.color.op),
            .srcAlphaBlendFactor = to_vulkan(target.alpha.source),
            .dstAlphaBlendFactor = to_vulkan(target.alpha.destination),
            .alphaBlendOp = to_vulkan(target.alpha.op),
            .colorWriteMask = written};
}

class Targets {
public:
    Targets(const Adapter& adapter, const pgfx_render_pipeline_desc& desc) {
        uint32_t count = 0;
        for (uint32_t index = 0; index < PGFX_MAX_COLOR_TARGETS; ++index) {
            if (desc.colors[index].format != PGFX_FORMAT_NONE) {
                formats_[index] = to_vulkan(desc.colors[index].format);
                blends_[index] = blend_state(desc.colors[index]);
                count = index + 1;
            }
        }
        if (count != 0 && !adapter.has(PGFX_FEATURE_INDEPENDENT_BLEND)) {
            blends_.fill(blends_[count - 1]); // Even the gaps must then agree.
        }
        const VkFormat depth = to_vulkan(desc.depth.format);
        rendering = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                     .colorAttachmentCount = count,
                     .pColorAttachmentFormats = formats_.data(),
                     .depthAttachmentFormat = depth,
                     .stencilAttachmentFormat = sdk::has_stencil(desc.depth.format) ? depth : VK_FORMAT_UNDEFINED};
        blending = {.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                    .attachmentCount = count,
                    .pAttachments = blends_.data()};
    }

    VkPipelineRenderingCreateInfo rendering{};
    VkPipelineColorBlendStateCreateInfo blending{};

private:
    std::array<VkFormat, PGFX_MAX_COLOR_TARGETS> formats_{};
    std::array<VkPipelineColorBlendAttachmentState, PGFX_MAX_COLOR_TARGETS> blends_{};
};

VkPipelineRasterizationStateCreateInfo rasterization_state(const pgfx_render_pipeline_desc& desc) {
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
            .depthClampEnable = desc.depth.clamp,
            .cullMode = to_vulkan(desc.primitive.cull),
            .frontFace = to_vulkan(desc.primitive.front_face),
            .depthBiasEnable = desc.depth.bias != 0.0F || desc.depth.bias_slope != 0.0F,
            .depthBiasConstantFactor = desc.depth.bias,
            .depthBiasClamp = desc.depth.bias_clamp,
            .depthBiasSlopeFactor = desc.depth.bias_slope,
            .lineWidth = 1.0F};
}

VkStencilOpState stencil_face(const pgfx_stencil_state& stencil, const pgfx_stencil_face& face) {
    VkStencilOpState state{.compareOp = to_vulkan(face.compare), .compareMask = ~stencil.unread_bits & 0xFFU};
    const uint32_t written = ~stencil.unwritten_bits & 0xFFU;
    const bool keeps =
        face.fail == PGFX_STENCIL_KEEP && face.pass == PGFX_STENCIL_KEEP && face.depth_fail == PGFX_STENCIL_KEEP;
    // A face that writes nothing says so both ways, as a read-only attachment demands.
    if (written != 0 && !keeps) {
        state.failOp = to_vulkan(face.fail);
        state.passOp = to_vulkan(face.pass);
        state.depthFailOp = to_vulkan(face.depth_fail);
        state.writeMask = written;
    }
    return state;
}

VkPipelineDepthStencilStateCreateInfo depth_stencil_state(const pgfx_render_pipeline_desc& desc) {
    const bool has_depth = desc.depth.format != PGFX_FORMAT_NONE;
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
            .depthTestEnable = has_depth,
            .depthWriteEnable = has_depth && !desc.depth.read_only,
            .depthCompareOp = to_vulkan(desc.depth.compare),
            .stencilTestEnable = desc.stencil.enabled,
            .front = stencil_face(desc.stencil, desc.stencil.front),
            .back = stencil_face(desc.stencil, desc.stencil.back)};
}

// polygfx limits each kind apart, and Vulkan also their sum.
void check_fragment_outputs(const Adapter& adapter, const Objects& objects, const pgfx_render_pipeline_desc& desc) {
    uint32_t count = 0;
    for (const pgfx_color_target& target : desc.colors) {
        count += target.format != PGFX_FORMAT_NONE ? 1 : 0;
    }
    for (const pgfx_bind_group_layout handle : desc.layouts) {
        const BindGroupLayout* layout = objects.layouts.find(handle);
        count += layout != nullptr ? layout->fragment_outputs() : 0;
    }
    if (const uint32_t most = adapter.limits.maxFragmentCombinedOutputResources;
        desc.fragment.module.id != 0 && count > most) {
        throw sdk::Error(PGFX_ERROR_UNSUPPORTED, "too_many_outputs",
                         "the fragment stage may write " + std::to_string(count) +
                             " colour targets, storage buffers and storage textures, and the Vulkan driver allows " +
                             std::to_string(most) + " in all");
    }
}

constexpr VkPipelineViewportStateCreateInfo one_viewport{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
constexpr VkDynamicState dynamic_states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                             VK_DYNAMIC_STATE_STENCIL_REFERENCE, VK_DYNAMIC_STATE_BLEND_CONSTANTS};
constexpr VkPipelineDynamicStateCreateInfo dynamic_state{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                         .dynamicStateCount = std::size(dynamic_states),
                                                         .pDynamicStates = dynamic_states};

} // namespace

Pipeline::Pipeline(const Device& device, const Objects& objects, const pgfx_render_pipeline_desc& desc) {
    check_fragment_outputs(device.adapter, objects, desc);
    Stages stages;
    stages.add(objects, desc.vertex, VK_SHADER_STAGE_VERTEX_BIT);
    stages.add(objects, desc.tess_control, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT);
    stages.add(objects, desc.tess_evaluation, VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT);
    stages.add(objects, desc.fragment, VK_SHADER_STAGE_FRAGMENT_BIT);
    push_stages = stages.with_push_constants;
    make_layout(device, objects, desc.layouts);

    const VertexInput input(desc);
    const Targets targets(device.adapter, desc);
    const auto rasterization = rasterization_state(desc);
    const auto depth_stencil = depth_stencil_state(desc);
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = to_vulkan(desc.primitive.topology),
        .primitiveRestartEnable = desc.primitive.restart};
    const VkPipelineTessellationStateCreateInfo tessellation{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
        .patchControlPoints = desc.primitive.patch_control_points};
    const VkPipelineMultisampleStateCreateInfo multisample{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = static_cast<VkSampleCountFlagBits>(desc.samples),
        .alphaToCoverageEnable = desc.alpha_to_coverage};
    const VkGraphicsPipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &targets.rendering,
        .stageCount = stages.count,
        .pStages = stages.infos.data(),
        .pVertexInputState = &input.info,
        .pInputAssemblyState = &assembly,
        .pTessellationState = desc.primitive.topology == PGFX_TOPOLOGY_PATCHES ? &tessellation : nullptr,
        .pViewportState = &one_viewport,
        .pRasterizationState = &rasterization,
        .pMultisampleState = &multisample,
        .pDepthStencilState = &depth_stencil,
        .pColorBlendState = &targets.blending,
        .pDynamicState = &dynamic_state,
        .layout = layout};
    VkPipeline pipeline = VK_NULL_HANDLE;
    const VkResult result = device.vk.vkCreateGraphicsPipelines(device.handle, nullptr, 1, &info, nullptr, &pipeline);
    adopt(device, result, pipeline, desc.label);
}

Pipeline::Pipeline(const Device& device, const Objects& objects, const pgfx_compute_pipeline_desc& desc) {
    Stages stages;
    stages.add(objects, desc.compute, VK_SHADER_STAGE_COMPUTE_BIT);
    push_stages = stages.with_push_constants;
    make_layout(device, objects, desc.layouts);
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stages.infos[0], .layout = layout};
    VkPipeline pipeline = VK_NULL_HANDLE;
    const VkResult result = device.vk.vkCreateComputePipelines(device.handle, nullptr, 1, &info, nullptr, &pipeline);
    adopt(device, result, pipeline, desc.label);
}

void Pipeline::make_layout(const Device& device, const Objects& objects,
                           std::span<const pgfx_bind_group_layout, PGFX_MAX_BIND_GROUPS> groups) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < groups.size(); ++index) {
        if (const BindGroupLayout* group = objects.layouts.find(groups[index]); group != nullptr && !group->empty()) {
            set_layouts[index] = group->handle();
            count = index + 1;
        }
    }
    auto without_gaps = set_layouts;
    for (VkDescriptorSetLayout& set : std::span(without_gaps).first(count)) {
        if (set == VK_NULL_HANDLE && gap == VK_NULL_HANDLE) {
            gap = create(device, VkDescriptorSetLayoutCreateInfo{});
        }
        set = set != VK_NULL_HANDLE ? set : gap;
    }
    const VkPushConstantRange push_constants{push_stages, 0, PGFX_MAX_PUSH_CONSTANT_BYTES};
    layout = create(device, VkPipelineLayoutCreateInfo{.setLayoutCount = count,
                                                       .pSetLayouts = without_gaps.data(),
                                                       .pushConstantRangeCount = push_stages != 0 ? 1U : 0U,
                                                       .pPushConstantRanges = &push_constants});
}

void Pipeline::adopt(const Device& device, VkResult result, VkPipeline pipeline, const char* label) {
    if (is_out_of_memory(result) || result == VK_ERROR_DEVICE_LOST) {
        fail(result, "creating a pipeline");
    }
    if (result != VK_SUCCESS) {
        throw sdk::Error(PGFX_ERROR_UNSUPPORTED, "shader_refused",
                         std::string("the Vulkan driver can't compile the pipeline: ") + result_name(result));
    }
    handle = OwnedPipeline(device, pipeline);
    device.name(VK_OBJECT_TYPE_PIPELINE, pipeline, label);
}

} // namespace pgfx::vulkan
