#include "raster/draw_state.hpp"
#include "runtime/thread_pool.hpp"

#include <boost/test/unit_test.hpp>

using namespace pgfx::software;

BOOST_AUTO_TEST_SUITE(runtime)

BOOST_AUTO_TEST_CASE(a_pool_runs_each_index_once_and_survives_a_failure) {
    ThreadPool pool(5);
    const auto fail = [](uint32_t, uint64_t index) {
        if (index == 70) {
            throw std::bad_alloc();
        }
    };
    BOOST_CHECK_THROW(pool.for_each(100, fail), std::bad_alloc);
    std::vector<uint32_t> visits(40);
    for (uint32_t round = 0; round < 2000; ++round) {
        pool.for_each(visits.size(), [&](uint32_t, uint64_t index) { ++visits[index]; });
    }
    BOOST_TEST(visits == std::vector<uint32_t>(40, 2000));
}

BOOST_AUTO_TEST_CASE(one_formula_gives_all_eight_comparisons) {
    constexpr uint32_t one = 0x3F800000;
    for (const uint32_t a : {0U, 1U, 2U, one - 1, one}) {
        for (const uint32_t b : {0U, 1U, 2U, one - 1, one}) {
            const std::array<bool, 8> expected = {false, (a < b), a == b, a <= b, (a > b), a != b, a >= b, true};
            for (uint32_t index = 0; index < expected.size(); ++index) {
                const auto [bias, threshold] = Comparison::of(static_cast<pgfx_compare>(PGFX_COMPARE_NEVER + index));
                BOOST_TEST((static_cast<int32_t>(a - b + static_cast<uint32_t>(bias)) > threshold) == expected[index]);
            }
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()
