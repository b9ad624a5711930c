// Stands in for libEGL.so.1. It passes every call to the real one, but fails the function that the environment's
// POLYGFX_TEST_FAULT names at the time. Other names make it differ from Mesa as the specifications allow.
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include <cstdlib>
#include <dlfcn.h>
#include <string_view>
#include <utility>
#include <vector>

namespace {

using Address = decltype(eglGetProcAddress(""));

thread_local EGLint injected_error = 0;
thread_local std::vector<GLenum> injected_flags;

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
    if (fails("needs_config") && config == EGL_NO_CONFIG_KHR) {
        injected_error = EGL_BAD_CONFIG;
        return EGL_NO_CONTEXT;
    }
    return forward<EGLContext>("eglCreateContext", display, config, share, attributes);
}

const char* query_string(EGLDisplay display, EGLint name) {
    const bool hides = fails("needs_config") && display != EGL_NO_DISPLAY && name == EGL_EXTENSIONS;
    return hides ? "" : real<PFNEGLQUERYSTRINGPROC>("eglQueryString")(display, name);
}

// With "counts_references", only EGL_KHR_display_reference gives a display of one's own.
EGLDisplay platform_display(EGLenum platform, void* native, const EGLAttrib* attributes) {
    constexpr EGLAttrib empty[] = {EGL_NONE};
    if (fails("counts_references")) {
        attributes = attributes != nullptr && attributes[0] == EGL_TRACK_REFERENCES_KHR ? empty : nullptr;
    }
    return forward<EGLDisplay>("eglGetPlatformDisplay", platform, native, attributes);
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

const GLubyte* extension_name(GLenum kind, GLuint index) {
    const GLubyte* name = real<PFNGLGETSTRINGIPROC>("glGetStringi")(kind, index);
    const std::string_view text = reinterpret_cast<const char*>(name);
    const bool hides = fails("lacks_srgb_blocks") && (text.ends_with("texture_sRGB") || text.ends_with("s3tc_srgb"));
    return hides ? name + text.size() : name;
}

GLenum get_gl_error() {
    if (injected_flags.empty()) {
        return real<PFNGLGETERRORPROC>("glGetError")();
    }
    const GLenum flag = injected_flags.back();
    injected_flags.pop_back();
    return flag;
}

// It sets a flag on either side of the one that matters.
template <class... Parameters>
void run_out_of_memory_or_forward(const char* name, Parameters... arguments) {
    if (fails(name)) {
        injected_flags = {GL_INVALID_VALUE, GL_OUT_OF_MEMORY, GL_INVALID_OPERATION};
    } else {
        real<void (*)(Parameters...)>(name)(arguments...);
    }
}

void buffer_data(GLenum target, GLsizeiptr size, const void* data, GLenum usage) {
    run_out_of_memory_or_forward("glBufferData", target, size, data, usage);
}

void link_program(GLuint program) {
    run_out_of_memory_or_forward("glLinkProgram", program);
}

GLenum wait_sync(GLsync sync, GLbitfield flags, GLuint64 timeout) {
    return fails("glClientWaitSync") ? GL_TIMEOUT_EXPIRED
                                     : real<PFNGLCLIENTWAITSYNCPROC>("glClientWaitSync")(sync, flags, timeout);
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
                                                             {"glFlush", address(flush)},
                                                             {"glGetStringi", address(extension_name)},
                                                             {"eglQueryString", address(query_string)},
                                                             {"glGetError", address(get_gl_error)},
                                                             {"glBufferData", address(buffer_data)},
                                                             {"glLinkProgram", address(link_program)},
                                                             {"glClientWaitSync", address(wait_sync)}};
    for (const auto& [wrapped, wrapper] : wrappers) {
        if (wrapped == name) {
            return wrapper;
        }
    }
    if (fails(name)) {
        return nullptr;
    }
    return name == std::string_view("eglGetPlatformDisplay") ? address(platform_display) : real(name);
}
