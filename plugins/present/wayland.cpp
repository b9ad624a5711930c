// Wayland, through wl_shm. Our objects have an event queue of their own, so we never dispatch the program's events.
#include "module.hpp"

#include <wayland-client.h>

#include <array>
#include <string_view>

namespace pgfx::present {
namespace {

// A compositor may never answer a window that is hidden.
constexpr std::chrono::milliseconds longest_wait{100};
constexpr std::chrono::seconds longest_round_trip{10};

// Our view of the program's connection, and of the globals that the compositor offers.
class Connection {
public:
    explicit Connection(const pgfx_surface_desc& desc)
        : display_(static_cast<wl_display*>(desc.display)), queue_(wl_display_create_queue(display_)) {
        static constexpr wl_registry_listener listener{on_global, [](void*, wl_registry*, uint32_t) {}};
        require(queue_ != nullptr);
        registry_.reset(wl_display_get_registry(wrap(display_).get()));
        wl_registry_add_listener(registry_.get(), &listener, this);
        round_trip();
    }

    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    // The same object, but what is made through it reports to our queue.
    template <class Proxy>
    Owned<Proxy, wl_proxy_wrapper_destroy> wrap(Proxy* proxy) const {
        Owned<Proxy, wl_proxy_wrapper_destroy> wrapper(static_cast<Proxy*>(wl_proxy_create_wrapper(proxy)));
        require(wrapper != nullptr);
        wl_proxy_set_queue(reinterpret_cast<wl_proxy*>(wrapper.get()), queue_.get());
        return wrapper;
    }

    // libwayland's own would wait for ever on a compositor that has stopped.
    void round_trip() const {
        static constexpr wl_callback_listener listener{
            [](void* answered, wl_callback*, uint32_t) { *static_cast<bool*>(answered) = true; }};
        bool answered = false;
        const Owned<wl_callback, wl_callback_destroy> callback(wl_display_sync(wrap(display_).get()));
        require(callback != nullptr);
        wl_callback_add_listener(callback.get(), &listener, &answered);
        if (!wait_until([&] { return answered; }, longest_round_trip)) {
            surface_lost("the Wayland compositor does not answer");
        }
    }

    void flush() const { require(wl_display_flush(display_) >= 0 || errno == EAGAIN); }
    void require_alive() const { require(wl_display_get_error(display_) == 0); }

    // Handles our events until `done` holds or the time runs out. Other threads may be reading the connection too.
    template <class Condition>
    bool wait_until(Condition done, Clock::duration limit = longest_wait) const {
        const Clock::time_point deadline = Clock::now() + limit;
        while (true) {
            require(wl_display_dispatch_queue_pending(display_, queue_.get()) >= 0);
            if (done()) {
                return true;
            }
            flush();
            if (wl_display_prepare_read_queue(display_, queue_.get()) != 0) {
                continue;
            }
            if (Clock::now() >= deadline || !sdk::wait_until_ready(wl_display_get_fd(display_), POLLIN, deadline)) {
                wl_display_cancel_read(display_);
                return false;
            }
            require(wl_display_read_events(display_) >= 0);
        }
    }

    // Null if the compositor has none.
    [[nodiscard]] wl_shm* bind_shm() const { return static_cast<wl_shm*>(bind(shm_, wl_shm_interface)); }
    [[nodiscard]] wl_output* bind_output() const { return static_cast<wl_output*>(bind(output_, wl_output_interface)); }

private:
    static void require(bool succeeded) {
        if (!succeeded) {
            surface_lost("the connection to the Wayland compositor is broken");
        }
    }

    struct Global {
        uint32_t name;
        uint32_t version;
    };

    static void on_global(void* user, wl_registry*, uint32_t name, const char* interface, uint32_t version) {
        auto& self = *static_cast<Connection*>(user);
        if (std::string_view(interface) == wl_shm_interface.name) {
            self.shm_ = {name, 1};
        } else if (std::string_view(interface) == wl_output_interface.name && !self.output_) {
            self.output_ = {name, std::min<uint32_t>(version, WL_OUTPUT_RELEASE_SINCE_VERSION)};
        }
    }

    [[nodiscard]] void* bind(const std::optional<Global>& global, const wl_interface& interface) const {
        return global ? wl_registry_bind(registry_.get(), global->name, &interface, global->version) : nullptr;
    }

    wl_display* display_;
    Owned<wl_event_queue, wl_event_queue_destroy> queue_;
    Owned<wl_registry, wl_registry_destroy> registry_;
    std::optional<Global> shm_;
    std::optional<Global> output_;
};

void release_output(wl_output* output) {
    if (wl_output_get_version(output) >= WL_OUTPUT_RELEASE_SINCE_VERSION) {
        wl_output_release(output);
    } else {
        wl_output_destroy(output);
    }
}

class Picture {
public:
    Picture(wl_shm* shm, sdk::Extent size) : Picture(shm, size, shared_memory(bytes_of(size))) {}

