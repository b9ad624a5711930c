#include "scopes.hpp"

#include "enums.hpp"
#include "formats.hpp"

namespace pgfx::vulkan {
namespace {

struct AccessMeaning {
    pgfx_access access;
    Need need; // No stages: those of the use's shaders. No layout: the one in which the texture is sampled.
};

constexpr AccessMeaning access_meanings[] = {
    {PGFX_ACCESS_INDIRECT, {VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT, VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT}},
    {PGFX_ACCESS_INDEX, {VK_PIPELINE_STAGE_2_VERTEX_INPUT_BIT, VK_ACCESS_2_INDEX_READ_BIT}},
    {PGFX_ACCESS_VERTEX, {VK_PIPELINE_STAGE_2_VERTEX_INPUT_BIT, VK_ACCESS_2_VERTEX_ATTRIBUTE_READ_BIT}},
    {PGFX_ACCESS_UNIFORM, {0, VK_ACCESS_2_UNIFORM_READ_BIT}},
    {PGFX_ACCESS_SAMPLED | PGFX_ACCESS_STORAGE_READ, {0, VK_ACCESS_2_SHADER_READ_BIT}},
    {PGFX_ACCESS_STORAGE_WRITE, {0, VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_SHADER_WRITE_BIT}},
    {PGFX_ACCESS_ATTACHMENT_READ, {depth_attachment.stages, VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT}},
    {PGFX_ACCESS_ATTACHMENT_WRITE, color_attachment},
    {PGFX_ACCESS_RESOLVE, overwriting(color_attachment)},
    {PGFX_ACCESS_COPY_READ, copy_read},
    {PGFX_ACCESS_COPY_WRITE, copy_write},
};

Need need_of(const pgfx_use& use, pgfx_stages enabled, VkImageLayout sampled_layout) {
    if ((use.access & PGFX_ACCESS_ATTACHMENT_WRITE) != 0 && use.aspect != PGFX_ASPECT_COLOR) {
        return depth_attachment;
    }
    VkPipelineStageFlags2 shaders = 0;
    for (const StageBits& stage : stage_bits) {
        shaders |= (use.stages & enabled & stage.ours) != 0 ? stage.pipeline : 0;
    }
    Need total{.layout = sampled_layout};
    for (const auto& [access, need] : access_meanings) {
        if ((use.access & access) != 0) {
            total.stages |= need.stages != 0 ? need.stages : shaders;
            total.access |= need.access;
            total.layout = need.layout != VK_IMAGE_LAYOUT_UNDEFINED ? need.layout : total.layout;
            total.overwrites = need.overwrites;
        }
    }
    return total;
}

} // namespace

void Scopes::use(Objects& objects, std::span<const pgfx_use> uses) {
    // A binding is visible to every stage by default, and a barrier may not name one that the device lacks.
    constexpr pgfx_stages tessellation = PGFX_STAGE_TESS_CONTROL | PGFX_STAGE_TESS_EVALUATION;
    const pgfx_stages enabled = PGFX_STAGE_ALL & ~(device_.adapter.has(PGFX_FEATURE_TESSELLATION) ? 0 : tessellation);
    for (const pgfx_use& one : uses) {
        if (one.kind == PGFX_RESOURCE_BUFFER) {
            use(objects.buffers[{one.resource}], need_of(one, enabled, VK_IMAGE_LAYOUT_UNDEFINED));
        } else if (one.kind == PGFX_RESOURCE_TEXTURE) {
            Texture& texture = *objects.textures[{one.resource}];
            use(texture, {to_vulkan(one.aspect), one.first_level, one.level_count, one.first_layer, one.layer_count},
                need_of(one, enabled, texture.sampled_layout()));
        } else if ((one.access & PGFX_ACCESS_QUERY_WRITE) != 0) {
            // Vulkan itself orders the commands on one query.
            device_.vk.vkCmdResetQueryPool(queue_.commands(), objects.query_sets[{one.resource}], one.first_layer,
                                           one.layer_count);
        }
    }
}

void Scopes::use(Buffer& buffer, const Need& need) {
    barriers_.add(buffer.history, need);
    buffer.last_use = queue_.open_serial();
    if (writes(need)) {
        buffer.last_write = buffer.last_use;
    }
}

void Scopes::use(Texture& texture, VkImageSubresourceRange range, Need need) {
    if (texture.is_compressed()) {
        // The validation layer takes different levels and layers of these to overlap, and reports hazards between
        // them. They are only copied and sampled, so it costs little to treat each as a whole.
        range = {range.aspectMask, 0, texture.desc.levels, 0, texture.desc.layers};
        need.layout = need.stages == copy_write.stages ? texture.copy_layout(need) : need.layout;
    }
    barriers_.add(texture.history, range, need);
    texture.last_use = queue_.open_serial();
}

void Scopes::copy_to(Buffer& buffer, VkDeviceSize offset, VkDeviceSize size) {
    barriers_.add_copy_to(buffer.history, offset, size);
    buffer.last_use = queue_.open_serial();
    buffer.last_write = buffer.last_use;
}

VkCommandBuffer Scopes::open() {
    const VkDependencyInfo* dependency = barriers_.close();
    VkCommandBuffer commands = queue_.commands();
    if (dependency != nullptr) {
        device_.vk.vkCmdPipelineBarrier2(commands, dependency);
        ++barrier_count_;
    }
    return commands;
}

} // namespace pgfx::vulkan
