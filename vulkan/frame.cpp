#include "frame.hpp"

#include "enums.hpp"
#include "formats.hpp"
#include "pass_bindings.hpp"

#include <polygfx/sdk/command_reader.hpp>
#include <polygfx/sdk/regions.hpp>

#include <bit>

namespace pgfx::vulkan {
namespace {

// One aspect of one attachment.
struct Attachment {
    Texture& texture;
    pgfx_format format;
    VkImageAspectFlags aspect;
    uint32_t level;
    uint32_t layer;
    pgfx_load_op load;
    pgfx_store_op store;
    bool read_only;
    VkClearValue clear;
};

// The visitor of a command list: one overload for each record.
class Recorder : private FrameContext {
public:
    Recorder(const FrameContext& context, const sdk::CommandReader& reader)
        : FrameContext(context), vk_(context.device.vk), reader_(reader) {}

    // Between passes. Writes, fills, clears and mipmaps may take several steps, so they open their own scopes.

    void operator()(const pgfx_cmd_write_buffer& write) {
        transfers.write(objects.buffers[write.buffer], write.offset, reader_.bytes(write.data));
    }

    void operator()(const pgfx_cmd_write_texture& write) {
        transfers.write(*objects.textures[write.texture], write.region, write.layout, reader_.bytes(write.data).data());
    }

    void operator()(const pgfx_cmd_fill_buffer& fill) {
        transfers.fill(objects.buffers[fill.buffer], fill.offset, fill.size, fill.value);
    }

    void operator()(const pgfx_cmd_clear_texture& clear) { transfers.clear(*objects.textures[clear.texture], clear); }

    void operator()(const pgfx_cmd_generate_mipmaps& record) { mipmaps.generate(*objects.textures[record.texture]); }

    void operator()(const pgfx_cmd_copy_buffer& record) {
        const pgfx_buffer_copy& copy = record.copy;
        const VkBufferCopy region{copy.source_offset, copy.destination_offset, copy.size};
        vk_.vkCmdCopyBuffer(open(record.scope), buffer(copy.source), buffer(copy.destination), 1, &region);
    }

    void operator()(const pgfx_cmd_copy_buffer_to_texture& record) {
        const pgfx_buffer_texture_copy& copy = record.copy;
        const Texture& texture = *objects.textures[copy.texture];
        const VkBufferImageCopy region = texture.buffer_copy(copy.region, copy.offset, copy.layout);
        vk_.vkCmdCopyBufferToImage(open(record.scope), buffer(copy.buffer), texture.handle,
                                   texture.copy_layout(copy_write), 1, &region);
    }

    void operator()(const pgfx_cmd_copy_texture_to_buffer& record) {
        const pgfx_buffer_texture_copy& copy = record.copy;
        const Texture& texture = *objects.textures[copy.texture];
        const VkBufferImageCopy region = texture.buffer_copy(copy.region, copy.offset, copy.layout);
        vk_.vkCmdCopyImageToBuffer(open(record.scope), texture.handle, texture.copy_layout(copy_read),
                                   buffer(copy.buffer), 1, &region);
    }

    void operator()(const pgfx_cmd_copy_texture& record) {
        const pgfx_texture_copy& copy = record.copy;
        Texture& source = *objects.textures[copy.source];
        Texture& destination = *objects.textures[copy.destination];
        pgfx_texture_region placed = copy.region;
        placed.x = copy.x;
        placed.y = copy.y;
        placed.z = copy.z;
        placed.level = copy.level;
        if (workarounds.aspect_copies.takes(source)) {
            workarounds.aspect_copies.record(source, copy.region, destination, placed);
            return;
        }
        const VkImageCopy region{source.layers(copy.region), source.offset(copy.region), destination.layers(placed),
                                 destination.offset(placed), source.extent(copy.region)};
        vk_.vkCmdCopyImage(open(record.scope), source.handle, source.copy_layout(copy_read), destination.handle,
                           destination.copy_layout(copy_write), 1, &region);
    }

    void operator()(const pgfx_cmd_write_timestamp& record) {
        vk_.vkCmdWriteTimestamp2(open(record.scope), VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                 objects.query_sets[record.set], record.query);
    }

