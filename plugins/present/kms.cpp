// A whole screen with no window system, by flipping between two dumb buffers.
#include "module.hpp"

#include <fcntl.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#include <array>

namespace pgfx::present {
namespace {

constexpr int most_cards = 16;
constexpr std::chrono::seconds longest_flip{1};

using Resources = Owned<drmModeRes, drmModeFreeResources>;
using Connector = Owned<drmModeConnector, drmModeFreeConnector>;
using Encoder = Owned<drmModeEncoder, drmModeFreeEncoder>;
using Crtc = Owned<drmModeCrtc, drmModeFreeCrtc>;

// A connected screen, and the CRTC for it as it was found.
struct Output {
    File card;
    std::string path;
    uint32_t connector = 0;
    Crtc crtc;
    drmModeModeInfo mode{};
};

// The one that drives the connector now, or else an idle one that can.
Crtc find_crtc(int card, const drmModeRes& resources, const drmModeConnector& connector) {
    if (const Encoder current{drmModeGetEncoder(card, connector.encoder_id)}; current && current->crtc_id != 0) {
        return Crtc(drmModeGetCrtc(card, current->crtc_id));
    }
    for (const uint32_t id : std::span(connector.encoders, connector.count_encoders)) {
        const Encoder encoder(drmModeGetEncoder(card, id));
        for (int index = 0; encoder && index < resources.count_crtcs; ++index) {
            Crtc crtc(drmModeGetCrtc(card, resources.crtcs[index]));
            if (crtc && crtc->mode_valid == 0 && (encoder->possible_crtcs & 1U << index) != 0) {
                return crtc;
            }
        }
    }
    return nullptr;
}

bool find_screen(Output& output, uint64_t wanted) {
    const int card = output.card.get();
    const Resources resources(drmModeGetResources(card));
    for (int index = 0; resources && index < resources->count_connectors; ++index) {
        const Connector connector(drmModeGetConnector(card, resources->connectors[index]));
        if (!connector || connector->connection != DRM_MODE_CONNECTED || connector->count_modes == 0 ||
            (wanted != 0 && wanted != connector->connector_id)) {
            continue;
        }
        output.crtc = find_crtc(card, *resources, *connector);
        if (output.crtc) {
            output.connector = connector->connector_id;
            output.mode = output.crtc->mode_valid != 0 ? output.crtc->mode : connector->modes[0]; // Preferred first.
            return true;
        }
    }
    return false;
}

Output find_output(const pgfx_surface_desc& desc) {
    std::string refusal;
    for (int number = 0; number < most_cards; ++number) {
        Output output{.path = "/dev/dri/card" + std::to_string(number)};
        output.card = File(::open(output.path.c_str(), O_RDWR | O_CLOEXEC));
        if (output.card.get() < 0 && errno != ENOENT) {
            refusal = " (" + with_errno(output.path) + ")";
        } else if (output.card.get() >= 0 && find_screen(output, desc.window)) {
            return output;
        }
    }
    const std::string connector = desc.window != 0 ? " on connector " + std::to_string(desc.window) : "";
    unavailable("no_display", "no card in /dev/dri has a screen" + connector + refusal);
}

// The kernel frees the buffer and its framebuffer when the card is closed.
class DumbBuffer {
public:
    explicit DumbBuffer(const Output& output) {
        const int card = output.card.get();
        drm_mode_create_dumb dumb{.height = output.mode.vdisplay, .width = output.mode.hdisplay, .bpp = 32};
        const bool created = drmIoctl(card, DRM_IOCTL_MODE_CREATE_DUMB, &dumb) == 0;
        drm_mode_map_dumb map{.handle = dumb.handle};
        if (!created || drmIoctl(card, DRM_IOCTL_MODE_MAP_DUMB, &map) != 0 ||
            drmModeAddFB(card, dumb.width, dumb.height, 24, dumb.bpp, dumb.pitch, dumb.handle, &framebuffer_) != 0) {
            unavailable("no_display", with_errno(output.path + " can't make a buffer to scan out"));
        }
        image_ = {memory_.emplace(output.card, dumb.size, map.offset).address(), dumb.pitch};
    }

    [[nodiscard]] uint32_t framebuffer() const { return framebuffer_; }
    [[nodiscard]] pgfx_present_image image() const { return image_; }

private:
    uint32_t framebuffer_ = 0;
    std::optional<Mapping> memory_;
    pgfx_present_image image_{};
};

Output take_output(const pgfx_surface_desc& desc) {
    Output output = find_output(desc);
    if (drmIsMaster(output.card.get()) == 0 && drmSetMaster(output.card.get()) != 0) {
        unavailable("not_drm_master", "another program, such as a window system, is the DRM master of " + output.path);
    }
    return output;
}

class KmsPresenter {
public:
    explicit KmsPresenter(const pgfx_surface_desc& desc)
        : output_(take_output(desc)), buffers_{DumbBuffer(output_), DumbBuffer(output_)} {}

    KmsPresenter(const KmsPresenter&) = delete;
    KmsPresenter& operator=(const KmsPresenter&) = delete;

    ~KmsPresenter() {
        finish_flip();
        drmModeCrtc& before = *output_.crtc;
        if (shown_ && before.mode_valid != 0) {
            drmModeSetCrtc(card(), before.crtc_id, before.buffer_id, before.x, before.y, &output_.connector, 1,
                           &before.mode);
        }
    }

    [[nodiscard]] sdk::Extent window_size(sdk::Extent /*wanted*/) const {
        return {output_.mode.hdisplay, output_.mode.vdisplay};
    }

    // The other buffer is on the screen until the last flip is done, so every present mode is FIFO.
    std::optional<pgfx_present_image> acquire(sdk::Extent /*size*/) {
        return finish_flip() ? std::optional(buffers_[back_].image()) : std::nullopt;
    }

    void present() {
        const uint32_t crtc = output_.crtc->crtc_id;
        const uint32_t framebuffer = buffers_[back_].framebuffer();
        const int result = shown_
                               ? drmModePageFlip(card(), crtc, framebuffer, DRM_MODE_PAGE_FLIP_EVENT, &flipping_)
                               : drmModeSetCrtc(card(), crtc, framebuffer, 0, 0, &output_.connector, 1, &output_.mode);
        if (result != 0) {
            surface_lost(with_errno(output_.path + " can't show the picture"));
        }
        flipping_ = std::exchange(shown_, true);
        back_ = 1 - back_;
    }

    static float refresh_rate(const pgfx_surface_desc& desc) {
        const drmModeModeInfo mode = find_output(desc).mode;
        const double pixels = static_cast<double>(mode.htotal) * mode.vtotal;
        return pixels > 0 ? static_cast<float>(mode.clock * 1000.0 / pixels) : 0;
    }

private:
    [[nodiscard]] int card() const { return output_.card.get(); }

    bool finish_flip() {
        drmEventContext events{.version = 2,
                               .page_flip_handler = [](int, unsigned, unsigned, unsigned, void* flipping) {
                                   *static_cast<bool*>(flipping) = false;
                               }};
        const Clock::time_point deadline = Clock::now() + longest_flip;
        while (flipping_ && wait_readable(card(), deadline) && drmHandleEvent(card(), &events) == 0) {
        }
        return !flipping_;
    }

    Output output_;
    std::array<DumbBuffer, 2> buffers_;
    size_t back_ = 0;
    bool shown_ = false;
    bool flipping_ = false;
};

} // namespace
} // namespace pgfx::present

const pgfx_present* pgfx_present_entry(const pgfx_host* host) {
    return pgfx::present::Module<pgfx::present::KmsPresenter>::entry(host);
}
