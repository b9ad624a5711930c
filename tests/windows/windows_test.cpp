// Real windows on the backend that POLYGFX_BACKEND names, checked from screenshots.
#include "desktops.hpp"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <filesystem>
#include <thread>
#include <tuple>

#include "quadrants.frag.h"
#include "quadrants.vert.h"

namespace windows {
namespace {

struct Picture {
    uint32_t width;
    uint32_t height;
    int level; // Of each channel that is lit, from 0 to 255.
};

// Whether the screen holds those four quadrants, each pixel in its place, and no other pixel of their colours.
bool shows(const Screenshot& shot, const Picture& picture) {
    constexpr int quadrant_channels[] = {0b100, 0b010, 0b001, 0b110};
    const auto quadrant_of = [&](const std::array<uint8_t, 4>& pixel) {
        return std::ranges::find_if(quadrant_channels,
                                    [&](int lit) {
                                        const auto is_right = [&](int channel) {
                                            return std::abs(pixel[channel] - (lit >> channel & 1) * picture.level) <= 1;
                                        };
                                        return is_right(0) && is_right(1) && is_right(2);
                                    }) -
               quadrant_channels;
    };
    size_t corner = 0;
    size_t count = 0;
    for (size_t index = 0; index < shot.pixels.size(); ++index) {
        if (const auto quadrant = quadrant_of(shot.pixels[index]); quadrant != 4) {
            corner = count++ == 0 ? index : corner;
            const size_t x = (index - corner) % shot.width;
            const size_t y = (index - corner) / shot.width;
            if (x >= picture.width || y >= picture.height ||
                quadrant != (x >= picture.width / 2) + 2 * (y >= picture.height / 2)) {
                return false;
            }
        }
    }
    return count == size_t{picture.width} * picture.height;
}

long open_files() {
    return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

struct Session {
    explicit Session(System system, pgfx_present_mode mode = {}, bool srgb = false)
        : desktop(start_desktop(system)), window(desktop->open_window(64, 48)) {
        remake_surface(mode, srgb);
    }

    ~Session() {
        surface = {};
        for (const std::string& message : device.take_validation_messages()) {
            BOOST_ERROR(message);
        }
    }

    void remake_surface(pgfx_present_mode mode, bool srgb) {
        pgfx_surface_desc desc = window->desc();
        desc.present_mode = mode;
        desc.srgb = srgb;
        surface = {};
        surface = device.create_surface(desc);
        const pgfx::ShaderModule vertex = device.create_shader_module(quadrants_vert);
        const pgfx::ShaderModule fragment = device.create_shader_module(quadrants_frag);
        pipeline = device.create_render_pipeline(
            {.vertex = {vertex}, .fragment = {fragment}, .colors = {{.format = surface.format()}}});
    }

    void draw(pgfx::Frame& frame, pgfx_texture target, float level) const {
        pgfx::RenderPass pass = frame.begin_render_pass({.colors = {{.texture = target}}});
        pass.set_pipeline(pipeline);
        pass.set_push_constants(level);
        pass.draw(3);
        pass.end();
    }

    // One frame. Gives the size of its texture, which is zero if there was none.
    std::pair<uint32_t, uint32_t> show(float level = 1) const {
        pgfx::Frame frame = device.begin_frame();
        const pgfx::SurfaceTexture target = frame.acquire(surface);
        if (target) {
            draw(frame, target, level);
        }
        frame.end();
        return {target.width, target.height};
    }

    // A picture reaches the screen some time after its frame.
    [[nodiscard]] bool comes_to_show(const Picture& picture) const {
        device.wait_idle();
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(5);
        while (std::chrono::steady_clock::now() < deadline) {
            if (shows(desktop->screenshot(), picture)) {
                return true;
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
        }
        return shows(desktop->screenshot(), picture);
    }

    std::unique_ptr<Desktop> desktop;
    std::unique_ptr<Window> window;
    pgfx::Device device = pgfx::Device::open({.driver_validation = true});
    pgfx::Surface surface;
    pgfx::RenderPipeline pipeline;
};

// Types, so that each is a test case with its name.
template <System Value>
struct On {
    static constexpr System system = Value;
};
struct Xcb : On<System::xcb> {};
struct XcbWithoutSharedMemory : On<System::xcb_without_shared_memory> {};
struct GlfwOnXlib : On<System::glfw_on_xlib> {};
struct Wayland : On<System::wayland> {};

using AllSystems = std::tuple<Xcb, XcbWithoutSharedMemory, GlfwOnXlib, Wayland>;
using MainSystems = std::tuple<GlfwOnXlib, Wayland>;
using Size = std::pair<uint32_t, uint32_t>;

} // namespace

BOOST_AUTO_TEST_CASE_TEMPLATE(the_picture_is_the_right_way_up_before_and_after_a_resize, Where, AllSystems) {
    Session session(Where::system);
    BOOST_CHECK(session.show() == Size(64, 48));
    BOOST_CHECK(session.comes_to_show({64, 48, 255}));
    for (const auto& [width, height] : {Size(130, 90), Size(34, 22)}) {
        session.window->resize(session.surface, width, height);
        const pgfx_surface_info info = session.surface.info();
        BOOST_CHECK(Size(info.width, info.height) == Size(width, height));
        BOOST_CHECK(session.show() == Size(width, height));
        BOOST_CHECK(session.comes_to_show({width, height, 255}));
    }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(each_present_mode_ends_on_the_last_frame, Where, MainSystems) {
    Session session(Where::system);
    for (const pgfx_present_mode mode : {PGFX_PRESENT_FIFO, PGFX_PRESENT_MAILBOX, PGFX_PRESENT_IMMEDIATE}) {
        session.remake_surface(mode, false);
        for (int frame = 0; frame < 8; ++frame) {
            session.show();
        }
        while (session.show(0.2F * static_cast<float>(mode)).first == 0) { // A busy compositor may hold every image.
        }
        BOOST_CHECK_MESSAGE(session.comes_to_show({64, 48, 51 * static_cast<int>(mode)}), "mode " << mode);
    }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(an_srgb_surface_encodes_once, Where, MainSystems) {
    const Session session(Where::system, PGFX_PRESENT_DEFAULT, true);
    session.show(0.5F);
    BOOST_CHECK(session.comes_to_show({64, 48, 188})); // 255 * (1.055 * 0.5 ^ (1 / 2.4) - 0.055)
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_texture_can_be_copied_to_the_window_and_back, Where, MainSystems) {
    const Session session(Where::system);
    const pgfx_texture_desc desc{
        .width = 64, .height = 48, .format = session.surface.format(), .usage = PGFX_TEXTURE_ATTACHMENT};
    const pgfx::Texture source = session.device.create_texture(desc);
    const pgfx::Texture copy = session.device.create_texture(desc);
    pgfx::Frame frame = session.device.begin_frame();
    session.draw(frame, source, 1);
    const pgfx::SurfaceTexture target = frame.acquire(session.surface);
    frame.copy_texture({.source = source, .destination = target});
    frame.copy_texture({.source = target, .destination = copy});
    frame.end();
    BOOST_CHECK(session.comes_to_show({64, 48, 255}));
    BOOST_CHECK(copy.read() == source.read());
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_resize_on_every_frame_stretches_and_leaks_nothing, Where, MainSystems) {
    Session session(Where::system, PGFX_PRESENT_IMMEDIATE);
    long files = 0;
    for (uint32_t step = 0; step <= 40; ++step) {
        const Size size(20 + 2 * step, 120 - 2 * step);
        session.window->resize(session.surface, size.first, size.second);
        const Size drawn = session.show();
        BOOST_REQUIRE(drawn == size || drawn == Size(0, 0));
        files = step == 10 ? open_files() : files;
    }
    BOOST_CHECK(session.comes_to_show({100, 40, 255}));
    BOOST_CHECK_LT(open_files(), files + 10);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_minimised_window_gives_nothing_until_it_is_restored, Where, MainSystems) {
    const Session session(Where::system);
    session.show();
    session.surface.resize(0, 0);
    BOOST_CHECK(session.show() == Size(0, 0));
    session.surface.resize(64, 48);
    BOOST_CHECK(session.show(0.4F) == Size(64, 48));
    BOOST_CHECK(session.comes_to_show({64, 48, 102}));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(cancelled_frames_use_up_no_images, Where, MainSystems) {
    const Session session(Where::system);
    for (int round = 0; round < 8; ++round) {
        pgfx::Frame frame = session.device.begin_frame();
        BOOST_CHECK(frame.acquire(session.surface).texture.id != 0);
    }
    session.show();
    BOOST_CHECK(session.comes_to_show({64, 48, 255}));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_window_closed_in_mid_frame_spares_the_device, Where, AllSystems) {
    const Session session(Where::system);
    const pgfx::Buffer buffer = session.device.create_buffer({.size = 4});
    session.show();
    pgfx::Frame frame = session.device.begin_frame();
    session.draw(frame, frame.acquire(session.surface), 1);
    frame.fill_buffer(buffer, 7);
    session.window->close();
    frame.end();
    for (int round = 0; round < 4; ++round) {
        try {
            session.show();
        } catch (const pgfx::Error& error) {
            BOOST_CHECK_MESSAGE(error.code() == PGFX_ERROR_UNAVAILABLE, error.message());
        }
    }
    BOOST_CHECK(!session.device.info().lost);
    BOOST_CHECK_EQUAL(buffer.read<uint32_t>()[0], 7);
}

// Each picture has a level of its own, so that one left over from the last backend doesn't pass.
BOOST_AUTO_TEST_CASE_TEMPLATE(a_window_moves_to_each_backend_and_back, Where, MainSystems) {
    Session session(Where::system);
    const std::string home = session.device.info().backend;
    std::vector<std::string> built;
    pgfx::list_backends([&](const pgfx_backend_info& backend) {
        constexpr std::string_view ours[] = {"software", "opengl", "vulkan", "virgl"};
        if (std::ranges::count(ours, backend.name) != 0) {
            built.emplace_back(backend.name);
        }
    });
    int level = 255;
    for (const std::string& other : built) {
        for (const std::string& backend : {other, home}) {
            session.show(); // It is still in flight.
            session.device.switch_backend(backend.c_str());
            level -= 10;
            session.show(static_cast<float>(level) / 255);
            BOOST_CHECK_MESSAGE(session.comes_to_show({64, 48, level}), "on " << backend << ", by way of " << other);
        }
    }
    BOOST_CHECK_LT(level, 255);
}

BOOST_AUTO_TEST_CASE(one_frame_shows_in_two_windows) {
    const Session session(System::glfw_on_xlib);
    const std::unique_ptr<Window> window = session.desktop->open_window(80, 30);
    const pgfx::Surface second = session.device.create_surface(window->desc());
    pgfx::Frame frame = session.device.begin_frame();
    session.draw(frame, frame.acquire(session.surface), 1);
    session.draw(frame, frame.acquire(second), 0.4F);
    frame.end();
    BOOST_CHECK(session.comes_to_show({64, 48, 255}));
    BOOST_CHECK(session.comes_to_show({80, 30, 102}));
}

BOOST_AUTO_TEST_CASE(the_refresh_rate_is_the_displays) {
    // Weston's headless output is fixed at 60 Hz, and Xvfb's mode has no timings.
    BOOST_CHECK_EQUAL(Session(System::wayland).surface.info().refresh_millihertz, 60000);
    BOOST_CHECK_EQUAL(Session(System::xcb).surface.info().refresh_millihertz, 0);
}

} // namespace windows
