#include "bindings.hpp"

#include "enums.hpp"
#include "formats.hpp"
#include "objects.hpp"

#include <polygfx/sdk/descriptors.hpp>

#include <algorithm>

namespace pgfx::vulkan {
namespace {

VkDescriptorType descriptor_type(const pgfx_layout_entry& entry) {
    switch (entry.kind) {
    case PGFX_BINDING_STORAGE_BUFFER:
        return entry.dynamic ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    case PGFX_BINDING_TEXEL_BUFFER:
        return VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    case PGFX_BINDING_STORAGE_TEXEL_BUFFER:
        return VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
    case PGFX_BINDING_TEXTURE:
        return VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    case PGFX_BINDING_SAMPLER:
        return VK_DESCRIPTOR_TYPE_SAMPLER;
    case PGFX_BINDING_TEXTURE_SAMPLER:
        return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    case PGFX_BINDING_STORAGE_TEXTURE:
        return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    default:
        return entry.dynamic ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    }
}

VkShaderStageFlags shader_stages(pgfx_stages stages) {
    VkShaderStageFlags flags = 0;
    for (const StageBits& stage : stage_bits) {
        flags |= (stages & stage.ours) != 0 ? stage.shader : 0;
    }
    return flags;
}

} // namespace

BindGroupLayout::BindGroupLayout(const Device& device, const pgfx_bind_group_layout_desc& desc) : device_(device) {
    for (const pgfx_layout_entry& entry : sdk::entries(desc)) {
        bindings_.push_back({entry.binding, descriptor_type(entry), entry.count, shader_stages(entry.stages)});
        const bool is_storage = entry.kind == PGFX_BINDING_STORAGE_BUFFER ||
                                entry.kind == PGFX_BINDING_STORAGE_TEXTURE ||
                                entry.kind == PGFX_BINDING_STORAGE_TEXEL_BUFFER;
        fragment_outputs_ +=
            is_storage && !entry.read_only && (entry.stages & PGFX_STAGE_FRAGMENT) != 0 ? entry.count : 0;
    }
    const VkDescriptorSetLayoutCreateInfo info{.bindingCount = desc.entry_count, .pBindings = bindings_.data()};
    handle_ = create(device, info, desc.label);
}

VkDescriptorType BindGroupLayout::type_of(uint32_t binding) const {
    const auto is_before = [&](const VkDescriptorSetLayoutBinding& other) { return other.binding < binding; };
    return std::partition_point(bindings_.begin(), bindings_.end(), is_before)->descriptorType;
}

VkDescriptorSet BindGroupLayout::take_set() {
    if (free_sets_.empty()) {
        add_pool();
    }
    VkDescriptorSet set = free_sets_.back();
    free_sets_.pop_back();
    return set;
}

void BindGroupLayout::add_pool() {
    const uint32_t count = std::clamp(set_count_, 4U, 1024U);
    std::vector<VkDescriptorPoolSize> sizes;
    sizes.reserve(bindings_.size());
    for (const VkDescriptorSetLayoutBinding& binding : bindings_) {
        sizes.push_back({binding.descriptorType, binding.descriptorCount * count});
    }
    OwnedDescriptorPool pool =
        create(device_, VkDescriptorPoolCreateInfo{.maxSets = count,
                                                   .poolSizeCount = static_cast<uint32_t>(sizes.size()),
                                                   .pPoolSizes = sizes.data()});
    const std::vector<VkDescriptorSetLayout> layouts(count, handle_);
    const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorPool = pool,
                                           .descriptorSetCount = count,
                                           .pSetLayouts = layouts.data()};
    std::vector<VkDescriptorSet> sets(count);
    sets.reserve(set_count_ + count);
    check(device_.vk.vkAllocateDescriptorSets(device_.handle, &info, sets.data()), "vkAllocateDescriptorSets");
    pools_.push_back(std::move(pool));
    free_sets_ = std::move(sets);
    set_count_ += count;
}

// The others delegate to this one, so the destructor returns the set if they throw.
BindGroup::BindGroup(BindGroupLayout& layout)
    : layout_(layout), set_(layout.empty() ? VK_NULL_HANDLE : layout.take_set()) {}

BindGroup::BindGroup(const Device& device, Objects& objects, const pgfx_bind_group_desc& desc)
    : BindGroup(objects.layouts[desc.layout]) {
    for (const pgfx_bind_entry& entry : sdk::entries(desc)) {
        write(device, objects, entry);
    }
    if (set_ != VK_NULL_HANDLE) {
        device.name(VK_OBJECT_TYPE_DESCRIPTOR_SET, set_, desc.label);
    }
}

BindGroup::BindGroup(const Device& device, BindGroupLayout& layout, OwnedImageView view, VkImageLayout image_layout,
                     VkSampler sampler)
    : BindGroup(layout) {
    const VkDescriptorImageInfo image{sampler, image_views_.emplace_back(std::move(view)), image_layout};
    const VkWriteDescriptorSet update{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      .dstSet = set_,
                                      .descriptorCount = 1,
                                      .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                      .pImageInfo = &image};
    device.vk.vkUpdateDescriptorSets(device.handle, 1, &update, 0, nullptr);
}

BindGroup::~BindGroup() {
    if (set_ != VK_NULL_HANDLE) {
        layout_.give_back(set_);
    }
}

void BindGroup::write(const Device& device, const Objects& objects, const pgfx_bind_entry& entry) {
    const VkDescriptorType type = layout_.type_of(entry.binding);
    VkDescriptorImageInfo image{};
    VkDescriptorBufferInfo range{};
    VkBufferView texels = VK_NULL_HANDLE;
    if (const SharedSampler* sampler = objects.samplers.find(entry.sampler)) {
        image.sampler = **sampler;
    }
    if (const Texture* texture = objects.find(entry.texture)) {
        const VkImageUsageFlags usage =
            type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT;
        image.imageView = image_views_.emplace_back(texture->make_view(entry.view, usage));
        image.imageLayout = texture->sampled_layout();
    }
    if (const Buffer* buffer = objects.buffers.find(entry.buffer)) {
        range = {buffer->handle, entry.offset, entry.size};
    }
    if (type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER) {
        const VkBufferViewCreateInfo info{
            .buffer = range.buffer, .format = to_vulkan(entry.format), .offset = range.offset, .range = range.range};
        texels = buffer_views_.emplace_back(create(device, info));
    }
    const VkWriteDescriptorSet update{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      .dstSet = set_,
                                      .dstBinding = entry.binding,
                                      .dstArrayElement = entry.element,
                                      .descriptorCount = 1,
                                      .descriptorType = type,
                                      .pImageInfo = &image,
                                      .pBufferInfo = &range,
                                      .pTexelBufferView = &texels};
    device.vk.vkUpdateDescriptorSets(device.handle, 1, &update, 0, nullptr);
}

} // namespace pgfx::vulkan
