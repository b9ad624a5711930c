// Display servers that the tests start for themselves, and windows on them.
#pragma once

#include <polygfx/polygfx.hpp>

#include <array>
#include <memory>
#include <vector>

namespace windows {

struct Screenshot {
    uint32_t width = 0;
    std::vector<std::array<uint8_t, 4>> pixels; // Blue, green, red and one unused, from the top left.
};

class Window {
public:
    virtual ~Window() = default;

    [[nodiscard]] virtual pgfx_surface_desc desc() const = 0;
    // As the user would, and then tells the surface as a program would.
    virtual void resize(const pgfx::Surface& surface, uint32_t width, uint32_t height) = 0;
    // Takes the window away under the surface.
    virtual void close() = 0;
};

// While one exists, the environment names its server and no other.
class Desktop {
public:
    virtual ~Desktop() = default;

    // On X11, windows stand side by side.
    virtual std::unique_ptr<Window> open_window(uint32_t width, uint32_t height) = 0;
    virtual Screenshot screenshot() = 0;
};

enum class System { xcb, xcb_without_shared_memory, glfw_on_xlib, wayland };

// Xvfb, or headless Weston.
std::unique_ptr<Desktop> start_desktop(System system);

} // namespace windows
