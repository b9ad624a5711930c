// `memory_budget`, and how much of the machine a device takes by default.
#include "fake_window.hpp"
#include "rig.hpp"
#include "scratch_folder.hpp"

#include <polygfx/sdk/machine.hpp>

#include <boost/test/unit_test.hpp>

namespace pgfx::test {
namespace {

constexpr uint64_t gibibyte = uint64_t{1} << 30;

std::string try_buffer(pgfx_device device, const pgfx_buffer_desc& desc) {
    pgfx_buffer buffer{};
    return error_of(pgfx_create_buffer(device, &desc, &buffer));
}

struct FakeGroups : ScratchFolder {
    sdk::ControlGroups groups{path("membership"), path("")};
};

} // namespace

BOOST_AUTO_TEST_SUITE(budget)

BOOST_AUTO_TEST_CASE(every_holder_of_memory_counts_until_it_is_gone) {
    FakeWindow window;
    Rig rig({.backend = "mock,mock"});
    const pgfx_buffer buffer = rig.buffer(100);
    const pgfx_texture texture = rig.target(Rig::color_format, 2);
    ok(rig.write(buffer, 0, 40));
    uint64_t expected = 100 + (64 + 16) * 4 + 40;
    BOOST_CHECK_EQUAL(rig.statistics().memory_bytes, expected);

    const pgfx_surface surface = rig.surface(window.desc());
    pgfx_texture image{};
    rig.begin_frame();
    ok(pgfx_acquire_surface_texture(rig.frame, surface, &image, nullptr, nullptr));
    ok(pgfx_fill_buffer(rig.frame, buffer, 0, 0, 1));
    ok(pgfx_destroy_buffer(rig.device, buffer));
    expected += 8 * 8 * 4;
    BOOST_CHECK_EQUAL(rig.statistics().memory_bytes, expected);
    rig.end_frame();

    const pgfx_render_bundle bundle = Rig::end_bundle(rig.begin_bundle());
    BOOST_CHECK_EQUAL(rig.statistics().memory_bytes,
                      expected - 140 + sizeof(pgfx_cmd_set_push_constants) + PGFX_MAX_PUSH_CONSTANT_BYTES);
    ok(pgfx_destroy_render_bundle(rig.device, bundle));
    ok(pgfx_destroy_texture(rig.device, texture));
    ok(pgfx_destroy_surface(rig.device, surface));
    BOOST_CHECK_EQUAL(rig.statistics().memory_bytes, 0U);
}

BOOST_AUTO_TEST_CASE(it_can_be_filled_to_the_byte_by_all_owners_together) {
    Rig rig({.backend = "mock", .memory_budget = 1000});
    pgfx_device owner{};
    ok(pgfx_create_owner(rig.device, nullptr, &owner));
    rig.target();
    const pgfx_texture_desc texture_desc{.width = 1};
    const pgfx_encoder encoder = rig.begin_bundle();
    pgfx_texture texture{};
    pgfx_render_bundle bundle{};
    expect_lines({try_buffer(owner, {.size = 745}), try_buffer(owner, {.size = 744}),
                  error_of(pgfx_create_texture(rig.device, &texture_desc, &texture)),
                  error_of(pgfx_end_render_bundle(encoder, &bundle)), error_of(pgfx_close_device(owner)),
                  error_of(pgfx_end_render_bundle(encoder, &bundle))},
                 {"over_budget", "ok", "over_budget", "over_budget", "ok", "ok"});
}

BOOST_AUTO_TEST_CASE(an_ended_frame_is_awaited_for_what_it_holds_and_an_open_one_is_not) {
    Rig rig({.backend = "mock", .memory_budget = 1000});
    rig.mock->set_pace(rig.mock->device, PGFX_MOCK_FINISH_WHEN_AWAITED);
    const pgfx_buffer buffer = rig.buffer(600);
    rig.begin_frame();
    ok(pgfx_fill_buffer(rig.frame, buffer, 0, 0, 1));
    ok(pgfx_destroy_buffer(rig.device, buffer));
    BOOST_CHECK_EQUAL(try_buffer(rig.device, {.size = 600}), "over_budget");
    rig.end_frame();
    BOOST_CHECK_EQUAL(rig.statistics().memory_bytes, 600U);
    BOOST_CHECK_EQUAL(try_buffer(rig.device, {.size = 600}), "ok");
}

BOOST_AUTO_TEST_CASE(a_write_whose_recovery_copy_does_not_fit_is_refused_unsent) {
    Rig rig({.backend = "mock,mock", .memory_budget = 1000});
    const char data[400] = {};
    const pgfx_buffer buffer = rig.buffer(400);
    const pgfx_texture layers = rig.texture({.width = 25, .layers = 4});
    rig.log();
    expect_lines({error_of(pgfx_write_texture(rig.device, layers, nullptr, nullptr, data, sizeof data)),
                  try_buffer(rig.device, {.size = 104, .data = data}), error_of(rig.write(buffer, 200, 1))},
                 {"over_budget", "over_budget", "over_budget"});
    BOOST_CHECK_EQUAL(pgfx_last_error()->message,
                      "write_buffer: it needs 204 bytes, and 800 are in use of the 1000 that `memory_budget` allows; "
                      "recovery copies would take 204, which `no_recovery_copies` saves");
    expect_lines(rig.log(), {});
    ok(rig.write(buffer, 0, 200));
    BOOST_CHECK_EQUAL(rig.statistics().memory_bytes, 1000U);
}

BOOST_AUTO_TEST_CASE(a_switch_to_a_list_needs_room_for_the_copies) {
    Rig rig({.backend = "mock", .memory_budget = 1000});
    ok(rig.write(rig.buffer(600), 0, 600));
    BOOST_CHECK_EQUAL(error_of(rig.switch_to("mock-minimal,nonesuch")), "no_backend");
    BOOST_CHECK(std::string(pgfx_last_error()->message).find("`memory_budget`") != std::string::npos);
    BOOST_CHECK_EQUAL(rig.statistics().memory_bytes, 600U);
    ok(rig.switch_to("mock-minimal"));
}

BOOST_AUTO_TEST_CASE(a_switch_that_lacks_room_for_some_copies_keeps_none) {
    Rig rig({.backend = "mock,mock", .memory_budget = 1000});
    const pgfx_buffer buffer = rig.buffer(300);
    const pgfx_texture target = rig.target();
    rig.begin_frame();
    ok(pgfx_fill_buffer(rig.frame, buffer, 0, 0, 1));
    const pgfx_render_pass_desc pass_desc{.colors = {{.texture = target}}};
    pgfx_encoder pass{};
    ok(pgfx_begin_render_pass(rig.frame, &pass_desc, &pass));
    ok(pgfx_end_pass(pass));
    rig.end_frame();
    BOOST_CHECK_EQUAL(error_of(rig.switch_to("mock,nonesuch")), "no_backend");
    BOOST_CHECK(std::string(pgfx_last_error()->message).find("`memory_budget`") != std::string::npos);
    BOOST_CHECK_EQUAL(rig.statistics().memory_bytes, 300U + 8 * 8 * 4);
}

// Nothing here is touched, so the kernel would grant all of it.
BOOST_AUTO_TEST_CASE(by_default_software_holds_three_quarters_of_the_usable_memory) {
    const uint64_t whole_buffers = sdk::usable_memory() / 4 * 3 / gibibyte;
    Rig rig({.backend = "mock:log=off", .log_level = PGFX_LOG_OFF});
    for (uint64_t count = 0; count < whole_buffers; ++count) {
        rig.buffer(gibibyte);
    }
    const pgfx_buffer one_too_many = rig.buffer(gibibyte);
    BOOST_CHECK_EQUAL(error_of(rig.switch_to("software")), "over_budget");
    ok(pgfx_destroy_buffer(rig.device, rig.buffer(gibibyte)));
    ok(pgfx_destroy_buffer(rig.device, one_too_many));
    ok(rig.switch_to("software"));
    BOOST_CHECK_EQUAL(try_buffer(rig.device, {.size = gibibyte}), "over_budget");
}

BOOST_AUTO_TEST_CASE(software_keeps_decoded_copies_within_half_of_it) {
    const Rig rig({.backend = "software", .log_level = PGFX_LOG_OFF});
    const pgfx_texture_desc desc{.width = 8192, .height = 8192, .format = PGFX_FORMAT_BC1_UNORM};
    pgfx_texture last{};
    uint64_t decoded = 0;
    while (pgfx_create_texture(rig.device, &desc, &last) == PGFX_OK) {
        decoded += gibibyte / 4;
    }
    BOOST_CHECK(std::string(pgfx_last_error()->message).find("decoded copies") != std::string::npos);
    BOOST_CHECK_LE(decoded, sdk::usable_memory() / 2);
    ok(pgfx_destroy_texture(rig.device, last));
    rig.texture(desc);
}

BOOST_AUTO_TEST_CASE(threads_follow_the_affinity_mask) {
    cpu_set_t before;
    cpu_set_t one;
    BOOST_REQUIRE(sched_getaffinity(0, sizeof before, &before) == 0);
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    BOOST_REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);
    pgfx_device_info info{};
    ok(pgfx_get_device_info(Rig({.backend = "software"}).device, &info));
    BOOST_CHECK(std::string(info.adapter.name).ends_with(", 1 thread)"));
    sched_setaffinity(0, sizeof before, &before);
}

BOOST_FIXTURE_TEST_CASE(the_least_limit_among_a_groups_ancestors_counts, FakeGroups) {
    write("membership", "0::/outer/inner\n");
    write("outer/inner/cpu.max", "max 100000\n");
    write("outer/inner/memory.max", "max\n");
    BOOST_CHECK(!groups.processors() && !groups.memory());
    write("outer/cpu.max", "150000 100000\n");
    write("cpu.max", "800000 100000\n");
    write("outer/memory.max", "9000000000\n");
    write("memory.max", "8000000000\n");
    BOOST_CHECK(groups.processors() == 2U && groups.memory() == 8000000000U);
}

BOOST_FIXTURE_TEST_CASE(version_one_groups_are_read_too, FakeGroups) {
    write("membership", "6:memory:/\n5:cpuset:/job\n4:cpu,cpuacct:/job\n");
    write("cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
    write("cpu,cpuacct/job/cpu.cfs_quota_us", "-1\n");
    BOOST_CHECK(!groups.processors());
    write("cpu,cpuacct/job/cpu.cfs_quota_us", "300000\n");
    write("memory/memory.limit_in_bytes", "1048576\n");
    BOOST_CHECK(groups.processors() == 3U && groups.memory() == 1048576U);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::test
