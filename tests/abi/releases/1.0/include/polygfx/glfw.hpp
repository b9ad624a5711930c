// A surface for a GLFW window. Make the window with the hint GLFW_CLIENT_API set to GLFW_NO_API, and call these on the
// main thread, as GLFW requires.
//
//     pgfx::Surface surface = pgfx::glfw::create_surface(device, window);
#pragma once

#include <polygfx/polygfx.hpp>

#ifndef GLFW_INCLUDE_NONE
#define GLFW_INCLUDE_NONE // No OpenGL headers.
#endif
#include <GLFW/glfw3.h>

namespace pgfx::glfw {

namespace detail {

// GLFW's own, declared here because glfw3native.h brings in all of Xlib's macros. They are weak because each build of
// GLFW 3.3 has those of one window system only, and which build a program gets is decided when it runs.
[[gnu::weak]] int platform() __asm__("glfwGetPlatform");
[[gnu::weak]] void* x11_display() __asm__("glfwGetX11Display");
[[gnu::weak]] unsigned long x11_window(GLFWwindow* window) __asm__("glfwGetX11Window");
[[gnu::weak]] void* wayland_display() __asm__("glfwGetWaylandDisplay");
[[gnu::weak]] void* wayland_window(GLFWwindow* window) __asm__("glfwGetWaylandWindow");

inline constexpr int wayland_platform = 0x00060003;

} // namespace detail

// `desc`, with the window's system, handles and size filled in. On another system than X11 or Wayland those stay zero,
// which create_surface refuses.
inline pgfx_surface_desc surface_desc(GLFWwindow* window, pgfx_surface_desc desc = {}) {
    if (detail::wayland_display != nullptr &&
        (detail::platform == nullptr || detail::platform() == detail::wayland_platform)) {
        desc.system = PGFX_WINDOW_WAYLAND;
        desc.display = detail::wayland_display();
        desc.window = reinterpret_cast<uintptr_t>(detail::wayland_window(window));
    } else if (detail::x11_display != nullptr) {
        desc.system = PGFX_WINDOW_XLIB;
        desc.display = detail::x11_display();
        desc.window = detail::x11_window(window);
    }
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(window, &width, &height);
    desc.width = static_cast<uint32_t>(width);
    desc.height = static_cast<uint32_t>(height);
    return desc;
}

// `desc` may choose the present mode, sRGB and a label. The window must outlive the surface.
[[nodiscard]] inline Surface create_surface(const Device& device, GLFWwindow* window, pgfx_surface_desc desc = {}) {
    return device.create_surface(surface_desc(window, desc));
}

// Tells the surface the window's size, or that it is minimised. Call it before each frame.
inline void resize(const Surface& surface, GLFWwindow* window) {
    const pgfx_surface_desc now = surface_desc(window);
    const bool minimised = glfwGetWindowAttrib(window, GLFW_ICONIFIED) != 0;
    surface.resize(minimised ? 0 : now.width, minimised ? 0 : now.height);
}

} // namespace pgfx::glfw
