#include "surface.hpp"

#include "window_display.hpp"

namespace pgfx::opengl {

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
            thread_.drain();
            pixels_.resize(sdk::footprint(format_, sdk::whole_level(desc, 0, PGFX_ASPECT_COLOR)).size());
            texture_ = std::make_unique<Texture>(machine.device, desc);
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
