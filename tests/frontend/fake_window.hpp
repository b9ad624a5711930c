// A window that a test can look at. It is the `display` of a surface on the present module of fake_present.cpp.
#pragma once

#include <polygfx/resources.h>

namespace pgfx::test {

struct FakeWindow {
    pgfx_surface_desc desc() { return {.system = PGFX_WINDOW_XLIB, .display = this, .window = 1, .label = "window"}; }

    static constexpr uint32_t most_side = 16;

    uint32_t width = 8;
    uint32_t height = 8;
    bool gone = false;
    bool taken = false; // Like a real one, it takes one swapchain at a time.
    uint32_t pictures = 0;
    uint32_t pixels[most_side][most_side] = {};
};

} // namespace pgfx::test
