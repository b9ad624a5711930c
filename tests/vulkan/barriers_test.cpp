// The expected barriers follow the chapter "Synchronization and Cache Control" of the Vulkan specification.
#include "barriers.hpp"

#include <boost/test/unit_test.hpp>

#include <cstring>

using namespace pgfx::vulkan;

namespace {

constexpr VkPipelineStageFlags2 vertex = VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT;
constexpr VkPipelineStageFlags2 fragment = VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT;
constexpr VkImageLayout read_only = VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL;
constexpr Need vertex_sample{vertex, VK_ACCESS_2_SHADER_READ_BIT, read_only};
constexpr Need fragment_sample{fragment, VK_ACCESS_2_SHADER_READ_BIT, read_only};
constexpr Need vertex_uniform{vertex, VK_ACCESS_2_UNIFORM_READ_BIT};

constexpr VkImageSubresourceRange part(uint32_t level, uint32_t levels, uint32_t layer, uint32_t layers,
                                       VkImageAspectFlags aspect = VK_IMAGE_ASPECT_DEPTH_BIT) {
    return {aspect, level, levels, layer, layers};
}

constexpr VkImageSubresourceRange whole = part(0, 3, 0, 4);

bool covers(const VkImageMemoryBarrier2& barrier, const VkImageSubresourceRange& range) {
    return std::memcmp(&barrier.subresourceRange, &range, sizeof range) == 0;
}

struct Tracker {
    // Each of these is one scope. The barrier is all zero if there is none.
    VkMemoryBarrier2 use(const Need& need) {
        barriers.add(buffer, need);
        return close_buffer();
    }

    VkMemoryBarrier2 copy_to(VkDeviceSize offset, VkDeviceSize size) {
        barriers.add_copy_to(buffer, offset, size);
        return close_buffer();
    }

    std::vector<VkImageMemoryBarrier2> use(const VkImageSubresourceRange& range, const Need& need) {
        barriers.add(image, range, need);
        const VkDependencyInfo* info = barriers.close();
        return info == nullptr ? std::vector<VkImageMemoryBarrier2>()
                               : std::vector(info->pImageMemoryBarriers,
                                             info->pImageMemoryBarriers + info->imageMemoryBarrierCount);
    }

    VkMemoryBarrier2 close_buffer() {
        const VkDependencyInfo* info = barriers.close();
        return info != nullptr ? *info->pMemoryBarriers : VkMemoryBarrier2{};
    }

