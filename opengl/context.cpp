#include "context.hpp"

#include <polygfx/sdk/error.hpp>

#include <algorithm>

namespace pgfx::opengl {
namespace {

struct Attempt {
    Level level;
    EGLint major;
    EGLint minor;
    bool robust;
};

constexpr Attempt attempts[] = {{Level::gl45, 4, 5, true}, {Level::gl45, 4, 5, false}, {Level::gl33, 3, 3, false}};

std::vector<EGLint> attributes_of(const Attempt& attempt, bool debug) {
    std::vector<EGLint> attributes{EGL_CONTEXT_MAJOR_VERSION,       attempt.major,
                                   EGL_CONTEXT_MINOR_VERSION,       attempt.minor,
                                   EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT};
    if (debug) {
        attributes.insert(attributes.end(), {EGL_CONTEXT_OPENGL_DEBUG, EGL_TRUE});
    }
    if (attempt.robust) {
        attributes.insert(attributes.end(),
                          {EGL_CONTEXT_OPENGL_ROBUST_ACCESS, EGL_TRUE, EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY,
                           EGL_LOSE_CONTEXT_ON_RESET});
    }
    attributes.push_back(EGL_NONE);
    return attributes;
}

// A context needs a configuration even with no surface, unless an extension says otherwise.
EGLConfig config_of(const Egl& egl, const ContextDesc& desc) {
    if (desc.config != EGL_NO_CONFIG_KHR ||
        lists(egl.QueryString(desc.display, EGL_EXTENSIONS), "EGL_KHR_no_config_context")) {
        return desc.config;
    }
    const std::vector<EGLConfig> configs = egl.configs(desc.display, 0);
    if (configs.empty()) {
        Egl::fail("egl_context", EGL_BAD_CONFIG, "EGL has no configuration for desktop OpenGL");
    }
    return configs.front();
}

std::string clamped(const GLubyte* text) {
    return std::string(std::string_view(text != nullptr ? reinterpret_cast<const char*>(text) : "").substr(0, 127));
}

} // namespace

bool Capabilities::has(std::string_view extension) const {
    return std::ranges::find(extensions, extension) != extensions.end();
}

Context::Native::~Native() {
    if (context != EGL_NO_CONTEXT && egl.GetCurrentContext() == context) {
        egl.ReleaseThread();
    }
    if (surface != EGL_NO_SURFACE) {
        egl.DestroySurface(desc.display, surface);
    }
    if (context != EGL_NO_CONTEXT) {
        egl.DestroyContext(desc.display, context);
    }
}

Context::Context(const ContextDesc& desc) : native_(std::make_unique<Native>(desc)) {
    const Egl& egl = native_->egl;
    create();
    if (desc.window != nullptr) {
        native_->surface = egl.CreatePlatformWindowSurface(desc.display, desc.config, desc.window, nullptr);
        if (native_->surface == EGL_NO_SURFACE) {
            Egl::fail("window_create", egl.GetError(), "EGL can't make a surface for the window");
        }
    }
    bind();
    load_functions();
    read_capabilities();
    check_framebuffers();
}

void Context::create() {
    const Egl& egl = native_->egl;
    const ContextDesc& desc = native_->desc;
    if (egl.BindAPI(EGL_OPENGL_API) != EGL_TRUE) {
        Egl::fail("egl_context", egl.GetError(), "EGL has no desktop OpenGL");
    }
    EGLConfig config = config_of(egl, desc);
    EGLint error = EGL_SUCCESS;
    for (const Attempt& attempt : attempts) {
        if (desc.level.value_or(attempt.level) != attempt.level) {
            continue;
        }
        native_->context =
            egl.CreateContext(desc.display, config, desc.share, attributes_of(attempt, desc.debug).data());
        if (native_->context != EGL_NO_CONTEXT) {
            native_->capabilities.level = attempt.level;
            native_->capabilities.robust = attempt.robust;
            return;
        }
        error = egl.GetError();
    }
    if (error == EGL_BAD_MATCH) {
        Egl::fail("version_unsupported", error,
                  std::string("the driver has no core profile of OpenGL ") +
                      (desc.level == Level::gl45 ? "4.5" : "3.3"));
    }
    Egl::fail("egl_context", error, "EGL can't make a context");
}

void Context::load_functions() {
    const Egl& egl = native_->egl;
    Functions& gl = native_->functions;
    const auto find = [&]<class Function>(Function& function, const char* name) {
        function = reinterpret_cast<Function>(egl.GetProcAddress(name));
        if (function == nullptr) {
            Egl::fail("gl_library_load", egl.GetError(), std::string("the OpenGL library lacks ") + name);
        }
    };
#define PGFX_GL_FIND(name) find(gl.name, "gl" #name);
    PGFX_GL_33(PGFX_GL_FIND)
    GLint count = 0;
    gl.GetIntegerv(GL_NUM_EXTENSIONS, &count);
    Capabilities& capabilities = native_->capabilities;
    for (GLint index = 0; index < count; ++index) {
        capabilities.extensions.push_back(clamped(gl.GetStringi(GL_EXTENSIONS, index)));
    }
    if (capabilities.level == Level::gl45 || (native_->desc.debug && capabilities.has("GL_KHR_debug"))) {
        PGFX_GL_DEBUG(PGFX_GL_FIND)
    }
    if (capabilities.level == Level::gl45) {
        PGFX_GL_45(PGFX_GL_FIND)
    } else {
        capabilities.extensions.clear();
    }
#undef PGFX_GL_FIND
    if (capabilities.has("GL_ARB_polygon_offset_clamp")) {
        find(gl.PolygonOffsetClamp, "glPolygonOffsetClamp");
    }
}

void Context::read_capabilities() {
    const Functions& gl = functions();
    Capabilities& capabilities = native_->capabilities;
    GLint profile = 0;
    gl.GetIntegerv(GL_CONTEXT_PROFILE_MASK, &profile);
    gl.GetIntegerv(GL_MAJOR_VERSION, &capabilities.major);
    gl.GetIntegerv(GL_MINOR_VERSION, &capabilities.minor);
    capabilities.renderer = clamped(gl.GetString(GL_RENDERER));
    capabilities.version = clamped(gl.GetString(GL_VERSION));
    capabilities.robust = capabilities.robust && (capabilities.has("GL_KHR_robust_buffer_access_behavior") ||
                                                  capabilities.has("GL_ARB_robust_buffer_access_behavior"));
    const int least = capabilities.level == Level::gl45 ? 45 : 33;
    if (capabilities.major * 10 + capabilities.minor < least || (profile & GL_CONTEXT_CORE_PROFILE_BIT) == 0) {
        Egl::fail("version_unsupported", native_->egl.GetError(),
                  "the driver gave an older version or another profile than was asked for: " + capabilities.version);
    }
}

void Context::check_framebuffers() const {
    const Functions& gl = functions();
    GLuint texture = 0;
    GLuint framebuffer = 0;
    gl.GenTextures(1, &texture);
    gl.BindTexture(GL_TEXTURE_2D, texture);
    gl.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    gl.GenFramebuffers(1, &framebuffer);
    gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl.FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    const GLenum status = gl.CheckFramebufferStatus(GL_FRAMEBUFFER);
    gl.DeleteFramebuffers(1, &framebuffer);
    gl.DeleteTextures(1, &texture);
    if (status != GL_FRAMEBUFFER_COMPLETE) {
        Egl::fail("fbo_incomplete", native_->egl.GetError(),
                  "the driver can't draw to an RGBA8 texture: the framebuffer's status is " + std::to_string(status));
    }
}

void Context::bind() const {
    const Native& native = *native_;
    // Each thread chooses its API for itself.
    if (native.egl.BindAPI(EGL_OPENGL_API) != EGL_TRUE ||
        native.egl.MakeCurrent(native.desc.display, native.surface, native.surface, native.context) != EGL_TRUE) {
        Egl::fail("egl_make_current", native.egl.GetError(), "the context can't be made current");
    }
}

void Context::release() const {
    const Native& native = *native_;
    if (native.egl.GetCurrentContext() == native.context &&
        native.egl.MakeCurrent(native.desc.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT) != EGL_TRUE) {
        Egl::fail("egl_make_current", native.egl.GetError(), "the context can't be released");
    }
}

void Context::swap() const {
    if (native_->egl.SwapBuffers(native_->desc.display, native_->surface) != EGL_TRUE) {
        Egl::fail("surface_lost", native_->egl.GetError(), "the window takes no picture");
    }
}

// A driver may keep a flag for each kind of error, and gives them in any order. One left set would fail the next job.
void Context::check(const char* what) const {
    constexpr int most_flags = 8; // A lost context has errors without end.
    const Functions& gl = functions();
    bool is_lost = gl.GetGraphicsResetStatus != nullptr && gl.GetGraphicsResetStatus() != GL_NO_ERROR;
    GLenum cause = GL_NO_ERROR;
    GLenum error = gl.GetError();
    for (int count = 0; error != GL_NO_ERROR && count < most_flags; ++count, error = gl.GetError()) {
        is_lost = is_lost || error == GL_CONTEXT_LOST;
        cause = cause == GL_OUT_OF_MEMORY ? cause : error;
    }
    if (is_lost) {
        throw sdk::Error(PGFX_ERROR_DEVICE_LOST, "context_lost", std::string("the GPU was reset while ") + what);
    }
    if (cause == GL_OUT_OF_MEMORY) {
        throw sdk::Error(PGFX_ERROR_OUT_OF_MEMORY, "out_of_memory",
                         std::string("the OpenGL driver ran out of memory while ") + what);
    }
    if (cause != GL_NO_ERROR) {
        throw sdk::Error(PGFX_ERROR_UNSUPPORTED, "gl_error",
                         "the OpenGL driver gave error " + std::to_string(cause) + " while " + what);
    }
}

ContextDesc Context::sibling() const {
    return {.display = native_->desc.display,
            .level = native_->capabilities.level,
            .debug = native_->desc.debug,
            .share = native_->context};
}

} // namespace pgfx::opengl
