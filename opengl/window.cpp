#include "window.hpp"

#include <polygfx/sdk/error.hpp>
#include <polygfx/sdk/posix.hpp>

#include <wayland-client-protocol.h>
#include <wayland-egl-core.h>
#include <xcb/xcb.h>

#include <chrono>
#include <dlfcn.h>

namespace pgfx::opengl {
namespace {

// The library stays loaded.
template <class Pointer>
Pointer find(const char* library, const char* name) {
    void* handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    void* symbol = handle != nullptr ? dlsym(handle, name) : nullptr;
    if (symbol == nullptr) {
        throw sdk::Error(PGFX_ERROR_UNAVAILABLE, "window_create", std::string("a window needs ") + dlerror());
    }
    return reinterpret_cast<Pointer>(symbol);
}

// Declares a member with the name and type of a library's symbol.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define PGFX_IMPORT(library, name) decltype(&::name) name = find<decltype(&::name)>(library, #name)

[[noreturn]] void lost(const char* message) {
    throw sdk::Error(PGFX_ERROR_UNAVAILABLE, "surface_lost", message);
}

// Even for Xlib it asks through XCB, whose errors come back to the caller instead of ending the program.
class X11Window : public Window {
public:
    explicit X11Window(const pgfx_surface_desc& desc)
        : connection_(static_cast<xcb_connection_t*>(desc.display)), xlib_id_(desc.window),
          id_(static_cast<xcb_window_t>(desc.window)) {
        platform = {EGL_PLATFORM_XCB_EXT, desc.display};
        native = &id_;
        if (desc.system == PGFX_WINDOW_XLIB) {
            connection_ = find<xcb_connection_t* (*)(void*)>("libX11-xcb.so.1", "XGetXCBConnection")(desc.display);
            platform.kind = EGL_PLATFORM_X11_KHR;
            native = &xlib_id_;
        }
        visual = static_cast<EGLint>(ask(xcb_get_window_attributes, xcb_get_window_attributes_reply).visual);
        swap_interval = desc.present_mode == PGFX_PRESENT_FIFO ? 1 : 0;
    }

    [[nodiscard]] sdk::Extent size(sdk::Extent) const override {
        const xcb_get_geometry_reply_t geometry = ask(xcb_get_geometry, xcb_get_geometry_reply);
        return {geometry.width, geometry.height};
    }

    // EGL must not draw to a window that is gone.
    void prepare(sdk::Extent wanted) override { static_cast<void>(size(wanted)); }
    void finish() override { xcb_flush(connection_); }

private:
    template <class Cookie, class Reply>
    Reply ask(Cookie (*request)(xcb_connection_t*, uint32_t),
              Reply* (*receive)(xcb_connection_t*, Cookie, xcb_generic_error_t**)) const {
        xcb_generic_error_t* error = nullptr;
        const std::unique_ptr<Reply, void (*)(void*)> reply(receive(connection_, request(connection_, id_), &error),
                                                            free);
        free(error);
        if (!reply) {
            lost("the X11 window is gone");
        }
        return *reply;
    }

    static constexpr const char* xcb = "libxcb.so.1";
    PGFX_IMPORT(xcb, xcb_flush);
    PGFX_IMPORT(xcb, xcb_get_geometry);
    PGFX_IMPORT(xcb, xcb_get_geometry_reply);
    PGFX_IMPORT(xcb, xcb_get_window_attributes);
    PGFX_IMPORT(xcb, xcb_get_window_attributes_reply);

    xcb_connection_t* connection_;
    unsigned long xlib_id_;
    xcb_window_t id_;
};

// With a swap interval, EGL waits for ever on a window that is hidden. So this waits for the compositor itself, with a
// time limit, on an event queue of its own.
class WaylandWindow : public Window {
public:
    explicit WaylandWindow(const pgfx_surface_desc& desc)
        : display_(static_cast<wl_display*>(desc.display)), waits_(desc.present_mode == PGFX_PRESENT_FIFO),
          queue_(wl_display_create_queue(display_), wl_event_queue_destroy),
          surface_(wl_proxy_create_wrapper(surface_of(desc)), wl_proxy_wrapper_destroy),
          window_(wl_egl_window_create(surface_of(desc), std::max(desc.width, 1U), std::max(desc.height, 1U)),
                  wl_egl_window_destroy),
          frame_(nullptr, wl_proxy_destroy) {
        if (!queue_ || !surface_ || !window_) {
            throw std::bad_alloc();
        }
        wl_proxy_set_queue(static_cast<wl_proxy*>(surface_.get()), queue_.get());
        platform = {EGL_PLATFORM_WAYLAND_KHR, display_};
        native = window_.get();
    }

