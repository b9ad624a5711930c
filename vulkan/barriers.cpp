#include "barriers.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace pgfx::vulkan {
namespace {

constexpr VkAccessFlags2 write_accesses = VK_ACCESS_2_SHADER_WRITE_BIT | VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT |
                                          VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT |
                                          VK_ACCESS_2_TRANSFER_WRITE_BIT;

auto all_but_place(const VkImageMemoryBarrier2& barrier) {
    return std::tie(barrier.image, barrier.subresourceRange.aspectMask, barrier.srcStageMask, barrier.srcAccessMask,
                    barrier.dstStageMask, barrier.dstAccessMask, barrier.oldLayout, barrier.newLayout);
}

// Widens `first` to cover `second`, if that is the same barrier for the next layers or the next levels.
bool absorb(VkImageMemoryBarrier2& first, const VkImageMemoryBarrier2& second) {
    if (all_but_place(first) != all_but_place(second)) {
        return false;
    }
    VkImageSubresourceRange& range = first.subresourceRange;
    const VkImageSubresourceRange& next = second.subresourceRange;
    if (range.baseMipLevel == next.baseMipLevel && range.levelCount == next.levelCount &&
        range.baseArrayLayer + range.layerCount == next.baseArrayLayer) {
        range.layerCount += next.layerCount;
        return true;
    }
    if (range.baseArrayLayer == next.baseArrayLayer && range.layerCount == next.layerCount &&
        range.baseMipLevel + range.levelCount == next.baseMipLevel) {
        range.levelCount += next.levelCount;
        return true;
    }
    return false;
}

} // namespace

bool writes(const Need& need) {
    return (need.access & write_accesses) != 0;
}

std::optional<Dependency> History::advance(const Need& need) {
    const bool changes_layout = need.layout != layout_;
    if (!changes_layout && !writes(need)) {
        const bool visible = (need.stages & ~read_stages_) == 0 && (need.access & ~read_access_) == 0;
        read_stages_ |= need.stages;
        read_access_ |= need.access;
        if (visible || write_stages_ == 0) {
            return std::nullopt;
        }
        // To the earlier reads as well: the two masks must be true of every pair of a stage and an access.
        return Dependency{write_stages_, write_access_, read_stages_, read_access_, layout_, layout_};
    }
    const Dependency dependency{write_stages_ | read_stages_,
                                write_access_,
                                need.stages,
                                need.access,
                                changes_layout && need.overwrites ? VK_IMAGE_LAYOUT_UNDEFINED : layout_,
                                need.layout};
    // A change of layout is a write too, and later readers chain to it through this need's stages.
    write_stages_ = need.stages;
    write_access_ = need.access & write_accesses;
    read_stages_ = writes(need) ? 0 : need.stages;
    read_access_ = writes(need) ? 0 : need.access;
    layout_ = need.layout;
    return changes_layout || dependency.source_stages != 0 ? std::optional(dependency) : std::nullopt;
}

ImageHistory::ImageHistory(VkImage image, bool has_stencil, uint32_t levels, uint32_t layers, bool is_one_memory)
    : image_(image), levels_(levels), layers_(layers), is_one_memory_(is_one_memory) {
    main_.subresources.resize(size_t{levels} * layers);
    stencil_.subresources.resize(has_stencil ? main_.subresources.size() : 0);
}

// Calls function(subresource, the range that it stands for).
template <class Function>
void ImageHistory::for_each(const VkImageSubresourceRange& range, Function function) {
    auto& [subresources, uniform] = plane(range);
    if (uniform && is_whole(range)) {
        function(subresources.front(), range);
        return;
    }
    if (std::exchange(uniform, false)) {
        std::fill(subresources.begin() + 1, subresources.end(), subresources.front());
    }
    for (uint32_t level = range.baseMipLevel; level < range.baseMipLevel + range.levelCount; ++level) {
        for (uint32_t layer = range.baseArrayLayer; layer < range.baseArrayLayer + range.layerCount; ++layer) {
            function(subresources[size_t{level} * layers_ + layer], {range.aspectMask, level, 1, layer, 1});
        }
    }
}

