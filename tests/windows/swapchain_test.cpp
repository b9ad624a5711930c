// The Vulkan backend's answers to a driver's swapchains. CTest runs this suite on tests/vulkan/strict_driver.cpp.
#include "../vulkan/validated.hpp"
#include "desktops.hpp"

#include <cstdlib>

namespace windows {
namespace {

void make_driver(const char* traits) {
    setenv("POLYGFX_STRICT_DRIVER", traits, 1);
}

struct Presenter {
    explicit Presenter(const char* traits, System system = System::xcb)
        : desktop(start_desktop(system)), window(desktop->open_window(64, 48)) {
        make_driver(traits);
        surface = device.create_surface(window->desc());
    }

    // One frame. Gives the width of its texture, which is zero if there was none.
    uint32_t show() const {
        pgfx::Frame frame = device.begin_frame();
        const pgfx::SurfaceTexture target = frame.acquire(surface);
        if (target) {
            frame.begin_render_pass({.colors = {{.texture = target}}}).end();
        }
        frame.end();
        return target.width;
    }

    // The number of swapchains that have been made by the end of some frames, each of which gets a texture.
    uint64_t swapchains_after(int frames) const {
        for (int frame = 0; frame < frames; ++frame) {
            BOOST_CHECK_EQUAL(show(), 64);
        }
        return device.counter("swapchains");
    }

    std::unique_ptr<Desktop> desktop;
    std::unique_ptr<Window> window;
    Validated device{"vulkan"};
    pgfx::Surface surface;
};

} // namespace

BOOST_AUTO_TEST_SUITE(swapchains, *boost::unit_test::disabled())

BOOST_AUTO_TEST_CASE(one_that_turns_suboptimal_is_remade_once) {
    const Presenter presenter("");
    BOOST_CHECK_EQUAL(presenter.swapchains_after(2), 1);
    make_driver("suboptimal");
    BOOST_CHECK_EQUAL(presenter.swapchains_after(10), 2);
}

BOOST_AUTO_TEST_CASE(one_that_is_out_of_date_is_remade_and_fails_no_frame) {
    const Presenter presenter("stale");
    BOOST_CHECK_EQUAL(presenter.swapchains_after(3), 3);
    make_driver("outdated");
    BOOST_CHECK_EQUAL(presenter.show(), 0);
    make_driver("");
    BOOST_CHECK_EQUAL(presenter.swapchains_after(10), 6);
}

BOOST_AUTO_TEST_CASE(an_acquire_that_times_out_gives_nothing_and_keeps_the_swapchain) {
    const Presenter presenter("occluded");
    BOOST_CHECK_EQUAL(presenter.show(), 0);
    make_driver("");
    BOOST_CHECK_EQUAL(presenter.swapchains_after(10), 1);
}

BOOST_AUTO_TEST_CASE(the_frontend_stands_in_for_a_queue_that_cannot_present) {
    BOOST_CHECK_EQUAL(Presenter("headless").swapchains_after(2), 0);
}

BOOST_AUTO_TEST_CASE(images_are_no_smaller_than_the_driver_allows) {
    const Presenter presenter("roomy", System::wayland);
    presenter.window->resize(presenter.surface, 8, 8);
    BOOST_CHECK_EQUAL(presenter.show(), 32);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace windows
