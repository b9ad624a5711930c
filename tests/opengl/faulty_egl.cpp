// Stands in for libEGL.so.1. It passes every call to the real one, but fails the function that the environment's
// POLYGFX_TEST_FAULT names at the time.
#define EGL_NO_X11
#include <EGL/egl.h>
#include <GL/glcorearb.h>

#include <cstdlib>
#include <dlfcn.h>
#include <string_view>
#include <utility>

namespace {

using Address = decltype(eglGetProcAddress(""));

thread_local EGLint injected_error = 0;

bool fails(std::string_view function) {
    const char* fault = std::getenv("POLYGFX_TEST_FAULT");
    return fault != nullptr && function == fault;
}

template <class Function = Address>
Function real(const char* name) {
    static const auto find =
        reinterpret_cast<PFNEGLGETPROCADDRESSPROC>(dlsym(dlopen(REAL_EGL, RTLD_NOW), "eglGetProcAddress"));
    return reinterpret_cast<Function>(find(name));
}

// An EGL function fails with zero and EGL_BAD_ALLOC.
template <class Result, class... Parameters>
Result forward(const char* name, Parameters... arguments) {
    if (fails(name)) {
        injected_error = EGL_BAD_ALLOC;
        return Result{};
    }
    return real<Result (*)(Parameters...)>(name)(arguments...);
}

EGLint get_error() {
    const EGLint error = real<PFNEGLGETERRORPROC>("eglGetError")();
    return injected_error != 0 ? std::exchange(injected_error, 0) : error;
}

EGLBoolean initialize(EGLDisplay display, EGLint* major, EGLint* minor) {
    return forward<EGLBoolean>("eglInitialize", display, major, minor);
}

EGLContext create_context(EGLDisplay display, EGLConfig config, EGLContext share, const EGLint* attributes) {
    return forward<EGLContext>("eglCreateContext", display, config, share, attributes);
}

EGLBoolean make_current(EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext context) {
    return forward<EGLBoolean>("eglMakeCurrent", display, draw, read, context);
}

GLenum check_framebuffer(GLenum target) {
    return fails("glCheckFramebufferStatus")
               ? GL_FRAMEBUFFER_UNSUPPORTED
               : real<PFNGLCHECKFRAMEBUFFERSTATUSPROC>("glCheckFramebufferStatus")(target);
}

GLenum reset_status() {
    return fails("glGetGraphicsResetStatus") ? GL_UNKNOWN_CONTEXT_RESET : GL_NO_ERROR;
}

// A mistake that only KHR_debug reports.
void flush() {
    if (fails("glFlush")) {
        real<PFNGLENABLEPROC>("glEnable")(GL_NONE);
        real<PFNGLGETERRORPROC>("glGetError")();
    }
    real<PFNGLFLUSHPROC>("glFlush")();
}

} // namespace

extern "C" __attribute__((visibility("default"))) Address eglGetProcAddress(const char* name) {
    const auto address = [](auto function) { return reinterpret_cast<Address>(function); };
    const std::pair<std::string_view, Address> wrappers[] = {{"eglGetError", address(get_error)},
                                                             {"eglInitialize", address(initialize)},
                                                             {"eglCreateContext", address(create_context)},
                                                             {"eglMakeCurrent", address(make_current)},
                                                             {"glCheckFramebufferStatus", address(check_framebuffer)},
                                                             {"glGetGraphicsResetStatus", address(reset_status)},
                                                             {"glFlush", address(flush)}};
    for (const auto& [wrapped, wrapper] : wrappers) {
        if (wrapped == name) {
            return wrapper;
        }
    }
    return fails(name) ? nullptr : real(name);
}
