#include "raster/draw_state.hpp"
#include "runtime/thread_pool.hpp"

#include <boost/test/unit_test.hpp>

#include <sched.h>
#include <unistd.h>

#include <fstream>

using namespace pgfx::software;
namespace fs = std::filesystem;

namespace {

struct ControlGroups {
    fs::path root = fs::temp_directory_path() / ("polygfx-groups-" + std::to_string(getpid()));

    ~ControlGroups() { fs::remove_all(root); }

    void write(const fs::path& file, const char* text) const {
        fs::create_directories((root / file).parent_path());
        std::ofstream(root / file) << text;
    }

    uint32_t quota() const { return control_group_quota(root / "membership", root).value_or(0); }
};

} // namespace

BOOST_AUTO_TEST_SUITE(runtime)

BOOST_FIXTURE_TEST_CASE(the_least_quota_among_a_groups_ancestors_counts, ControlGroups) {
    write("membership", "0::/outer/inner\n");
    write("outer/inner/cpu.max", "max 100000\n");
    BOOST_TEST(quota() == 0U);
    write("outer/cpu.max", "150000 100000\n");
    write("cpu.max", "800000 100000\n");
    BOOST_TEST(quota() == 2U);
}

BOOST_FIXTURE_TEST_CASE(version_one_quotas_are_read_too, ControlGroups) {
    write("membership", "5:cpuset:/job\n4:cpu,cpuacct:/job\n");
    write("cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
    write("cpu,cpuacct/job/cpu.cfs_quota_us", "-1\n");
    BOOST_TEST(quota() == 0U);
    write("cpu,cpuacct/job/cpu.cfs_quota_us", "300000\n");
    BOOST_TEST(quota() == 3U);
}

BOOST_AUTO_TEST_CASE(threads_follow_the_affinity_mask) {
    cpu_set_t before;
    cpu_set_t one;
    BOOST_REQUIRE(sched_getaffinity(0, sizeof before, &before) == 0);
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    BOOST_REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);
    BOOST_TEST(usable_processors() == 1U);
    sched_setaffinity(0, sizeof before, &before);
}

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
