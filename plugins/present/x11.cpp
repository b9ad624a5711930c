// X11, through MIT-SHM where the server is on this machine and through the socket where it isn't.
//
// Every request is checked: the error of any other would reach the program's Xlib handler, which ends the process.
#include "module.hpp"

#include <X11/Xlib-xcb.h>
#include <sys/socket.h>
#include <xcb/randr.h>
#include <xcb/shm.h>

#include <cstdlib>
#include <thread>

namespace pgfx::present {
namespace {

template <class Reply>
using XcbOwned = Owned<Reply, std::free>;

class XcbWindow {
public:
    explicit XcbWindow(const pgfx_surface_desc& desc)
        : connection(desc.system == PGFX_WINDOW_XLIB ? XGetXCBConnection(static_cast<Display*>(desc.display))
                                                     : static_cast<xcb_connection_t*>(desc.display)),
          id(static_cast<xcb_window_t>(desc.window)) {}

    // Sends a request and waits for its reply, which is null after an error.
    template <class Request, class Reply, class Cookie, class... Arguments>
    XcbOwned<Reply> ask(Request request, Reply* (*receive)(xcb_connection_t*, Cookie, xcb_generic_error_t**),
                        Arguments... arguments) const {
        xcb_generic_error_t* error = nullptr;
        XcbOwned<Reply> reply(receive(connection, request(connection, arguments...), &error));
        std::free(error);
        return reply;
    }

    [[nodiscard]] bool succeeds(xcb_void_cookie_t request) const {
        return !XcbOwned<xcb_generic_error_t>(xcb_request_check(connection, request)) &&
               xcb_connection_has_error(connection) == 0;
    }

    void require(bool succeeded) const {
        if (!succeeded) {
            surface_lost(xcb_connection_has_error(connection) != 0
                             ? "the connection to the X server is broken"
                             : "the X window " + std::to_string(id) + " does not exist");
        }
    }

    [[nodiscard]] XcbOwned<xcb_get_geometry_reply_t> geometry() const {
        auto reply = ask(xcb_get_geometry, xcb_get_geometry_reply, id);
        require(reply != nullptr);
        return reply;
    }

    [[nodiscard]] XcbOwned<xcb_get_window_attributes_reply_t> attributes() const {
        auto reply = ask(xcb_get_window_attributes, xcb_get_window_attributes_reply, id);
        require(reply != nullptr);
        return reply;
    }

    [[nodiscard]] bool has(xcb_extension_t& extension) const {
        const xcb_query_extension_reply_t* reply = xcb_get_extension_data(connection, &extension);
        return reply != nullptr && reply->present != 0;
    }