    Barriers barriers;
    BufferHistory buffer;
    ImageHistory image{VK_NULL_HANDLE, true, 3, 4, true};
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(barrier_tracker, Tracker)

BOOST_AUTO_TEST_CASE(a_read_waits_for_a_write_once) {
    BOOST_CHECK(use(copy_write).srcStageMask == 0);
    const VkMemoryBarrier2 barrier = use(vertex_uniform);
    BOOST_CHECK(barrier.srcStageMask == copy_write.stages && barrier.srcAccessMask == copy_write.access);
    BOOST_CHECK(barrier.dstStageMask == vertex && barrier.dstAccessMask == vertex_uniform.access);
    BOOST_CHECK(use(vertex_uniform).srcStageMask == 0);
}

BOOST_AUTO_TEST_CASE(a_write_is_made_visible_to_every_pair_of_stage_and_access) {
    use(copy_write);
    use(vertex_uniform);
    const VkMemoryBarrier2 second = use(fragment_sample);
    const VkMemoryBarrier2 third = use({fragment, vertex_uniform.access});
    const auto serves_third = [](const VkMemoryBarrier2& barrier) {
        return (barrier.dstStageMask & fragment) != 0 && (barrier.dstAccessMask & vertex_uniform.access) != 0;
    };
    BOOST_CHECK(serves_third(second) || serves_third(third));
}

BOOST_AUTO_TEST_CASE(a_write_waits_for_every_reader) {
    use(vertex_uniform);
    use(fragment_sample);
    const VkMemoryBarrier2 barrier = use(copy_write);
    BOOST_CHECK(barrier.srcStageMask == (vertex | fragment) && barrier.srcAccessMask == 0);
}

BOOST_AUTO_TEST_CASE(copies_into_a_buffer_wait_only_if_they_may_overlap) {
    copy_to(16, 16);
    BOOST_CHECK(copy_to(32, 16).srcStageMask == 0);
    BOOST_CHECK(copy_to(0, 16).srcStageMask == 0);
    BOOST_CHECK(copy_to(47, 4).srcAccessMask == copy_write.access);
    use(copy_write);
    BOOST_CHECK(copy_to(100, 4).srcAccessMask == copy_write.access);
    use(vertex_uniform);
    BOOST_CHECK((copy_to(200, 4).srcStageMask & vertex) != 0);
}

BOOST_AUTO_TEST_CASE(subresources_and_aspects_have_their_own_layouts) {
    use(whole, fragment_sample);
    const auto one = use(part(1, 1, 2, 1), copy_write);
    BOOST_CHECK(one.size() == 1 && covers(one[0], part(1, 1, 2, 1)) && one[0].oldLayout == read_only);
    BOOST_CHECK(use(part(0, 1, 0, 4), fragment_sample).empty());
    BOOST_CHECK(use(part(0, 1, 0, 1, VK_IMAGE_ASPECT_STENCIL_BIT), copy_write).at(0).oldLayout ==
                VK_IMAGE_LAYOUT_UNDEFINED);
    const auto back = use(whole, fragment_sample);
    BOOST_CHECK(back.size() == 1 && covers(back[0], part(1, 1, 2, 1)) && back[0].oldLayout == copy_write.layout);
}

BOOST_AUTO_TEST_CASE(a_write_to_stencil_waits_for_the_readers_of_depth) {
    const VkImageSubresourceRange stencil = part(0, 3, 0, 4, VK_IMAGE_ASPECT_STENCIL_BIT);
    use(stencil, copy_write);
    use(whole, vertex_sample);
    barriers.add(image, stencil, copy_write);
    BOOST_CHECK((close_buffer().srcStageMask & vertex) != 0);
    barriers.add(image, whole, vertex_sample);
    BOOST_CHECK(close_buffer().srcAccessMask == VK_ACCESS_2_TRANSFER_WRITE_BIT);
}

BOOST_AUTO_TEST_CASE(neighbours_with_one_history_share_a_barrier) {
    use(part(0, 1, 0, 4), copy_write);
    const auto both = use(whole, fragment_sample);
    BOOST_CHECK(both.size() == 2 && covers(both[0], part(0, 1, 0, 4)) && covers(both[1], part(1, 2, 0, 4)));
}

BOOST_AUTO_TEST_CASE(overlapping_uses_in_one_scope_change_a_layout_once_for_both) {
    use(whole, copy_write);
    barriers.add(image, part(0, 1, 0, 1), vertex_sample);
    const auto one = use(part(0, 1, 0, 1), fragment_sample);
    BOOST_CHECK(one.size() == 1 && one[0].dstStageMask == (vertex | fragment));
}

BOOST_AUTO_TEST_CASE(a_reader_in_a_new_stage_waits_for_the_change_of_layout) {
    use(whole, copy_write);
    use(whole, fragment_sample);
    const auto later = use(whole, vertex_sample);
    BOOST_CHECK(later.size() == 1 && later[0].srcStageMask == fragment && (later[0].dstStageMask & vertex) != 0);
    BOOST_CHECK(later.at(0).oldLayout == read_only && later[0].newLayout == read_only);
}

BOOST_AUTO_TEST_CASE(an_overwrite_drops_the_contents_but_still_waits) {
    use(whole, fragment_sample);
    Need overwrite = copy_write;
    overwrite.overwrites = true;
    const VkImageMemoryBarrier2 barrier = use(whole, overwrite).at(0);
    BOOST_CHECK(barrier.oldLayout == VK_IMAGE_LAYOUT_UNDEFINED && barrier.srcStageMask == fragment);
}

BOOST_AUTO_TEST_SUITE_END()