void Barriers::add(BufferHistory& buffer, Need need) {
    need.layout = VK_IMAGE_LAYOUT_UNDEFINED;
    buffer.copied_begin_ = 0;
    buffer.copied_end_ = VK_WHOLE_SIZE;
    add_global(buffer.history_, need);
}

void Barriers::add_global(History& history, const Need& need) {
    if (const auto dependency = history.advance(need)) {
        global_.source_stages |= dependency->source_stages;
        global_.source_access |= dependency->source_access;
        global_.destination_stages |= dependency->destination_stages;
        global_.destination_access |= dependency->destination_access;
    }
}

void Barriers::add_copy_to(BufferHistory& buffer, VkDeviceSize offset, VkDeviceSize size) {
    if (buffer.history_.ends_in_copy() && (offset >= buffer.copied_end_ || offset + size <= buffer.copied_begin_)) {
        buffer.copied_begin_ = std::min(buffer.copied_begin_, offset);
        buffer.copied_end_ = std::max(buffer.copied_end_, offset + size);
        return;
    }
    add(buffer, copy_write);
    buffer.copied_begin_ = offset;
    buffer.copied_end_ = offset + size;
}

void Barriers::add(ImageHistory& image, const VkImageSubresourceRange& range, const Need& need) {
    image_uses_.push_back({&image, range});
    if (image.is_one_memory_) {
        image.whole_.pending.stages |= need.stages;
        image.whole_.pending.access |= need.access;
    }
    image.for_each(range, [&](ImageHistory::Subresource& subresource, const VkImageSubresourceRange&) {
        Need& pending = subresource.pending;
        pending = {pending.stages | need.stages, pending.access | need.access, need.layout,
                   pending.overwrites || need.overwrites};
    });
}

const VkDependencyInfo* Barriers::close() {
    image_barriers_.clear();
    for (const auto& [image, range] : image_uses_) {
        settle(*image, range);
    }
    image_uses_.clear();
    const Dependency global = std::exchange(global_, {});
    if (global.source_stages == 0 && image_barriers_.empty()) {
        return nullptr;
    }
    memory_barrier_ = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
                       .srcStageMask = global.source_stages,
                       .srcAccessMask = global.source_access,
                       .dstStageMask = global.destination_stages,
                       .dstAccessMask = global.destination_access};
    info_ = {.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
             .memoryBarrierCount = global.source_stages != 0 ? 1U : 0U,
             .pMemoryBarriers = &memory_barrier_,
             .imageMemoryBarrierCount = static_cast<uint32_t>(image_barriers_.size()),
             .pImageMemoryBarriers = image_barriers_.data()};
    return &info_;
}

void Barriers::settle(ImageHistory& image, const VkImageSubresourceRange& range) {
    if (const Need need = std::exchange(image.whole_.pending, {}); need.stages != 0) {
        add_global(image.whole_.history, need);
    }
    image.for_each(range, [&](ImageHistory::Subresource& subresource, const VkImageSubresourceRange& place) {
        // An overlapping range may have settled it already.
        if (const Need need = std::exchange(subresource.pending, {}); need.stages != 0) {
            if (const auto dependency = subresource.history.advance(need)) {
                append(image.image_, place, *dependency);
            }
        }
    });
    auto& [subresources, uniform] = image.plane(range);
    if (!uniform && image.is_whole(range)) {
        uniform = std::equal(subresources.begin() + 1, subresources.end(), subresources.begin());
    }
}

void Barriers::append(VkImage image, const VkImageSubresourceRange& range, const Dependency& dependency) {
    image_barriers_.push_back({.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                               .srcStageMask = dependency.source_stages,
                               .srcAccessMask = dependency.source_access,
                               .dstStageMask = dependency.destination_stages,
                               .dstAccessMask = dependency.destination_access,
                               .oldLayout = dependency.old_layout,
                               .newLayout = dependency.new_layout,
                               .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                               .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                               .image = image,
                               .subresourceRange = range});
    while (image_barriers_.size() > 1 && absorb(image_barriers_.end()[-2], image_barriers_.back())) {
        image_barriers_.pop_back();
    }
}

} // namespace pgfx::vulkan
