// libEGL, loaded at run time, and its displays.
#pragma once

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <string>
#include <string_view>
#include <vector>

// clang-format off
#define PGFX_EGL(X)                                                                                                    \
    X(BindAPI) X(ChooseConfig) X(CreateContext) X(CreatePlatformWindowSurface) X(DestroyContext) X(DestroySurface)     \
    X(GetConfigAttrib) X(GetCurrentContext) X(GetError) X(GetPlatformDisplay) X(Initialize) X(MakeCurrent)             \
    X(QueryString) X(ReleaseThread) X(SwapBuffers) X(SwapInterval) X(Terminate)
// clang-format on

namespace pgfx::opengl {

// Whether a list that spaces separate, which may be null, holds the name.
bool lists(const char* names, std::string_view name);

// One way to reach a driver: the arguments of eglGetPlatformDisplay.
struct Platform {
    EGLenum kind = EGL_PLATFORM_SURFACELESS_MESA;
    void* native = nullptr;
};

// The platforms that reach one adapter with no window, best first.
using HeadlessAdapter = std::vector<Platform>;

// Every function throws sdk::Error with a stable reason.
struct Egl {
    // The library stays loaded. Fails with "egl_load".
    static const Egl& load();

    // Adds the name of the EGL error to `message`.
    [[noreturn]] static void fail(const char* reason, EGLint error, const std::string& message);

    // GPUs come first. Fails with "egl_surfaceless" if EGL has neither devices nor the surfaceless platform.
    [[nodiscard]] std::vector<HeadlessAdapter> headless_adapters() const;
    // An initialised display that lasts as long as the process, since all that use one share it. Fails with "egl_init".
    [[nodiscard]] EGLDisplay open_headless(const HeadlessAdapter& adapter) const;
    // One that the program's eglTerminate doesn't end, where the driver allows. It may be EGL_NO_DISPLAY.
    [[nodiscard]] EGLDisplay private_display(const Platform& platform) const;
    // For desktop OpenGL and these kinds of surface, in EGL's order.
    [[nodiscard]] std::vector<EGLConfig> configs(EGLDisplay display, EGLint surface_kinds) const;

    decltype(&eglGetProcAddress) GetProcAddress = nullptr;
#define PGFX_EGL_MEMBER(name) decltype(&egl##name) name = nullptr; // NOLINT(bugprone-macro-parentheses)
    PGFX_EGL(PGFX_EGL_MEMBER)
#undef PGFX_EGL_MEMBER
};

} // namespace pgfx::opengl
