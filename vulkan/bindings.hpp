// Bind groups and their layouts, as descriptor sets.
#pragma once

#include "device.hpp"

#include <polygfx/bindings.h>

namespace pgfx::vulkan {

struct Objects;

// Also the source of its groups' sets. They are all alike, so a pool never fragments and a returned one is used again.
class BindGroupLayout {
public:
    BindGroupLayout(const Device& device, const pgfx_bind_group_layout_desc& desc);

    [[nodiscard]] VkDescriptorSetLayout handle() const { return handle_; }
    [[nodiscard]] bool empty() const { return bindings_.empty(); }
    [[nodiscard]] VkDescriptorType type_of(uint32_t binding) const;
    // How many buffers and textures a fragment shader may write.
    [[nodiscard]] uint32_t fragment_outputs() const { return fragment_outputs_; }

    VkDescriptorSet take_set();
    void give_back(VkDescriptorSet set) noexcept { free_sets_.push_back(set); }

private:
    void add_pool();

    const Device& device_;
    std::vector<VkDescriptorSetLayoutBinding> bindings_;
    OwnedDescriptorSetLayout handle_;
    std::vector<OwnedDescriptorPool> pools_;
    std::vector<VkDescriptorSet> free_sets_; // With room for every set.
    uint32_t set_count_ = 0;
    uint32_t fragment_outputs_ = 0;
};

class BindGroup {
public:
    BindGroup(const Device& device, Objects& objects, const pgfx_bind_group_desc& desc);
    // Of one combined texture and sampler at binding 0, for the backend's own drawing.
    BindGroup(const Device& device, BindGroupLayout& layout, OwnedImageView view, VkImageLayout image_layout,
              VkSampler sampler);
    BindGroup(const BindGroup&) = delete;
    BindGroup& operator=(const BindGroup&) = delete;
    ~BindGroup();

    // Null if the layout is empty.
    [[nodiscard]] VkDescriptorSet set() const { return set_; }

private:
    explicit BindGroup(BindGroupLayout& layout);
    void write(const Device& device, const Objects& objects, const pgfx_bind_entry& entry);

    BindGroupLayout& layout_;
    VkDescriptorSet set_;
    std::vector<OwnedImageView> image_views_;
    std::vector<OwnedBufferView> buffer_views_;
};

} // namespace pgfx::vulkan
