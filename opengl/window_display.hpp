#pragma once

#include "egl.hpp"

namespace pgfx::opengl {

// A window system's EGL display. It is terminated with its last surface, since the program may then close the
// connection; but not if someone else had initialised it.
class WindowDisplay {
public:
    // Fails with "egl_init".
    explicit WindowDisplay(const Platform& platform);
    WindowDisplay(const WindowDisplay&) = delete;
    ~WindowDisplay();

    [[nodiscard]] EGLDisplay handle() const { return handle_; }
    // Of 8 bits a channel and one sample, and opaque unless the window's visual is not. Fails with "window_create".
    [[nodiscard]] EGLConfig choose_config(EGLint visual) const;

private:
    const Egl& egl_;
    EGLDisplay handle_;
    bool is_counted_ = false;
};

} // namespace pgfx::opengl
