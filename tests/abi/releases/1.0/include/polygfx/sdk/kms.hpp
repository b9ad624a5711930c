// A whole screen with no window system, for a surface of PGFX_WINDOW_KMS. It needs libdrm's headers and library.
#pragma once

#include <polygfx/sdk/error.hpp>
#include <polygfx/sdk/posix.hpp>

#include <xf86drm.h>
#include <xf86drmMode.h>

#include <memory>
#include <optional>
#include <span>

namespace pgfx::sdk {

// A connected screen.
struct KmsOutput {
    uint32_t connector = 0;
    drmModeCrtc controller{}; // As it was found.
    drmModeModeInfo mode{};   // The current one, or else the preferred.

    // In fields a second if the mode is interlaced, as flips are. Zero if it is unknown.
    [[nodiscard]] float refresh_rate() const {
        const double fields = (mode.flags & DRM_MODE_FLAG_INTERLACE) != 0 ? 2 : 1;
        const double scans = ((mode.flags & DRM_MODE_FLAG_DBLSCAN) != 0 ? 2 : 1) * std::max<int>(mode.vscan, 1);
        const double pixels = scans * mode.htotal * mode.vtotal;
        return pixels > 0 ? static_cast<float>(fields * mode.clock * 1000 / pixels) : 0;
    }
};

namespace detail {

template <class Object>
std::unique_ptr<Object, void (*)(Object*)> own(Object* object, void (*release)(Object*)) {
    return {object, release};
}

// The one that drives the connector now, or else an idle one that can.
inline std::optional<drmModeCrtc> find_controller(int card, const drmModeRes& resources,
                                                  const drmModeConnector& connector) {
    const auto controller_of = [card](uint32_t id) {
        const auto controller = own(drmModeGetCrtc(card, id), drmModeFreeCrtc);
        return controller ? std::optional(*controller) : std::nullopt;
    };
    if (const auto current = own(drmModeGetEncoder(card, connector.encoder_id), drmModeFreeEncoder);
        current && current->crtc_id != 0) {
        return controller_of(current->crtc_id);
    }
    for (const uint32_t id : std::span(connector.encoders, static_cast<size_t>(connector.count_encoders))) {
        const auto encoder = own(drmModeGetEncoder(card, id), drmModeFreeEncoder);
        for (int index = 0; encoder && index < resources.count_crtcs; ++index) {
            const auto controller = controller_of(resources.crtcs[index]);
            if (controller && controller->mode_valid == 0 && (encoder->possible_crtcs >> index & 1U) != 0) {
                return controller;
            }
        }
    }
    return std::nullopt;
}

} // namespace detail

// `wanted` is a connector's id, or 0 for the first that is connected.
inline std::optional<KmsOutput> find_kms_output(int card, uint64_t wanted) {
    const auto resources = detail::own(drmModeGetResources(card), drmModeFreeResources);
    for (int index = 0; resources && index < resources->count_connectors; ++index) {
        const auto connector =
            detail::own(drmModeGetConnector(card, resources->connectors[index]), drmModeFreeConnector);
        if (!connector || connector->connection != DRM_MODE_CONNECTED || connector->count_modes == 0 ||
            (wanted != 0 && wanted != connector->connector_id)) {
            continue;
        }
        if (const auto controller = detail::find_controller(card, *resources, *connector)) {
            return KmsOutput{connector->connector_id, *controller,
                             controller->mode_valid != 0 ? controller->mode : connector->modes[0]};
        }
    }
    return std::nullopt;
}

// Shows framebuffers on an output, and puts back what was there before. Closing the card frees those made on it.
class KmsScreen {
public:
    // Fails as unavailable, with the reason "not_drm_master", if another has the card. `path` is for that message.
    KmsScreen(Descriptor card, const std::string& path, const KmsOutput& output)
        : card_(std::move(card)), output_(output) {
        if (drmIsMaster(card_.get()) == 0 && drmSetMaster(card_.get()) != 0) {
            throw Error(PGFX_ERROR_UNAVAILABLE, "not_drm_master",
                        "a window system or another surface is the DRM master of " + path);
        }
    }

    KmsScreen(const KmsScreen&) = delete;
    KmsScreen& operator=(const KmsScreen&) = delete;

    ~KmsScreen() {
        finish_flip(std::chrono::seconds(1));
        drmModeCrtc& before = output_.controller;
        if (shown_ && before.mode_valid != 0) {
            drmModeSetCrtc(card(), before.crtc_id, before.buffer_id, before.x, before.y, &output_.connector, 1,
                           &before.mode);
        }
    }

    [[nodiscard]] int card() const { return card_.get(); }
    [[nodiscard]] const drmModeModeInfo& mode() const { return output_.mode; }

    // Starts a flip, after the last has finished. Gives 0, or an errno.
    int show(uint32_t framebuffer) noexcept {
        const uint32_t id = output_.controller.crtc_id;
        const int result = shown_ ? drmModePageFlip(card(), id, framebuffer, DRM_MODE_PAGE_FLIP_EVENT, &flipping_)
                                  : drmModeSetCrtc(card(), id, framebuffer, 0, 0, &output_.connector, 1, &output_.mode);
        if (result != 0) {
            return errno;
        }
        flipping_ = std::exchange(shown_, true);
        return 0;
    }

    // Whether the framebuffer before the last is off the screen within the time.
    bool finish_flip(std::chrono::milliseconds limit) noexcept {
        drmEventContext events{.version = 2,
                               .page_flip_handler = [](int, unsigned, unsigned, unsigned, void* flipping) {
                                   *static_cast<bool*>(flipping) = false;
                               }};
        const auto deadline = std::chrono::steady_clock::now() + limit;
        while (flipping_ && wait_until_ready(card(), POLLIN, deadline) && drmHandleEvent(card(), &events) == 0) {
        }
        return !flipping_;
    }

private:
    Descriptor card_;
    KmsOutput output_;
    bool shown_ = false;
    bool flipping_ = false;
};

} // namespace pgfx::sdk
