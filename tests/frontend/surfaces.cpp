// Windows, through a backend's own surfaces and through the stand-in.
#include "fake_window.hpp"
#include "rig.hpp"
#include "scripted_backend.hpp"

#include <boost/test/unit_test.hpp>

namespace pgfx::test {
namespace {

struct WindowRig : FakeWindow, Rig {
    explicit WindowRig(const char* backend = "mock", uint64_t memory_budget = 0)
        : Rig({.backend = backend, .memory_budget = memory_budget}) {}

    // "WIDTH x HEIGHT" of the texture, which is then drawn in, or the error.
    std::string draw() {
        begin_frame();
        uint32_t texture_width = 0;
        uint32_t texture_height = 0;
        const pgfx_result result = pgfx_acquire_surface_texture(frame, window, &image, &texture_width, &texture_height);
        const std::string outcome = result == PGFX_OK
                                        ? std::to_string(texture_width) + " x " + std::to_string(texture_height)
                                        : error_of(result);
        if (result == PGFX_OK) {
            begin_pass(image);
        }
        end_frame();
        return outcome;
    }

    void acquire() {
        begin_frame();
        ok(pgfx_acquire_surface_texture(frame, window, &image, nullptr, nullptr));
    }

    pgfx_surface_info info() const {
        pgfx_surface_info result{};
        ok(pgfx_get_surface_info(device, window, &result));
        return result;
    }

