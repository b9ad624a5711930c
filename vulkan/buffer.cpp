#include "buffer.hpp"

namespace pgfx::vulkan {
namespace {

VkBufferUsageFlags usage_of(pgfx_buffer_usage usage) {
    constexpr std::pair<pgfx_buffer_usage, VkBufferUsageFlags> usages[] = {
        {PGFX_BUFFER_VERTEX, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT},
        {PGFX_BUFFER_INDEX, VK_BUFFER_USAGE_INDEX_BUFFER_BIT},
        {PGFX_BUFFER_UNIFORM, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT},
        {PGFX_BUFFER_STORAGE, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT},
        {PGFX_BUFFER_TEXEL, VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT},
        {PGFX_BUFFER_STORAGE_TEXEL, VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT},
        {PGFX_BUFFER_INDIRECT, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT},
    };
    VkBufferUsageFlags flags = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    for (const auto& [ours, theirs] : usages) {
        flags |= (usage & ours) != 0 ? theirs : 0;
    }
    return flags;
}

} // namespace

Buffer::Buffer(const Device& device, MemoryAllocator& allocator, const pgfx_buffer_desc& desc, Placement placement)
    : handle(create(device, VkBufferCreateInfo{.size = desc.size, .usage = usage_of(desc.usage)}, desc.label)) {
    memory = allocator.bind(handle, placement);
    readable = placement == Placement::readback || memory.cached();
}

Placement placement_of(pgfx_memory hint, pgfx_adapter_kind adapter, bool staged) {
    if (hint == PGFX_MEMORY_READBACK) {
        return Placement::readback;
    }
    // The part of a discrete GPU's memory that the host can see may be small, so it is kept for what changes.
    const bool unified = adapter == PGFX_ADAPTER_INTEGRATED || adapter == PGFX_ADAPTER_CPU;
    return !staged && (unified || hint != PGFX_MEMORY_STATIC) ? Placement::shared : Placement::device;
}

} // namespace pgfx::vulkan
