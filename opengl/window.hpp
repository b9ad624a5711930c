// A program's X11 or Wayland window, as EGL needs it. Their libraries are loaded at run time.
#pragma once

#include "egl.hpp"

#include <polygfx/sdk/regions.hpp>

#include <memory>

namespace pgfx::opengl {

// A window that is gone fails as unavailable, with the reason "surface_lost".
class Window {
public:
    // Fails with "window_create" if the system or its libraries aren't there.
    static std::unique_ptr<Window> open(const pgfx_surface_desc& desc);

    virtual ~Window() = default;

    // The size that its next picture should have. Any thread may call this; the rest belong to the one that presents.
    [[nodiscard]] virtual sdk::Extent size(sdk::Extent wanted) const = 0;
    // Before and after a picture of this size is drawn and swapped.
    virtual void prepare(sdk::Extent size) = 0;
    virtual void finish() = 0;

    Platform platform;
    void* native = nullptr; // As eglCreatePlatformWindowSurface takes it.
    EGLint visual = 0;      // Zero if any will do.
    EGLint swap_interval = 0;
};

} // namespace pgfx::opengl
