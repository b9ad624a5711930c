// The immediate layer's present, checked from screenshots.
#include "desktops.hpp"

#include <polygfx/immediate.hpp>

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <thread>

namespace windows {
namespace {

// Whether a column of the screen has these stored numbers above, and pure blue `distance` rows below.
bool comes_to_show(Desktop& desktop, std::array<int, 3> top, size_t distance) {
    const auto is = [](const std::array<uint8_t, 4>& pixel, std::array<int, 3> color) {
        return std::abs(pixel[2] - color[0]) <= 1 && std::abs(pixel[1] - color[1]) <= 1 &&
               std::abs(pixel[0] - color[2]) <= 1;
    };
    for (int tries = 0; tries < 100; ++tries) {
        const Screenshot shot = desktop.screenshot();
        const size_t corner =
            std::ranges::find_if(shot.pixels, [&](const auto& pixel) { return is(pixel, top); }) - shot.pixels.begin();
        if (const size_t below = corner + distance * shot.width;
            below < shot.pixels.size() && is(shot.pixels[below], {0, 0, 255})) {
            return true;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    return false;
}

} // namespace

BOOST_AUTO_TEST_CASE(an_immediate_target_is_stretched_over_the_window_with_the_numbers_that_it_stores) {
    using namespace pgfx::immediate;
    const auto desktop = start_desktop(System::xcb);
    const auto window = desktop->open_window(64, 48);
    const auto device = pgfx::Device::open({.driver_validation = true});
    Context context(device);
    context.use(context.create_program("in vec2 corner; void main() { gl_Position = vec4(corner, 0, 1); }",
                                       "void main() { gl_FragColor = vec4(0, 0, 1, 1); }"));
    const Mesh lower_half(device, {8, {{0, PGFX_FORMAT_RG32_FLOAT, 0}}},
                          std::array<Vec2, 3>{{{-9, 0}, {9, 0}, {0, 9}}});

    // Each case has another colour than the last. sRGB stores 0.2 as 124, and 0.6 as 203.
    const struct {
        pgfx_format format;
        bool srgb_window;
        Vec4 color;
        std::array<int, 3> stored;
    } cases[] = {{PGFX_FORMAT_RGBA8_UNORM, false, {0.2F, 0.6F, 0, 1}, {51, 153, 0}},
                 {PGFX_FORMAT_RGBA8_UNORM, true, {0.6F, 0.2F, 0, 1}, {153, 51, 0}},
                 {PGFX_FORMAT_RGBA8_SRGB, false, {0.2F, 0.6F, 0, 1}, {124, 203, 0}},
                 {PGFX_FORMAT_RGBA8_SRGB, true, {0.6F, 0.2F, 0, 1}, {203, 124, 0}}};
    for (const auto& [format, srgb_window, color, stored] : cases) {
        pgfx_surface_desc desc = window->desc();
        desc.srgb = srgb_window;
        const pgfx::Surface surface = device.create_surface(desc);
        const Target target = context.create_target({8, 8, format});
        context.begin(target);
        context.clear(color);
        context.draw(lower_half);
        context.end();
        BOOST_TEST(context.present(target, surface));
        device.wait_idle();
        BOOST_TEST(comes_to_show(*desktop, stored, 47), stored[0] << " " << stored[1] << " is not shown");
        surface.resize(0, 0);
        BOOST_TEST(!context.present(target, surface));
    }
    BOOST_TEST(device.take_validation_messages().empty());
}

} // namespace windows