    const sdk::Extent size;
    const Mapping memory;
    Owned<wl_buffer, wl_buffer_destroy> buffer;
    bool busy = false; // The compositor may still read it.

private:
    static size_t bytes_of(sdk::Extent size) { return size_t{size.width} * size.height * texel_bytes; }

    Picture(wl_shm* shm, sdk::Extent size, const sdk::Descriptor& file)
        : size(size), memory(file.get(), bytes_of(size)) {
        static constexpr wl_buffer_listener listener{
            [](void* user, wl_buffer*) { static_cast<Picture*>(user)->busy = false; }};
        const Owned<wl_shm_pool, wl_shm_pool_destroy> pool(wl_shm_create_pool(shm, file.get(), memory.size()));
        buffer.reset(wl_shm_pool_create_buffer(pool.get(), 0, size.width, size.height, size.width * texel_bytes,
                                               WL_SHM_FORMAT_XRGB8888));
        wl_buffer_add_listener(buffer.get(), &listener, this);
    }
};

class WaylandPresenter {
public:
    explicit WaylandPresenter(const pgfx_surface_desc& desc)
        : connection_(desc), shm_(connection_.bind_shm()),
          // NOLINTNEXTLINE(performance-no-int-to-ptr): the descriptor holds every system's window as a number.
          surface_(connection_.wrap(reinterpret_cast<wl_surface*>(desc.window))),
          waits_(desc.present_mode == PGFX_PRESENT_FIFO) {
        if (!shm_) {
            throw sdk::Error(PGFX_ERROR_UNSUPPORTED, "unsupported_window", "the Wayland compositor has no wl_shm");
        }
    }

    // A Wayland window is as large as its picture.
    sdk::Extent window_size(sdk::Extent wanted) {
        connection_.require_alive();
        return wanted;
    }

    std::optional<pgfx_present_image> acquire(sdk::Extent size) {
        const auto is_free = [](const std::optional<Picture>& picture) { return !picture || !picture->busy; };
        if (!connection_.wait_until([&] { return std::ranges::any_of(pictures_, is_free); })) {
            return std::nullopt;
        }
        std::optional<Picture>& picture = *std::ranges::find_if(pictures_, is_free);
        if (!picture || picture->size != size) {
            picture.emplace(shm_.get(), size);
        }
        acquired_ = &*picture;
        return pgfx_present_image{picture->memory.address(), size.width * texel_bytes};
    }

    void present() {
        static constexpr wl_callback_listener listener{
            [](void* user, wl_callback*, uint32_t) { static_cast<WaylandPresenter*>(user)->frame_.reset(); }};
        if (waits_ && connection_.wait_until([&] { return !frame_; })) {
            frame_.reset(wl_surface_frame(surface_.get()));
            wl_callback_add_listener(frame_.get(), &listener, this);
        }
        acquired_->busy = true;
        wl_surface_attach(surface_.get(), acquired_->buffer.get(), 0, 0);
        wl_surface_damage(surface_.get(), 0, 0, INT32_MAX, INT32_MAX);
        wl_surface_commit(surface_.get());
        connection_.flush();
    }

    // Of the first output: only the surface's owner is told which ones it is on.
    static float refresh_rate(const pgfx_surface_desc& desc) {
        constexpr auto on_mode = [](void* hertz, wl_output*, uint32_t flags, int32_t, int32_t, int32_t millihertz) {
            if ((flags & WL_OUTPUT_MODE_CURRENT) != 0) {
                *static_cast<float*>(hertz) = static_cast<float>(millihertz) / 1000;
            }
        };
        constexpr auto ignore = [](auto...) {};
        static constexpr wl_output_listener listener{ignore, on_mode, ignore, ignore};
        const Connection connection(desc);
        float hertz = 0;
        if (const Owned<wl_output, release_output> output{connection.bind_output()}) {
            wl_output_add_listener(output.get(), &listener, &hertz);
            connection.round_trip();
        }
        return hertz;
    }

private:
    Connection connection_;
    Owned<wl_shm, wl_shm_destroy> shm_;
    Owned<wl_surface, wl_proxy_wrapper_destroy> surface_;
    bool waits_;
    std::array<std::optional<Picture>, 3> pictures_; // On the screen, queued, and being filled.
    Picture* acquired_ = nullptr;
    Owned<wl_callback, wl_callback_destroy> frame_; // Until the compositor wants the next picture.
};

} // namespace
} // namespace pgfx::present

const pgfx_present* pgfx_present_entry(const pgfx_host* host) {
    return pgfx::present::Module<pgfx::present::WaylandPresenter>::entry(host);
}