    xcb_connection_t* connection;
    xcb_window_t id;
};

// Some servers pack a depth of 24 into three bytes.
bool has_whole_words(const xcb_setup_t& setup, uint8_t depth) {
    const std::span formats(xcb_setup_pixmap_formats(&setup), setup.pixmap_formats_len);
    const auto format = std::ranges::find(formats, depth, &xcb_format_t::depth);
    return format != formats.end() && format->bits_per_pixel == 32 && format->scanline_pad <= 32;
}

bool is_bgra(const xcb_setup_t& setup, xcb_visualid_t id) {
    for (auto screen = xcb_setup_roots_iterator(&setup); screen.rem != 0; xcb_screen_next(&screen)) {
        for (auto depth = xcb_screen_allowed_depths_iterator(screen.data); depth.rem != 0; xcb_depth_next(&depth)) {
            const std::span visuals(xcb_depth_visuals(depth.data), depth.data->visuals_len);
            const auto visual = std::ranges::find(visuals, id, &xcb_visualtype_t::visual_id);
            if (visual != visuals.end()) {
                return visual->red_mask == 0xFF0000 && visual->blue_mask == 0xFF &&
                       setup.image_byte_order == XCB_IMAGE_ORDER_LSB_FIRST && has_whole_words(setup, depth.data->depth);
            }
        }
    }
    return false;
}

// Version 1.2 takes the memory as a file descriptor, which only a local socket can carry.
bool can_share_memory(const XcbWindow& window) {
    sockaddr_storage address{};
    socklen_t size = sizeof address;
    if (getsockname(xcb_get_file_descriptor(window.connection), reinterpret_cast<sockaddr*>(&address), &size) != 0 ||
        address.ss_family != AF_UNIX || !window.has(xcb_shm_id)) {
        return false;
    }
    const auto version = window.ask(xcb_shm_query_version, xcb_shm_query_version_reply);
    return version && std::pair<int, int>(version->major_version, version->minor_version) >= std::pair(1, 2);
}

float rate_of(const xcb_randr_get_screen_resources_current_reply_t& resources, xcb_randr_mode_t id) {
    for (const xcb_randr_mode_info_t& mode :
         std::span(xcb_randr_get_screen_resources_current_modes(&resources), resources.num_modes)) {
        if (mode.id == id && mode.htotal != 0 && mode.vtotal != 0) {
            const double fields = (mode.mode_flags & XCB_RANDR_MODE_FLAG_INTERLACE) != 0 ? 2 : 1;
            const double scans = (mode.mode_flags & XCB_RANDR_MODE_FLAG_DOUBLE_SCAN) != 0 ? 2 : 1;
            return static_cast<float>(fields * mode.dot_clock / mode.htotal / mode.vtotal / scans);
        }
    }
    return 0;
}

class X11Presenter {
public:
    explicit X11Presenter(const pgfx_surface_desc& desc)
        : window_(desc), depth_(window_.geometry()->depth), shares_memory_(can_share_memory(window_)) {
        if (!is_bgra(*xcb_get_setup(window_.connection), window_.attributes()->visual)) {
            throw sdk::Error(PGFX_ERROR_UNSUPPORTED, "unsupported_window",
                             "the X window has a depth of " + std::to_string(depth_) +
                                 ", and its pixels are not BGRA8");
        }
        if (desc.present_mode == PGFX_PRESENT_FIFO) {
            const float hertz = refresh_rate(desc);
            interval_ = std::chrono::nanoseconds(static_cast<int64_t>(1e9F / (hertz >= 1 ? hertz : 60)));
        }
        context_ = xcb_generate_id(window_.connection);
        const uint32_t no_exposure_events = 0;
        window_.require(window_.succeeds(xcb_create_gc_checked(window_.connection, context_, window_.id,
                                                               XCB_GC_GRAPHICS_EXPOSURES, &no_exposure_events)));
    }

    X11Presenter(const X11Presenter&) = delete;
    X11Presenter& operator=(const X11Presenter&) = delete;

    ~X11Presenter() {
        release_memory();
        static_cast<void>(window_.succeeds(xcb_free_gc_checked(window_.connection, context_)));
    }

    sdk::Extent window_size(sdk::Extent /*wanted*/) {
        if (window_.attributes()->map_state != XCB_MAP_STATE_VIEWABLE) {
            return {0, 0};
        }
        const auto geometry = window_.geometry();
        return {geometry->width, geometry->height};
    }

    // One picture is enough, since the server has copied it by the time that present returns.
    std::optional<pgfx_present_image> acquire(sdk::Extent size) {
        const size_t bytes = size_t{size.width} * size.height * texel_bytes;
        if (!memory_ || bytes > memory_->size() || bytes < memory_->size() / 4) {
            release_memory();
            allocate_memory(bytes);
        }
        size_ = size;
        return pgfx_present_image{memory_->address(), size.width * texel_bytes};
    }