    [[nodiscard]] sdk::Extent size(sdk::Extent wanted) const override {
        if (wl_display_get_error(display_) != 0) {
            lost("the connection to the Wayland compositor is broken");
        }
        return wanted;
    }

    void prepare(sdk::Extent wanted) override {
        using Done = void (*)(void*, wl_callback*, uint32_t);
        static const Done on_done = [](void* user, wl_callback*, uint32_t) {
            static_cast<WaylandWindow*>(user)->frame_.reset();
        };
        wait_for_frame();
        const sdk::Extent next = size(wanted);
        wl_egl_window_resize(window_.get(), static_cast<int>(next.width), static_cast<int>(next.height), 0, 0);
        if (waits_ && !frame_) {
            frame_.reset(wl_proxy_marshal_constructor(static_cast<wl_proxy*>(surface_.get()), WL_SURFACE_FRAME,
                                                      wl_callback_interface, nullptr));
            wl_proxy_add_listener(frame_.get(), reinterpret_cast<void (**)()>(const_cast<Done*>(&on_done)), this);
        }
    }

    void finish() override { wl_display_flush(display_); }

private:
    template <class Object>
    using Owned = std::unique_ptr<Object, void (*)(Object*)>;

    static wl_surface* surface_of(const pgfx_surface_desc& desc) {
        return reinterpret_cast<wl_surface*>(desc.window); // NOLINT(performance-no-int-to-ptr)
    }

    // Other threads may be reading the connection too.
    void wait_for_frame() {
        using namespace std::chrono;
        const steady_clock::time_point deadline = steady_clock::now() + 100ms;
        while (wl_display_dispatch_queue_pending(display_, queue_.get()) >= 0 && frame_) {
            if (wl_display_prepare_read_queue(display_, queue_.get()) != 0) {
                continue;
            }
            if (steady_clock::now() >= deadline ||
                !sdk::wait_until_ready(wl_display_get_fd(display_), POLLIN, deadline)) {
                return wl_display_cancel_read(display_);
            }
            wl_display_read_events(display_);
        }
    }

    static constexpr const char* client = "libwayland-client.so.0";
    PGFX_IMPORT(client, wl_callback_interface);
    PGFX_IMPORT(client, wl_display_cancel_read);
    PGFX_IMPORT(client, wl_display_create_queue);
    PGFX_IMPORT(client, wl_display_dispatch_queue_pending);
    PGFX_IMPORT(client, wl_display_flush);
    PGFX_IMPORT(client, wl_display_get_error);
    PGFX_IMPORT(client, wl_display_get_fd);
    PGFX_IMPORT(client, wl_display_prepare_read_queue);
    PGFX_IMPORT(client, wl_display_read_events);
    PGFX_IMPORT(client, wl_event_queue_destroy);
    PGFX_IMPORT(client, wl_proxy_add_listener);
    PGFX_IMPORT(client, wl_proxy_create_wrapper);
    PGFX_IMPORT(client, wl_proxy_destroy);
    PGFX_IMPORT(client, wl_proxy_marshal_constructor);
    PGFX_IMPORT(client, wl_proxy_set_queue);
    PGFX_IMPORT(client, wl_proxy_wrapper_destroy);
    static constexpr const char* glue = "libwayland-egl.so.1";
    PGFX_IMPORT(glue, wl_egl_window_create);
    PGFX_IMPORT(glue, wl_egl_window_destroy);
    PGFX_IMPORT(glue, wl_egl_window_resize);

    wl_display* display_;
    bool waits_;
    Owned<wl_event_queue> queue_;
    Owned<void> surface_; // The program's, but what is made through it reports to our queue.
    Owned<wl_egl_window> window_;
    Owned<wl_proxy> frame_; // Until the compositor wants the next picture.
};

#undef PGFX_IMPORT

} // namespace

std::unique_ptr<Window> Window::open(const pgfx_surface_desc& desc) {
    if (desc.system == PGFX_WINDOW_XLIB || desc.system == PGFX_WINDOW_XCB) {
        return std::make_unique<X11Window>(desc);
    }
    return std::make_unique<WaylandWindow>(desc);
}

} // namespace pgfx::opengl
