#include "window_display.hpp"

#include <map>
#include <mutex>

namespace pgfx::opengl {
namespace {

// EGL gives everyone one handle, and as a rule keeps no count.
struct Users {
    std::mutex mutex;
    std::map<EGLDisplay, int> counts;
};

Users& users() {
    static auto* const never_destroyed = new Users;
    return *never_destroyed;
}

} // namespace

WindowDisplay::WindowDisplay(const Platform& platform) : egl_(Egl::load()), handle_(egl_.private_display(platform)) {
    const std::lock_guard lock(users().mutex);
    const bool is_initialised = handle_ != EGL_NO_DISPLAY && egl_.QueryString(handle_, EGL_VERSION) != nullptr;
    if (handle_ == EGL_NO_DISPLAY || (!is_initialised && egl_.Initialize(handle_, nullptr, nullptr) != EGL_TRUE)) {
        Egl::fail("egl_init", egl_.GetError(), "EGL can't use the window's display");
    }
    is_counted_ = !is_initialised || users().counts.contains(handle_);
    if (is_counted_) {
        ++users().counts[handle_];
    }
}

WindowDisplay::~WindowDisplay() {
    const std::lock_guard lock(users().mutex);
    if (is_counted_ && --users().counts[handle_] == 0) {
        users().counts.erase(handle_);
        egl_.Terminate(handle_);
    }
}

EGLConfig WindowDisplay::choose_config(EGLint visual) const {
    for (EGLConfig config : egl_.configs(handle_, EGL_WINDOW_BIT)) {
        const auto has = [&](EGLint attribute, EGLint value) {
            EGLint found = 0;
            return egl_.GetConfigAttrib(handle_, config, attribute, &found) == EGL_TRUE && found == value;
        };
        if (has(EGL_RED_SIZE, 8) && has(EGL_SAMPLE_BUFFERS, 0) && (visual == 0 || has(EGL_NATIVE_VISUAL_ID, visual))) {
            return config;
        }
    }
    Egl::fail("window_create", EGL_BAD_CONFIG, "EGL has no configuration for the window");
}

} // namespace pgfx::opengl