    void operator()(const pgfx_cmd_resolve_queries& record) {
        vk_.vkCmdCopyQueryPoolResults(open(record.scope), objects.query_sets[record.set], record.first_query,
                                      record.query_count, buffer(record.buffer), record.offset, sizeof(uint64_t),
                                      VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    }

    // Anywhere.

    void operator()(const pgfx_cmd_push_debug_group& group) {
        queue.push_label(reinterpret_cast<const char*>(reader_.bytes(group.name).data()));
    }
    void operator()(const pgfx_cmd_pop_debug_group&) { queue.pop_label(); }

    // In either kind of pass.

    void operator()(const pgfx_cmd_set_bind_group& set) {
        bindings_.set_group(set.index, objects.groups[set.group].set(), sdk::dynamic_offsets(set));
    }

    void operator()(const pgfx_cmd_set_push_constants& set) {
        bindings_.set_push_constants(set.offset, sdk::push_constant_bytes(set));
    }

    // Render passes.

    void operator()(const pgfx_cmd_begin_render_pass& pass) {
        workarounds.indirect_arguments.prepare(objects, reader_, pass);
        render_pass_ = &pass;
        std::array<VkRenderingAttachmentInfo, PGFX_MAX_COLOR_TARGETS> colors{};
        for (uint32_t index = 0; index < pass.color_count; ++index) {
            colors[index] = attach(pass.colors[index]);
        }
        const auto [depth, stencil] = attach(pass.depth);
        const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                   .renderArea = {{}, {pass.width, pass.height}},
                                   .layerCount = 1,
                                   .colorAttachmentCount = pass.color_count,
                                   .pColorAttachments = colors.data(),
                                   .pDepthAttachment = depth.imageView != VK_NULL_HANDLE ? &depth : nullptr,
                                   .pStencilAttachment = stencil.imageView != VK_NULL_HANDLE ? &stencil : nullptr};
        pass_ = open(pass.scope);
        bindings_ = PassBindings(VK_PIPELINE_BIND_POINT_GRAPHICS);
        vk_.vkCmdBeginRendering(pass_, &info);
        // Vulkan wants all dynamic state set, whether a draw reads it or not.
        (*this)(pgfx_cmd_set_stencil_reference{});
        (*this)(pgfx_cmd_set_blend_constant{});
    }

    void operator()(const pgfx_cmd_end_render_pass&) {
        vk_.vkCmdEndRendering(pass_);
        workarounds.late_resolves.record(objects, *render_pass_);
    }

    void operator()(const pgfx_cmd_set_render_pipeline& set) {
        bindings_.set_pipeline(vk_, pass_, objects.render_pipelines[set.pipeline]);
    }

    void operator()(const pgfx_cmd_set_vertex_buffer& set) {
        VkBuffer handle = buffer(set.buffer);
        vk_.vkCmdBindVertexBuffers(pass_, set.slot, 1, &handle, &set.offset);
    }

    void operator()(const pgfx_cmd_set_index_buffer& set) {
        vk_.vkCmdBindIndexBuffer(pass_, buffer(set.buffer), set.offset, to_vulkan(set.format));
        index_buffer_ = &set;
    }

    void operator()(const pgfx_cmd_set_viewport& set) {
        const pgfx_viewport& ours = set.viewport;
        const VkViewport viewport{ours.x, ours.y, ours.width, ours.height, ours.min_depth, ours.max_depth};
        vk_.vkCmdSetViewport(pass_, 0, 1, &viewport);
    }

    void operator()(const pgfx_cmd_set_scissor& set) {
        const VkRect2D scissor{{set.scissor.x, set.scissor.y}, {set.scissor.width, set.scissor.height}};
        vk_.vkCmdSetScissor(pass_, 0, 1, &scissor);
    }

    void operator()(const pgfx_cmd_set_stencil_reference& set) {
        vk_.vkCmdSetStencilReference(pass_, VK_STENCIL_FACE_FRONT_AND_BACK, set.reference);
    }

    void operator()(const pgfx_cmd_set_blend_constant& set) { vk_.vkCmdSetBlendConstants(pass_, set.color); }

    void operator()(const pgfx_cmd_draw& record) {
        const pgfx_draw_arguments& draw = record.arguments;
        vk_.vkCmdDraw(ready(), draw.vertex_count, draw.instance_count, draw.first_vertex, draw.first_instance);
    }

    void operator()(const pgfx_cmd_draw_indexed& record) {
        const pgfx_draw_indexed_arguments& draw = record.arguments;
        vk_.vkCmdDrawIndexed(ready(), draw.index_count, draw.instance_count, draw.first_index, draw.base_vertex,
                             draw.first_instance);
    }

    void operator()(const pgfx_cmd_draw_indirect& draw) {
        vk_.vkCmdDrawIndirect(ready(), buffer(draw.buffer), draw.offset, draw.count, draw.stride);
    }

    void operator()(const pgfx_cmd_draw_indexed_indirect& draw) {
        if (workarounds.indirect_arguments.replaces(*index_buffer_)) {
            workarounds.indirect_arguments.draw(ready(), objects, *index_buffer_, draw.count);
        } else {
            vk_.vkCmdDrawIndexedIndirect(ready(), buffer(draw.buffer), draw.offset, draw.count, draw.stride);
        }
    }

    void operator()(const pgfx_cmd_begin_query& record) {
        vk_.vkCmdBeginQuery(pass_, objects.query_sets[record.set], record.query, VK_QUERY_CONTROL_PRECISE_BIT);
    }

    void operator()(const pgfx_cmd_end_query& record) {
        vk_.vkCmdEndQuery(pass_, objects.query_sets[record.set], record.query);
    }

    // Compute passes.