    void present() {
        if (depth_ == 32) { // A compositor would blend it.
            for (uint32_t& texel :
                 std::span(static_cast<uint32_t*>(memory_->address()), size_t{size_.width} * size_.height)) {
                texel |= 0xFF000000U;
            }
        }
        // Core X11 tells nothing of the vertical blank, so the clock keeps the display's pace.
        std::this_thread::sleep_until(next_present_);
        next_present_ = std::max(next_present_ + interval_, Clock::now());
        if (segment_ == XCB_NONE) {
            send_rows();
            return;
        }
        window_.require(window_.succeeds(xcb_shm_put_image_checked(
            window_.connection, window_.id, context_, size_.width, size_.height, 0, 0, size_.width, size_.height, 0, 0,
            depth_, XCB_IMAGE_FORMAT_Z_PIXMAP, 0, segment_, 0)));
    }

    // Of the monitor under the window's centre.
    static float refresh_rate(const pgfx_surface_desc& desc) {
        const XcbWindow window(desc);
        const auto geometry = window.geometry();
        if (!window.has(xcb_randr_id)) {
            return 0;
        }
        const auto centre = window.ask(xcb_translate_coordinates, xcb_translate_coordinates_reply, window.id,
                                       geometry->root, geometry->width / 2, geometry->height / 2);
        const auto resources = window.ask(xcb_randr_get_screen_resources_current,
                                          xcb_randr_get_screen_resources_current_reply, geometry->root);
        if (!centre || !resources) {
            return 0;
        }
        for (const xcb_randr_crtc_t id :
             std::span(xcb_randr_get_screen_resources_current_crtcs(resources.get()), resources->num_crtcs)) {
            const auto crtc =
                window.ask(xcb_randr_get_crtc_info, xcb_randr_get_crtc_info_reply, id, resources->config_timestamp);
            if (crtc && centre->dst_x >= crtc->x && centre->dst_x < crtc->x + crtc->width && centre->dst_y >= crtc->y &&
                centre->dst_y < crtc->y + crtc->height) {
                return rate_of(*resources, crtc->mode);
            }
        }
        return 0;
    }

private:
    void allocate_memory(size_t bytes) {
        sdk::Descriptor file = shared_memory(bytes);
        memory_.emplace(file.get(), bytes);
        if (shares_memory_) {
            const xcb_shm_seg_t segment = xcb_generate_id(window_.connection);
            shares_memory_ =
                window_.succeeds(xcb_shm_attach_fd_checked(window_.connection, segment, file.release(), 1));
            segment_ = shares_memory_ ? segment : XCB_NONE;
        }
    }

    void release_memory() {
        if (segment_ != XCB_NONE) {
            static_cast<void>(window_.succeeds(xcb_shm_detach_checked(window_.connection, segment_)));
            segment_ = XCB_NONE;
        }
        memory_.reset();
    }

    // As many at a time as one request holds.
    void send_rows() {
        constexpr uint64_t request_header = 32;
        const uint32_t pitch = size_.width * texel_bytes;
        const uint64_t room = uint64_t{xcb_get_maximum_request_length(window_.connection)} * 4;
        window_.require(room >= request_header + pitch);
        const auto step = static_cast<uint32_t>((room - request_header) / pitch);
        for (uint32_t row = 0; row < size_.height; row += step) {
            const uint32_t rows = std::min(step, size_.height - row);
            const uint8_t* texels = static_cast<const uint8_t*>(memory_->address()) + size_t{row} * pitch;
            window_.require(window_.succeeds(
                xcb_put_image_checked(window_.connection, XCB_IMAGE_FORMAT_Z_PIXMAP, window_.id, context_, size_.width,
                                      rows, 0, static_cast<int16_t>(row), 0, depth_, rows * pitch, texels)));
        }
    }

    XcbWindow window_;
    uint8_t depth_;
    bool shares_memory_;
    xcb_gcontext_t context_ = XCB_NONE;
    xcb_shm_seg_t segment_ = XCB_NONE;
    std::optional<Mapping> memory_;
    sdk::Extent size_;
    Clock::duration interval_{};
    Clock::time_point next_present_;
};

} // namespace
} // namespace pgfx::present

const pgfx_present* pgfx_present_entry(const pgfx_host* host) {
    return pgfx::present::Module<pgfx::present::X11Presenter>::entry(host);
}
