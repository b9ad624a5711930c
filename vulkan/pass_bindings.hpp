// A pass's pipeline, bind groups and push constants.
#pragma once

#include "pipeline.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstring>

namespace pgfx::vulkan {

// In polygfx these outlive a change of pipeline. In Vulkan they are set through a pipeline layout, and last only while
// the layouts are compatible. So they are kept here, and sent before the draw or dispatch that needs them.
class PassBindings {
public:
    PassBindings() = default;
    explicit PassBindings(VkPipelineBindPoint point) : point_(point) {}

    void set_pipeline(const VolkDeviceTable& vk, VkCommandBuffer commands, const Pipeline& pipeline) {
        vk.vkCmdBindPipeline(commands, point_, pipeline.handle);
        const bool same_push = pipeline_ != nullptr && pipeline_->push_stages == pipeline.push_stages;
        if (!same_push) {
            unsent_begin_ = 0;
            unsent_end_ = PGFX_MAX_PUSH_CONSTANT_BYTES;
        }
        bool compatible = same_push;
        needed_groups_ = 0;
        for (uint32_t index = 0; index < PGFX_MAX_BIND_GROUPS; ++index) {
            compatible = compatible && pipeline_->set_layouts[index] == pipeline.set_layouts[index];
            unsent_groups_ |= compatible ? 0 : 1U << index;
            needed_groups_ |= pipeline.set_layouts[index] != VK_NULL_HANDLE ? 1U << index : 0;
        }
        pipeline_ = &pipeline;
    }

    void set_group(uint32_t index, VkDescriptorSet set, std::span<const uint32_t> offsets) {
        Group& group = groups_[index];
        group.set = set;
        group.offset_count = static_cast<uint32_t>(offsets.size());
        std::copy(offsets.begin(), offsets.end(), group.offsets.begin());
        unsent_groups_ |= 1U << index;
    }

    void set_push_constants(uint32_t offset, std::span<const std::byte> bytes) {
        std::memcpy(push_constants_.data() + offset, bytes.data(), bytes.size());
        unsent_begin_ = std::min(unsent_begin_, offset);
        unsent_end_ = std::max(unsent_end_, offset + static_cast<uint32_t>(bytes.size()));
    }

    void send(const VolkDeviceTable& vk, VkCommandBuffer commands) {
        for (uint32_t due = unsent_groups_ & needed_groups_; due != 0; due &= due - 1) {
            const auto index = static_cast<uint32_t>(std::countr_zero(due));
            const Group& group = groups_[index];
            vk.vkCmdBindDescriptorSets(commands, point_, pipeline_->layout, index, 1, &group.set, group.offset_count,
                                       group.offsets.data());
        }
        unsent_groups_ &= ~needed_groups_;
        if (unsent_begin_ < unsent_end_ && pipeline_->push_stages != 0) {
            vk.vkCmdPushConstants(commands, pipeline_->layout, pipeline_->push_stages, unsent_begin_,
                                  unsent_end_ - unsent_begin_, push_constants_.data() + unsent_begin_);
            unsent_begin_ = PGFX_MAX_PUSH_CONSTANT_BYTES;
            unsent_end_ = 0;
        }
    }

private:
    struct Group {
        VkDescriptorSet set = VK_NULL_HANDLE;
        uint32_t offset_count = 0;
        std::array<uint32_t, PGFX_MAX_DYNAMIC_OFFSETS> offsets{};
    };

    VkPipelineBindPoint point_ = VK_PIPELINE_BIND_POINT_GRAPHICS;
    const Pipeline* pipeline_ = nullptr;
    std::array<Group, PGFX_MAX_BIND_GROUPS> groups_{};
    uint32_t needed_groups_ = 0;
    uint32_t unsent_groups_ = 0;
    std::array<std::byte, PGFX_MAX_PUSH_CONSTANT_BYTES> push_constants_{};
    uint32_t unsent_begin_ = 0;
    uint32_t unsent_end_ = 0;
};

} // namespace pgfx::vulkan
