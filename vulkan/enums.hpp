// The enums of fixed-function state. polygfx lists their values in Vulkan's order, after its own zero for the default.
#pragma once

#include <polygfx/passes.h>
#include <polygfx/pipelines.h>
#include <volk.h>

namespace pgfx::vulkan {

#define PGFX_SAME_ORDER(Ours, Theirs, our_last, their_last)                                                            \
    constexpr Theirs to_vulkan(Ours value) {                                                                           \
        return static_cast<Theirs>(value == 0 ? 0 : value - 1);                                                        \
    }                                                                                                                  \
    static_assert(to_vulkan(our_last) == (their_last))

PGFX_SAME_ORDER(pgfx_filter, VkFilter, PGFX_FILTER_LINEAR, VK_FILTER_LINEAR);
PGFX_SAME_ORDER(pgfx_address_mode, VkSamplerAddressMode, PGFX_ADDRESS_BORDER, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER);
PGFX_SAME_ORDER(pgfx_compare, VkCompareOp, PGFX_COMPARE_ALWAYS, VK_COMPARE_OP_ALWAYS);
PGFX_SAME_ORDER(pgfx_stencil_op, VkStencilOp, PGFX_STENCIL_DECREMENT_WRAP, VK_STENCIL_OP_DECREMENT_AND_WRAP);
PGFX_SAME_ORDER(pgfx_blend_op, VkBlendOp, PGFX_BLEND_MAX, VK_BLEND_OP_MAX);
PGFX_SAME_ORDER(pgfx_cull, VkCullModeFlags, PGFX_CULL_BACK, VK_CULL_MODE_BACK_BIT);
PGFX_SAME_ORDER(pgfx_winding, VkFrontFace, PGFX_WINDING_CLOCKWISE, VK_FRONT_FACE_CLOCKWISE);
PGFX_SAME_ORDER(pgfx_vertex_step, VkVertexInputRate, PGFX_STEP_INSTANCE, VK_VERTEX_INPUT_RATE_INSTANCE);
PGFX_SAME_ORDER(pgfx_index_format, VkIndexType, PGFX_INDEX_UINT32, VK_INDEX_TYPE_UINT32);
#undef PGFX_SAME_ORDER

// These two skip values of Vulkan's before their last.
constexpr VkBlendFactor to_vulkan(pgfx_blend_factor factor) {
    return factor == PGFX_FACTOR_SOURCE_ALPHA_SATURATE ? VK_BLEND_FACTOR_SRC_ALPHA_SATURATE
                                                       : static_cast<VkBlendFactor>(factor == 0 ? 0 : factor - 1);
}
static_assert(to_vulkan(PGFX_FACTOR_ONE_MINUS_CONSTANT) == VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_COLOR);

constexpr VkPrimitiveTopology to_vulkan(pgfx_topology topology) {
    return topology == PGFX_TOPOLOGY_PATCHES ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST
                                             : static_cast<VkPrimitiveTopology>(topology - 1);
}
static_assert(to_vulkan(PGFX_TOPOLOGY_TRIANGLE_STRIP) == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP);

struct StageBits {
    pgfx_stages ours;
    VkShaderStageFlagBits shader;
    VkPipelineStageFlags2 pipeline;
};

inline constexpr StageBits stage_bits[] = {
    {PGFX_STAGE_VERTEX, VK_SHADER_STAGE_VERTEX_BIT, VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT},
    {PGFX_STAGE_TESS_CONTROL, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
     VK_PIPELINE_STAGE_2_TESSELLATION_CONTROL_SHADER_BIT},
    {PGFX_STAGE_TESS_EVALUATION, VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
     VK_PIPELINE_STAGE_2_TESSELLATION_EVALUATION_SHADER_BIT},
    {PGFX_STAGE_FRAGMENT, VK_SHADER_STAGE_FRAGMENT_BIT, VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT},
    {PGFX_STAGE_COMPUTE, VK_SHADER_STAGE_COMPUTE_BIT, VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT},
};

} // namespace pgfx::vulkan