    const pgfx_surface window = surface(desc());
    pgfx_texture image{};
};

} // namespace

BOOST_AUTO_TEST_SUITE(surfaces)

BOOST_AUTO_TEST_CASE(the_stand_in_reads_each_frame_back_into_the_window) {
    WindowRig rig;
    const pgfx_surface_info info = rig.info();
    BOOST_CHECK(info.format == PGFX_FORMAT_BGRA8_UNORM && info.width == 8 && info.refresh_millihertz == 59940);
    expect_lines({rig.draw(), rig.draw()}, {"8 x 8", "8 x 8"});
    BOOST_CHECK_EQUAL(rig.pictures, 2U);
    const std::string read = "read_texture 0 level=0 x=0 y=0 z=0 width=8 height=8 depth=1 row_pitch=64 size=480";
    expect_lines(rig.log({"read_", "wait_", "clear_"}), {"wait_frame 1", read, "wait_frame 2", read});
    BOOST_CHECK_EQUAL(rig.call_count("create_texture"), 1U);
}

BOOST_AUTO_TEST_CASE(a_window_may_be_resized_minimised_and_closed) {
    script_backend("mock").surface_format = PGFX_FORMAT_BGRA8_UNORM;
    for (const char* backend : {"mock", "scripted"}) {
        WindowRig rig(backend);
        for (rig.width = 1; rig.width <= FakeWindow::most_side; ++rig.width) {
            BOOST_CHECK_EQUAL(rig.draw(), std::to_string(rig.width) + " x 8");
        }
        BOOST_CHECK_LE(rig.live_objects(), 2U);
        rig.width = 0;
        BOOST_CHECK_EQUAL(rig.draw(), "not_ready");
        rig.width = 4;
        ok(pgfx_resize_surface(rig.device, rig.window, 0, 0));
        BOOST_CHECK_EQUAL(rig.draw(), "not_ready");
        ok(pgfx_resize_surface(rig.device, rig.window, 4, 8));
        BOOST_CHECK_EQUAL(rig.draw(), "4 x 8");

        rig.mock->set_pace(rig.mock->device, PGFX_MOCK_FINISH_WHEN_AWAITED);
        rig.draw();
        ok(pgfx_destroy_surface(rig.device, rig.window));
        BOOST_CHECK(!rig.taken && rig.live_objects() == 0);
    }
}

BOOST_AUTO_TEST_CASE(a_window_that_goes_mid_frame_fails_only_the_next_acquire) {
    WindowRig rig;
    rig.acquire();
    rig.gone = true;
    rig.end_frame();
    BOOST_CHECK_EQUAL(rig.draw(), "surface_unavailable");
    BOOST_CHECK_EQUAL(rig.pictures, 0U);
}

BOOST_AUTO_TEST_CASE(a_surface_destroyed_mid_frame_lets_go_of_its_window_as_the_frame_ends) {
    WindowRig rig;
    rig.acquire();
    ok(pgfx_destroy_surface(rig.device, rig.window));
    rig.begin_pass(rig.image);
    rig.end_frame();
    BOOST_CHECK(!rig.taken && rig.pictures == 0);
}

BOOST_AUTO_TEST_CASE(it_lets_go_even_if_that_frame_is_lost) {
    for (const char* function : {"end_frame", "wait_frame"}) {
        FakeWindow other;
        WindowRig rig;
        const pgfx_surface destroyed = rig.surface(other.desc());
        rig.acquire();
        ok(pgfx_acquire_surface_texture(rig.frame, destroyed, &rig.image, nullptr, nullptr));
        ok(pgfx_destroy_surface(rig.device, destroyed));
        rig.mock->fail_call(rig.mock->device, function, 1, PGFX_ERROR_DEVICE_LOST);
        BOOST_CHECK_EQUAL(error_of(pgfx_end_frame(rig.frame, nullptr)), "device_lost");
        BOOST_CHECK_MESSAGE(!other.taken, "after a loss in " << function);
    }
}

BOOST_AUTO_TEST_CASE(destroying_a_surface_waits_for_the_frames_that_a_failed_device_still_runs) {
    Script& script = script_backend("mock");
    script.surface_format = PGFX_FORMAT_BGRA8_UNORM;
    WindowRig rig("scripted");
    rig.mock->set_pace(rig.mock->device, PGFX_MOCK_FINISH_WHEN_AWAITED);
    rig.draw();
    rig.begin_frame();
    script.refuses_next_frame = true;
    BOOST_CHECK_EQUAL(error_of(pgfx_end_frame(rig.frame, nullptr)), "device_lost");
    rig.log();
    ok(pgfx_destroy_surface(rig.device, rig.window));
    expect_lines(rig.log(), {"wait_frame 1", "destroy_texture 0"});
    BOOST_CHECK(std::string(pgfx_last_error()->message).starts_with("end_frame: "));
    rig.mock->finish_frames(rig.mock->device, 2);
}

BOOST_AUTO_TEST_CASE(an_acquire_waits_for_the_memory_that_ended_frames_hold) {
    WindowRig rig("mock", 8 * 8 * 4 + 99);
    rig.mock->set_pace(rig.mock->device, PGFX_MOCK_FINISH_WHEN_AWAITED);
    const pgfx_buffer buffer = rig.buffer(100);
    rig.begin_frame();
    ok(pgfx_fill_buffer(rig.frame, buffer, 0, 0, 1));
    ok(pgfx_destroy_buffer(rig.device, buffer));
    expect_lines({rig.draw(), rig.draw()}, {"over_budget", "8 x 8"});
}

BOOST_AUTO_TEST_CASE(the_texture_is_the_frames_and_is_defined_even_if_that_is_cancelled) {
    script_backend("mock").surface_format = PGFX_FORMAT_RGBA8_UNORM;
    WindowRig rig("scripted");
    rig.acquire();
    const pgfx_texture first = rig.image;
    rig.acquire();
    BOOST_CHECK_EQUAL(rig.image.id, first.id);
    BOOST_CHECK_EQUAL(error_of(pgfx_destroy_texture(rig.device, first)), "not_owner");
    rig.begin_pass(first);
    rig.cancel_frame();
    pgfx_texture_desc desc{};
    BOOST_CHECK_EQUAL(error_of(pgfx_get_texture_desc(rig.device, first, &desc)), "stale_handle");
    expect_lines(rig.calls({"clear_", "begin_render", "read_"}), {"clear_texture"});
}

BOOST_AUTO_TEST_CASE(a_window_that_the_backend_cannot_show_goes_to_the_stand_in) {
    script_backend("mock") = {.surface_format = PGFX_FORMAT_BGRA8_UNORM, .surface_result = PGFX_ERROR_UNSUPPORTED};
    WindowRig rig("scripted");
    rig.draw();
    BOOST_CHECK_EQUAL(rig.pictures, 1U);
}

BOOST_AUTO_TEST_CASE(a_window_moves_with_a_switch_and_keeps_its_format) {
    Script& script = script_backend("mock");
    script.surface_format = PGFX_FORMAT_RGBA8_UNORM;
    WindowRig rig("scripted");
    rig.draw();
    BOOST_CHECK_EQUAL(rig.pictures, 0U);
    ok(rig.switch_to("mock"));
    rig.draw();
    BOOST_CHECK_EQUAL(rig.pictures, 1U);

    script.surface_result = PGFX_ERROR_UNAVAILABLE;
    BOOST_CHECK_EQUAL(error_of(rig.switch_to("scripted")), "surface_unavailable");
    BOOST_CHECK(rig.taken);
    script = {.surface_format = PGFX_FORMAT_BGRA8_UNORM};
    ok(rig.switch_to("scripted"));
    rig.draw();
    BOOST_CHECK(rig.pictures == 2 && rig.info().format == PGFX_FORMAT_RGBA8_UNORM);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::test
