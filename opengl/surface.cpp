#include "surface.hpp"

#include <map>

namespace pgfx::opengl {
namespace {

// A window system's EGL display. It is terminated with its last surface, since the program may then close the
// connection; but not if someone else had initialised it.
class WindowDisplay {
public:
    explicit WindowDisplay(const Platform& platform)
        : egl_(Egl::load()),
          handle_(egl_.GetPlatformDisplay(platform.kind, platform.native, private_display_attributes)) {
        const std::lock_guard lock(users().mutex);
        const bool is_shared = handle_ != EGL_NO_DISPLAY && egl_.QueryString(handle_, EGL_VERSION) != nullptr;
        if (handle_ == EGL_NO_DISPLAY || egl_.Initialize(handle_, nullptr, nullptr) != EGL_TRUE) {
            Egl::fail("egl_init", egl_.GetError(), "EGL can't use the window's display");
        }
        is_counted_ = !is_shared || users().counts.contains(handle_);
        if (is_counted_) {
            ++users().counts[handle_];
        }
    }

    WindowDisplay(const WindowDisplay&) = delete;

    ~WindowDisplay() {
        const std::lock_guard lock(users().mutex);
        if (is_counted_ && --users().counts[handle_] == 0) {
            users().counts.erase(handle_);
            egl_.Terminate(handle_);
        }
    }

    [[nodiscard]] EGLDisplay handle() const { return handle_; }

    // Of 8 bits a channel, and opaque unless the window's visual is not.
    [[nodiscard]] EGLConfig choose_config(EGLint visual) const {
        constexpr EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_WINDOW_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
        std::array<EGLConfig, 1024> configs{};
        EGLint count = 0;
        egl_.ChooseConfig(handle_, wanted, configs.data(), configs.size(), &count);
        for (EGLConfig config : std::span(configs.data(), count)) {
            const auto has = [&](EGLint attribute, EGLint value) {
                EGLint found = 0;
                return egl_.GetConfigAttrib(handle_, config, attribute, &found) == EGL_TRUE && found == value;
            };
            if (has(EGL_RED_SIZE, 8) && (visual == 0 || has(EGL_NATIVE_VISUAL_ID, visual))) {
                return config;
            }
        }
        Egl::fail("window_create", EGL_BAD_CONFIG, "EGL has no configuration for the window");
    }

private:
    // EGL gives everyone one handle and keeps no count.
    struct Users {
        std::mutex mutex;
        std::map<EGLDisplay, int> counts;
    };

    static Users& users() {
        static auto* const never_destroyed = new Users;
        return *never_destroyed;
    }

    const Egl& egl_;
    EGLDisplay handle_;
    bool is_counted_ = false;
};

} // namespace

// It lives on the surface's thread. Its objects go with its context.
class Surface::Presenter {
public:
    Presenter(Window& window, Messages* messages)
        : window_(window), display_(window.platform), context_({.display = display_.handle(),
                                                                .level = Level::gl33,
                                                                .debug = messages != nullptr,
                                                                .config = display_.choose_config(window.visual),
                                                                .window = window.native}),
          gl_(context_.functions()) {
        if (messages != nullptr) {
            messages->listen(gl_);
        }
        Egl::load().SwapInterval(display_.handle(), window.swap_interval);
        GLuint framebuffer = 0;
        gl_.GenTextures(1, &texture_);
        gl_.BindTexture(GL_TEXTURE_2D, texture_);
        gl_.GenFramebuffers(1, &framebuffer);
        gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    }

    // The bytes are shown as they are: any sRGB encoding is done.
    void show(sdk::Extent size, const std::byte* pixels) {
        window_.prepare(size);
        const auto width = static_cast<GLint>(size.width);
        const auto height = static_cast<GLint>(size.height);
        if (size_.changes(width, height)) {
            gl_.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_BGRA, GL_UNSIGNED_BYTE, nullptr);
            gl_.FramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_, 0);
        }
        gl_.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_BGRA, GL_UNSIGNED_BYTE, pixels);
        gl_.Viewport(0, 0, width, height); // Some drivers look at the window's size only now.
        // A window shows its row 0 at the bottom. One that has just grown keeps the picture at its top left.
        const auto top = static_cast<GLint>(window_.size(size).height);
        constexpr GLfloat black[] = {0, 0, 0, 1};
        gl_.ClearBufferfv(GL_COLOR, 0, black);
        gl_.BlitFramebuffer(0, 0, width, height, 0, top, width, top - height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        context_.swap();
        window_.finish();
    }

private:
    Window& window_;
    const WindowDisplay display_;
    const Context context_;
    const Functions& gl_;
    GLuint texture_ = 0;
    Memo size_;
};

Surface::Surface(Queue& queue, Messages* messages, const pgfx_surface_desc& desc)
    : queue_(queue), format_(desc.srgb != 0 ? PGFX_FORMAT_BGRA8_SRGB : PGFX_FORMAT_BGRA8_UNORM),
      wanted_{desc.width, desc.height}, window_(Window::open(desc)) {
    thread_.call([&] { presenter_ = std::make_unique<Presenter>(*window_, messages); });
}

Surface::~Surface() {
    queue_.dispose(std::move(texture_));
    queue_.drain();
    thread_.call([this] { presenter_.reset(); });
}

sdk::Extent Surface::resize(sdk::Extent wanted) {
    wanted_ = wanted;
    const sdk::Extent size = window_->size(wanted);
    const uint32_t limit = queue_.machine().device.info.limits.texture_size;
    return size.width == 0 || size.height == 0 ? sdk::Extent{0, 0}
                                               : sdk::Extent{std::min(size.width, limit), std::min(size.height, limit)};
}

Texture* Surface::acquire() {
    if (const std::lock_guard lock(mutex_); failure_) {
        std::rethrow_exception(std::exchange(failure_, nullptr));
    }
    const sdk::Extent size = resize(wanted_);
    if (size.width == 0) {
        return nullptr;
    }
    if (!texture_ || sdk::level_extent(texture_->desc, 0) != size) {
        const pgfx_texture_desc desc{size.width, size.height, 1, 1, 1, 1, PGFX_DIMENSION_2D, format_};
        queue_.dispose(std::move(texture_));
        queue_.call([&](Machine& machine) {
            texture_ = std::make_unique<Texture>(machine.device, desc);
            thread_.drain();
            pixels_.resize(sdk::footprint(format_, sdk::whole_level(desc, 0, PGFX_ASPECT_COLOR)).size());
        });
    }
    return texture_.get();
}

void Surface::present() {
    queue_.post("presenting", [this, texture = texture_.get()](Machine& machine) {
        const pgfx_texture_region whole = sdk::whole_level(texture->desc, 0, PGFX_ASPECT_COLOR);
        thread_.drain(); // So the display paces the frames.
        machine.transfers.read(*texture, whole, {pixels_.data(), sdk::footprint(format_, whole)});
        thread_.post([this, size = sdk::Extent{whole.width, whole.height}] {
            try {
                presenter_->show(size, pixels_.data());
            } catch (...) {
                const std::lock_guard lock(mutex_);
                failure_ = std::current_exception();
            }
        });
    });
}

} // namespace pgfx::opengl
