#include "workarounds.hpp"

#include "enums.hpp"

#include <algorithm>
#include <bit>

namespace pgfx::vulkan {

Buffer& ScratchBuffer::reserve(const WorkaroundContext& context, uint64_t size) {
    if (size > capacity_) {
        context.queue.finish(buffer_ ? buffer_->last_use : 0);
        const pgfx_buffer_desc desc{.size = std::bit_ceil(size), .usage = PGFX_BUFFER_INDIRECT};
        buffer_.emplace(context.device, context.allocator, desc, Placement::shared);
        capacity_ = desc.size;
    }
    return *buffer_;
}

void IndirectArguments::prepare(Objects& objects, const sdk::CommandReader& reader,
                                const pgfx_cmd_begin_render_pass& pass) {
    const auto is_indirect = [](const pgfx_use& use) { return (use.access & PGFX_ACCESS_INDIRECT) != 0; };
    if (!device.adapter.is_old_lavapipe || std::ranges::none_of(reader.uses(pass.scope), is_indirect)) {
        return;
    }
    arguments_.clear();
    drawn_ = 0;
    pgfx_cmd_set_index_buffer indices{};
    for (sdk::CommandReader::Iterator command(reinterpret_cast<const std::byte*>(&pass));
         command->opcode != PGFX_OP_END_RENDER_PASS; ++command) {
        sdk::visit(*command,
                   sdk::Overloaded{[&](const pgfx_cmd_set_index_buffer& set) { indices = set; },
                                   [&](const pgfx_cmd_draw_indexed_indirect& draw) { gather(objects, indices, draw); },
                                   [](const auto&) {}});
    }
    const auto bytes = std::as_bytes(std::span(arguments_));
    if (bytes.empty()) {
        return;
    }
    Buffer& copy = copy_.reserve(*this, bytes.size());
    transfers.write(copy, 0, bytes);
    scopes.use(copy, {VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT, VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT});
}

void IndirectArguments::gather(Objects& objects, const pgfx_cmd_set_index_buffer& indices,
                               const pgfx_cmd_draw_indexed_indirect& draw) {
    for (uint64_t index = 0; replaces(indices) && index < draw.count; ++index) {
        pgfx_draw_indexed_arguments& arguments = arguments_.emplace_back();
        transfers.read(objects.buffers[draw.buffer], draw.offset + index * draw.stride,
                       std::as_writable_bytes(std::span(&arguments, 1)));
        arguments.first_index += static_cast<uint32_t>(indices.offset / (indices.format == PGFX_INDEX_UINT16 ? 2 : 4));
    }
}

void IndirectArguments::draw(VkCommandBuffer commands, const Objects& objects, const pgfx_cmd_set_index_buffer& indices,
                             uint32_t count) {
    constexpr uint32_t stride = sizeof(pgfx_draw_indexed_arguments);
    // Bound from the start meanwhile, so that this is also right on a version that honours the offset.
    VkBuffer buffer = objects.buffers[indices.buffer].handle;
    device.vk.vkCmdBindIndexBuffer(commands, buffer, 0, to_vulkan(indices.format));
    device.vk.vkCmdDrawIndexedIndirect(commands, copy_.handle(), drawn_ * stride, count, stride);
    device.vk.vkCmdBindIndexBuffer(commands, buffer, indices.offset, to_vulkan(indices.format));
    drawn_ += count;
}

void LateResolves::record(Objects& objects, const pgfx_cmd_begin_render_pass& pass) {
    const VkExtent3D extent{pass.width, pass.height, 1};
    for (const pgfx_color_attachment& color : std::span(pass.colors, pass.color_count)) {
        if (!takes(color)) {
            continue;
        }
        const Place source{objects.find(color.texture), 0, color.layer};
        const Place destination{objects.find(color.resolve), color.resolve_level, color.resolve_layer};
        if (source.texture->desc.format == color.format && destination.texture->desc.format == color.format) {
            move(source, destination, extent);
            continue;
        }
        pgfx_texture_desc desc{
            pass.width, pass.height, 1, 1, 1, pass.samples, PGFX_DIMENSION_2D, color.format, PGFX_TEXTURE_ATTACHMENT};
        const Place samples = scratch(samples_, desc);
        desc.samples = 1;
        const Place resolved = scratch(resolved_, desc);
        move(source, samples, extent);
        move(samples, resolved, extent);
        move(resolved, destination, extent);
    }
}

LateResolves::Place LateResolves::scratch(std::optional<Texture>& texture, const pgfx_texture_desc& desc) {
    if (!texture || texture->desc.width != desc.width || texture->desc.height != desc.height ||
        texture->desc.format != desc.format) {
        queue.finish(texture ? texture->last_use : 0);
        texture.emplace(device, allocator, desc);
    }
    return {&*texture};
}

// A copy, or a resolve if the numbers of samples differ.
void LateResolves::move(const Place& from, const Place& to, VkExtent3D extent) {
    constexpr VkImageAspectFlags color = VK_IMAGE_ASPECT_COLOR_BIT;
    scopes.use(*from.texture, {color, from.level, 1, from.layer, 1}, copy_read);
    scopes.use(*to.texture, {color, to.level, 1, to.layer, 1}, overwriting(copy_write));
    const VkImageCopy copy{{color, from.level, from.layer, 1}, {}, {color, to.level, to.layer, 1}, {}, extent};
    if (from.texture->desc.samples == to.texture->desc.samples) {
        device.vk.vkCmdCopyImage(scopes.open(), from.texture->handle, copy_read.layout, to.texture->handle,
                                 copy_write.layout, 1, &copy);
    } else {
        const auto resolve = std::bit_cast<VkImageResolve>(copy);
        device.vk.vkCmdResolveImage(scopes.open(), from.texture->handle, copy_read.layout, to.texture->handle,
                                    copy_write.layout, 1, &resolve);
    }
}

void AspectCopies::record(Texture& source, const pgfx_texture_region& from, Texture& destination,
                          const pgfx_texture_region& to) {
    Buffer& texels = texels_.reserve(*this, sdk::footprint(source.desc.format, from).size());
    const VkBufferImageCopy out = source.buffer_copy(from, 0);
    scopes.use(source, source.range(from), copy_read);
    scopes.use(texels, copy_write);
    device.vk.vkCmdCopyImageToBuffer(scopes.open(), source.handle, copy_read.layout, texels.handle, 1, &out);
    const VkBufferImageCopy in = destination.buffer_copy(to, 0);
    scopes.use(texels, copy_read);
    scopes.use(destination, destination.range(to), copy_write);
    device.vk.vkCmdCopyBufferToImage(scopes.open(), texels.handle, destination.handle, copy_write.layout, 1, &in);
}

} // namespace pgfx::vulkan
