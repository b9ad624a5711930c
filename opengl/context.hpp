// An OpenGL context of the core profile, version 3.3 or later.
#pragma once

#include "egl.hpp"
#include "functions.hpp"

#include <memory>
#include <optional>

namespace pgfx::opengl {

// How much of OpenGL a context's user may call. Bare 3.3 has no extensions, whatever the driver offers.
enum class Level { gl33, gl45 };

// What the driver said when the context was made. Its texts are clamped to 127 bytes.
struct Capabilities {
    Level level = Level::gl33;
    int major = 0; // The driver's version, which may be later than the level.
    int minor = 0;
    bool robust = false; // Out-of-range access to a buffer or texture touches no other memory.
    std::string renderer;
    std::string version;
    std::vector<std::string> extensions;

    [[nodiscard]] bool has(std::string_view extension) const;
};

struct ContextDesc {
    EGLDisplay display = EGL_NO_DISPLAY; // Initialised.
    std::optional<Level> level;          // Default: the highest that the driver has.
    bool debug = false;                  // Load KHR_debug at any level, if the driver has it.
    EGLContext share = EGL_NO_CONTEXT;   // A context of the same description, whose objects this one sees.
    EGLConfig config = EGL_NO_CONFIG_KHR;
    void* window = nullptr; // As eglCreatePlatformWindowSurface takes it; it needs a config. Null for no window.
};

// A new context is current on the thread that made it, in place of any other. To pass it on, that thread calls release
// and then the next calls bind. It is destroyed where it is current, or while it is current nowhere.
//
// A failure throws sdk::Error, with the EGL error in its message and one of these reasons: "egl_context",
// "version_unsupported", "window_create", "egl_make_current", "gl_library_load" and "fbo_incomplete".
class Context {
public:
    Context() = default;
    explicit Context(const ContextDesc& desc);

    // False if it was made empty or moved from. Nothing else may then be called.
    explicit operator bool() const { return native_ != nullptr; }

    void bind() const;
    void release() const;
    // Shows what was drawn to the window. Fails with "surface_lost".
    void swap() const;
    // Throws if the driver has run out of memory, been reset or refused a call. `what` completes "while".
    void check(const char* what) const;

    // These two stay where they are when the context moves.
    [[nodiscard]] const Functions& functions() const { return native_->functions; }
    [[nodiscard]] const Capabilities& capabilities() const { return native_->capabilities; }
    // Describes a context that shares this one's objects.
    [[nodiscard]] ContextDesc sibling() const;

private:
    struct Native {
        explicit Native(const ContextDesc& given) : desc(given) {}
        Native(const Native&) = delete;
        ~Native();

        const Egl& egl = Egl::load();
        ContextDesc desc;
        EGLContext context = EGL_NO_CONTEXT;
        EGLSurface surface = EGL_NO_SURFACE;
        Functions functions;
        Capabilities capabilities;
    };

    void create();
    void load_functions();
    void read_capabilities();
    void check_framebuffers() const;

    std::unique_ptr<Native> native_;
};

} // namespace pgfx::opengl
