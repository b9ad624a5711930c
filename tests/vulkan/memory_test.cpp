#include "buffer.hpp"

#include <boost/test/unit_test.hpp>

#include <random>

using namespace pgfx::vulkan;

BOOST_AUTO_TEST_SUITE(range_allocator)

BOOST_AUTO_TEST_CASE(takes_the_tightest_hole) {
    RangeAllocator ranges(100);
    for (const uint64_t size : {30, 10, 20, 10}) {
        ranges.take(size, 1);
    }
    ranges.give_back(0, 30);
    ranges.give_back(40, 20);
    BOOST_CHECK(ranges.take(15, 1) == 40U);
    BOOST_CHECK(!ranges.take(31, 1));
}

BOOST_AUTO_TEST_CASE(keeps_the_padding_before_an_aligned_range) {
    RangeAllocator ranges(128);
    ranges.take(1, 1);
    BOOST_CHECK(!ranges.take(65, 64));
    BOOST_CHECK(ranges.take(64, 64) == 64U);
    BOOST_CHECK(ranges.take(63, 1) == 1U);
}

BOOST_AUTO_TEST_CASE(never_overlaps_and_merges_back_into_one) {
    constexpr uint64_t total = 1 << 16;
    RangeAllocator ranges(total);
    std::vector<std::pair<uint64_t, uint64_t>> taken;
    std::mt19937 random(2);
    for (int step = 0; step < 5000; ++step) {
        const uint64_t size = 1 + random() % 2000;
        const uint64_t alignment = uint64_t{1} << random() % 9;
        if (const auto offset = ranges.take(size, alignment)) {
            const auto overlaps = [&](const auto& other) {
                return *offset < other.first + other.second && other.first < *offset + size;
            };
            BOOST_REQUIRE(*offset % alignment == 0 && *offset + size <= total &&
                          std::none_of(taken.begin(), taken.end(), overlaps));
            taken.emplace_back(*offset, size);
        } else {
            std::swap(taken[random() % taken.size()], taken.back());
            ranges.give_back(taken.back().first, taken.back().second);
            taken.pop_back();
        }
    }
    for (const auto& [offset, size] : taken) {
        ranges.give_back(offset, size);
    }
    BOOST_CHECK(ranges.unused());
    BOOST_CHECK(ranges.take(total, 1) == 0U);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(memory_types)

BOOST_AUTO_TEST_CASE(suit_each_placement_on_a_discrete_gpu) {
    constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    constexpr VkMemoryPropertyFlags host = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const VkPhysicalDeviceMemoryProperties memory{.memoryTypeCount = 5,
                                                  .memoryTypes = {{local | VK_MEMORY_PROPERTY_PROTECTED_BIT},
                                                                  {host | VK_MEMORY_PROPERTY_HOST_CACHED_BIT},
                                                                  {local | host},
                                                                  {host},
                                                                  {local}}};
    using Types = std::vector<uint32_t>;
    BOOST_CHECK(rank_memory_types(memory, ~0U, Placement::device) == (Types{4, 2, 1, 3}));
    BOOST_CHECK(rank_memory_types(memory, ~0U, Placement::shared) == (Types{2, 4, 1, 3}));
    BOOST_CHECK(rank_memory_types(memory, ~0U, Placement::upload) == (Types{3, 1, 2}));
    BOOST_CHECK(rank_memory_types(memory, ~0U, Placement::readback) == (Types{1, 2, 3}));
    BOOST_CHECK(rank_memory_types(memory, 0b01001, Placement::device) == (Types{3}));
}

BOOST_AUTO_TEST_CASE(a_readback_prefers_a_cache_to_coherence) {
    constexpr VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
    const VkPhysicalDeviceMemoryProperties memory{.memoryTypeCount = 2,
                                                  .memoryTypes = {{visible | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT},
                                                                  {visible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT}}};
    BOOST_CHECK(rank_memory_types(memory, ~0U, Placement::readback) == (std::vector<uint32_t>{1, 0}));
    BOOST_CHECK(rank_memory_types(memory, ~0U, Placement::upload) == (std::vector<uint32_t>{0}));
}

BOOST_AUTO_TEST_CASE(a_discrete_gpu_maps_only_buffers_that_change) {
    BOOST_CHECK(placement_of(PGFX_MEMORY_STATIC, PGFX_ADAPTER_DISCRETE, false) == Placement::device);
    BOOST_CHECK(placement_of(PGFX_MEMORY_STREAM, PGFX_ADAPTER_DISCRETE, false) == Placement::shared);
    BOOST_CHECK(placement_of(PGFX_MEMORY_STATIC, PGFX_ADAPTER_INTEGRATED, false) == Placement::shared);
    BOOST_CHECK(placement_of(PGFX_MEMORY_STREAM, PGFX_ADAPTER_INTEGRATED, true) == Placement::device);
    BOOST_CHECK(placement_of(PGFX_MEMORY_READBACK, PGFX_ADAPTER_DISCRETE, true) == Placement::readback);
}

BOOST_AUTO_TEST_SUITE_END()
