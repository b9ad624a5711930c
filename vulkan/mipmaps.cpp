#include "mipmaps.hpp"

#include "sampler.hpp"

#include <polygfx/sdk/regions.hpp>

#include "mipmap.frag.h"
#include "mipmap.vert.h"

namespace pgfx::vulkan {
namespace {

VkImageSubresourceRange level_range(const Texture& texture, uint32_t level) {
    return {VK_IMAGE_ASPECT_COLOR_BIT, level, 1, 0, texture.desc.layers};
}

VkOffset3D far_corner(const Texture& texture, uint32_t level) {
    const sdk::Extent extent = sdk::level_extent(texture.desc, level);
    return {static_cast<int32_t>(extent.width), static_cast<int32_t>(extent.height), 1};
}

} // namespace

// The shaders and pipelines that draw levels, as objects of its own under fixed handles.
class Mipmaps::Painter {
public:
    explicit Painter(const Device& device) : device_(device) {
        const pgfx_layout_entry entry{.kind = PGFX_BINDING_TEXTURE_SAMPLER, .stages = PGFX_STAGE_FRAGMENT, .count = 1};
        objects_.layouts.emplace(layout, device, pgfx_bind_group_layout_desc{.entries = &entry, .entry_count = 1});
        objects_.modules.emplace(vertex, device, pgfx_shader_module_desc{mipmap_vert, sizeof mipmap_vert});
        objects_.modules.emplace(fragment, device, pgfx_shader_module_desc{mipmap_frag, sizeof mipmap_frag});
        sampler_ = make_sampler(device, {.min_filter = PGFX_FILTER_LINEAR,
                                         .mag_filter = PGFX_FILTER_LINEAR,
                                         .address_u = PGFX_ADDRESS_CLAMP,
                                         .address_v = PGFX_ADDRESS_CLAMP});
    }

    const Pipeline& pipeline(pgfx_format format) {
        if (const Pipeline* made = objects_.render_pipelines.find({format})) {
            return *made;
        }
        const pgfx_render_pipeline_desc desc{.vertex = {vertex, "main"},
                                             .fragment = {fragment, "main"},
                                             .layouts = {layout},
                                             .primitive = {.topology = PGFX_TOPOLOGY_TRIANGLES},
                                             .colors = {{.format = format}},
                                             .samples = 1,
                                             .label = "polygfx mipmaps"};
        return objects_.render_pipelines.emplace({format}, device_, objects_, desc);
    }

    VkDescriptorSet source(Texture& texture, uint32_t level, uint32_t layer) {
        auto found = texture.mipmap_sources.find({level, layer});
        if (found == texture.mipmap_sources.end()) {
            const pgfx_texture_view view{PGFX_DIMENSION_2D, texture.desc.format, PGFX_ASPECT_COLOR, level, 1, layer, 1};
            found = texture.mipmap_sources
                        .try_emplace({level, layer}, device_, objects_.layouts[layout],
                                     texture.make_view(view, VK_IMAGE_USAGE_SAMPLED_BIT), texture.sampled_layout(),
                                     sampler_)
                        .first;
        }
        return found->second.set();
    }

private:
    static constexpr pgfx_bind_group_layout layout{1};
    static constexpr pgfx_shader_module vertex{1};
    static constexpr pgfx_shader_module fragment{2};

    const Device& device_;
    Objects objects_;
    OwnedSampler sampler_;
};

Mipmaps::Mipmaps(const Device& device, Scopes& scopes) : device_(device), scopes_(scopes) {}

Mipmaps::~Mipmaps() = default;

void Mipmaps::generate(Texture& texture) {
    for (uint32_t level = 1; level < texture.desc.levels; ++level) {
        if (texture.draws_mipmaps) {
            draw(texture, level);
        } else {
            blit(texture, level);
        }
    }
}

void Mipmaps::blit(Texture& texture, uint32_t level) {
    scopes_.use(texture, level_range(texture, level - 1), copy_read);
    scopes_.use(texture, level_range(texture, level), overwriting(copy_write));
    const VkImageBlit region{.srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level - 1, 0, texture.desc.layers},
                             .srcOffsets = {{}, far_corner(texture, level - 1)},
                             .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, texture.desc.layers},
                             .dstOffsets = {{}, far_corner(texture, level)}};
    device_.vk.vkCmdBlitImage(scopes_.open(), texture.handle, copy_read.layout, texture.handle, copy_write.layout, 1,
                              &region, VK_FILTER_LINEAR);
}

void Mipmaps::draw(Texture& texture, uint32_t level) {
    if (!painter_) {
        painter_ = std::make_unique<Painter>(device_);
    }
    const Pipeline& pipeline = painter_->pipeline(texture.desc.format);
    const sdk::Extent size = sdk::level_extent(texture.desc, level);
    const VkRect2D area{{}, {size.width, size.height}};
    const VkViewport viewport{0, 0, static_cast<float>(size.width), static_cast<float>(size.height), 0, 1};
    scopes_.use(texture, level_range(texture, level - 1),
                {VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT, VK_ACCESS_2_SHADER_READ_BIT, texture.sampled_layout()});
    scopes_.use(texture, level_range(texture, level), overwriting(color_attachment));
    VkCommandBuffer commands = scopes_.open();
    const VolkDeviceTable& vk = device_.vk;
    for (uint32_t layer = 0; layer < texture.desc.layers; ++layer) {
        VkDescriptorSet source = painter_->source(texture, level - 1, layer);
        const VkRenderingAttachmentInfo target{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                               .imageView = texture.attachment_view(texture.desc.format, level, layer),
                                               .imageLayout = color_attachment.layout,
                                               .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE};
        const VkRenderingInfo pass{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                   .renderArea = area,
                                   .layerCount = 1,
                                   .colorAttachmentCount = 1,
                                   .pColorAttachments = &target};
        vk.vkCmdBeginRendering(commands, &pass);
        vk.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline.handle);
        vk.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline.layout, 0, 1, &source, 0,
                                   nullptr);
        vk.vkCmdSetViewport(commands, 0, 1, &viewport);
        vk.vkCmdSetScissor(commands, 0, 1, &area);
        vk.vkCmdDraw(commands, 3, 1, 0, 0);
        vk.vkCmdEndRendering(commands);
    }
}

} // namespace pgfx::vulkan