    void operator()(const pgfx_cmd_begin_compute_pass&) {
        pass_ = queue.commands();
        bindings_ = PassBindings(VK_PIPELINE_BIND_POINT_COMPUTE);
    }

    void operator()(const pgfx_cmd_end_compute_pass&) {}

    void operator()(const pgfx_cmd_set_compute_pipeline& set) {
        bindings_.set_pipeline(vk_, pass_, objects.compute_pipelines[set.pipeline]);
    }

    void operator()(const pgfx_cmd_dispatch& dispatch) {
        open(dispatch.scope);
        vk_.vkCmdDispatch(ready(), dispatch.arguments.x, dispatch.arguments.y, dispatch.arguments.z);
    }

    void operator()(const pgfx_cmd_dispatch_indirect& dispatch) {
        open(dispatch.scope);
        vk_.vkCmdDispatchIndirect(ready(), buffer(dispatch.buffer), dispatch.offset);
    }

private:
    [[nodiscard]] VkBuffer buffer(pgfx_buffer handle) const { return objects.buffers[handle].handle; }

    VkCommandBuffer open(pgfx_scope scope) {
        scopes.use(objects, reader_.uses(scope));
        return scopes.open();
    }

    VkCommandBuffer ready() {
        bindings_.send(vk_, pass_);
        return pass_;
    }

    VkRenderingAttachmentInfo attach(const Attachment& attachment) {
        const Need& need = attachment.aspect == VK_IMAGE_ASPECT_COLOR_BIT ? color_attachment : depth_attachment;
        const bool clears = attachment.load == PGFX_LOAD_CLEAR;
        if (clears) {
            scopes.use(attachment.texture, {attachment.aspect, attachment.level, 1, attachment.layer, 1},
                       overwriting(need));
        }
        const VkAttachmentStoreOp store =
            attachment.store == PGFX_STORE_DISCARD ? VK_ATTACHMENT_STORE_OP_DONT_CARE : VK_ATTACHMENT_STORE_OP_STORE;
        return {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                .imageView = attachment.texture.attachment_view(attachment.format, attachment.level, attachment.layer),
                .imageLayout = attachment.read_only ? attachment.texture.sampled_layout() : need.layout,
                .loadOp = clears ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
                .storeOp = attachment.read_only ? VK_ATTACHMENT_STORE_OP_NONE : store,
                .clearValue = attachment.clear};
    }

    VkRenderingAttachmentInfo attach(const pgfx_color_attachment& color) {
        Texture* texture = objects.find(color.texture);
        if (texture == nullptr) {
            return {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO};
        }
        VkRenderingAttachmentInfo info =
            attach(Attachment{*texture, color.format, VK_IMAGE_ASPECT_COLOR_BIT, color.level, color.layer, color.load,
                              color.store, false, std::bit_cast<VkClearValue>(color.clear)});
        if (workarounds.late_resolves.takes(color)) {
            info.storeOp = VK_ATTACHMENT_STORE_OP_STORE;
        } else if (Texture* resolve = objects.find(color.resolve)) {
            info.resolveMode = VK_RESOLVE_MODE_AVERAGE_BIT;
            info.resolveImageView = resolve->attachment_view(color.format, color.resolve_level, color.resolve_layer);
            info.resolveImageLayout = color_attachment.layout;
        }
        return info;
    }

    // The depth and the stencil. One that is absent has no view.
    std::array<VkRenderingAttachmentInfo, 2> attach(const pgfx_depth_attachment& depth) {
        std::array<VkRenderingAttachmentInfo, 2> infos{};
        if (Texture* texture = objects.find(depth.texture)) {
            const pgfx_format format = texture->desc.format;
            const VkClearValue clear{.depthStencil = {depth.clear, depth.stencil_clear}};
            infos[0] = attach(Attachment{*texture, format, VK_IMAGE_ASPECT_DEPTH_BIT, depth.level, depth.layer,
                                         depth.load, depth.store, depth.read_only != 0, clear});
            if (sdk::has_stencil(format)) {
                infos[1] =
                    attach(Attachment{*texture, format, VK_IMAGE_ASPECT_STENCIL_BIT, depth.level, depth.layer,
                                      depth.stencil_load, depth.stencil_store, depth.stencil_read_only != 0, clear});
            }
        }
        return infos;
    }

    const VolkDeviceTable& vk_;
    const sdk::CommandReader& reader_;
    VkCommandBuffer pass_ = VK_NULL_HANDLE; // Nothing submits inside a pass, so this lasts to its end.
    PassBindings bindings_;
    const pgfx_cmd_begin_render_pass* render_pass_ = nullptr;
    const pgfx_cmd_set_index_buffer* index_buffer_ = nullptr;
};

} // namespace

void record_frame(const FrameContext& context, const pgfx_command_list& list) {
    const sdk::CommandReader reader(list);
    reader.for_each(Recorder(context, reader));
}

} // namespace pgfx::vulkan
