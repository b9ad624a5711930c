#include "virgl/scanout.hpp"

#include "virgl/adapter.hpp"

#include <drm_fourcc.h>
#include <fcntl.h>
#include <xf86drm.h>

namespace pgfx::virgl {
namespace {

constexpr TimeLimit flip_limit{5000};

template <class Object>
std::unique_ptr<Object, void (*)(Object*)> own(Object* object, void (*release)(Object*)) {
    return {object, release};
}

// The node that sets modes, of the GPU whose render node this is.
Descriptor open_card(int render_node) {
    const auto name = own(drmGetPrimaryDeviceNameFromFd(render_node), +[](char* text) { std::free(text); });
    if (!name) {
        unavailable("no_display", "the virtio GPU has no node that sets modes");
    }
    const std::string path = name.get();
    Descriptor card(open(path.c_str(), O_RDWR | O_CLOEXEC));
    if (!card) {
        unavailable("no_display", "can't open " + path + ": " + errno_text());
    }
    if (drmIsMaster(card.get()) == 0) {
        unavailable("not_drm_master", "can't become the DRM master of " + path +
                                          ": a window system or another surface is using the screen");
    }
    return card;
}

// The controller that drives a connector now, else the first that could.
uint32_t find_controller(int card, const drmModeRes& resources, const drmModeConnector& connector) {
    for (const uint32_t id : std::span(connector.encoders, static_cast<size_t>(connector.count_encoders))) {
        const auto encoder = own(drmModeGetEncoder(card, id), drmModeFreeEncoder);
        if (encoder && encoder->crtc_id != 0) {
            return encoder->crtc_id;
        }
        if (encoder && std::countr_zero(encoder->possible_crtcs) < resources.count_crtcs) {
            return resources.crtcs[std::countr_zero(encoder->possible_crtcs)];
        }
    }
    return 0;
}

} // namespace

Scanout::Scanout(Queue& queue, const pgfx_surface_desc& desc) : queue_(queue), card_(open_card(queue.drm_node())) {
    choose_output(desc.window);
    picture_ = {.width = mode_.hdisplay,
                .height = mode_.vdisplay,
                .depth = 1,
                .layers = 1,
                .levels = 1,
                .samples = 1,
                .dimension = PGFX_DIMENSION_2D,
                .format = desc.srgb != 0 ? PGFX_FORMAT_BGRA8_SRGB : PGFX_FORMAT_BGRA8_UNORM,
                .usage = PGFX_TEXTURE_ATTACHMENT};
    for (Image& image : images_) {
        make_image(image);
    }
}

Scanout::~Scanout() {
    queue_.drain();
    if (shown_ && before_.mode_valid != 0) {
        drmModeSetCrtc(card_.get(), before_.crtc_id, before_.buffer_id, before_.x, before_.y, &connector_, 1,
                       &before_.mode);
    }
}

void Scanout::choose_output(uint64_t wanted_connector) {
    const auto resources = own(drmModeGetResources(card_.get()), drmModeFreeResources);
    for (int index = 0; resources && index < resources->count_connectors; ++index) {
        const auto connector =
            own(drmModeGetConnector(card_.get(), resources->connectors[index]), drmModeFreeConnector);
        if (!connector || connector->connection != DRM_MODE_CONNECTED || connector->count_modes == 0 ||
            (wanted_connector != 0 && wanted_connector != connector->connector_id)) {
            continue;
        }
        const uint32_t id = find_controller(card_.get(), *resources, *connector);
        if (const auto controller = own(drmModeGetCrtc(card_.get(), id), drmModeFreeCrtc)) {
            connector_ = connector->connector_id;
            before_ = *controller;
            mode_ = before_.mode_valid != 0 ? before_.mode : connector->modes[0];
            return;
        }
    }
    unavailable("no_display", wanted_connector == 0
                                  ? "the virtio GPU has no connected screen"
                                  : "the virtio GPU has no screen on connector " + std::to_string(wanted_connector));
}

// The resource is never sRGB, or the host would decode it on the way to the screen.
void Scanout::make_image(Image& image) {
    const uint32_t pitches[4] = {picture_.width * 4};
    image.resource = Resource(queue_,
                              {.target = Target::d2,
                               .format = host_format(PGFX_FORMAT_BGRA8_UNORM),
                               .bind = bind::render_target | bind::sampler_view | bind::scanout,
                               .width = picture_.width,
                               .height = picture_.height},
                              uint64_t{pitches[0]} * picture_.height);
    int exported = -1;
    drmPrimeHandleToFD(queue_.drm_node(), image.resource.kernel_handle(), DRM_CLOEXEC, &exported);
    const Descriptor shared(exported);
    uint32_t handles[4] = {};
    const uint32_t offsets[4] = {};
    if (!shared || drmPrimeFDToHandle(card_.get(), shared.get(), handles) != 0 ||
        drmModeAddFB2(card_.get(), picture_.width, picture_.height, DRM_FORMAT_XRGB8888, handles, pitches, offsets,
                      &image.framebuffer, 0) != 0) {
        unavailable("no_display", "the virtio GPU would not make a framebuffer: " + errno_text());
    }
}

uint32_t Scanout::acquire() {
    if (const int error = failure_; error != 0) {
        unavailable("surface_lost", "the screen would not take a picture: " + std::generic_category().message(error));
    }
    return images_[back_].resource.id();
}

void Scanout::present() {
    queue_.then([this, framebuffer = images_[back_].framebuffer] { flip(framebuffer); });
    back_ = (back_ + 1) % images_.size();
}

// On the queue's thread. It waits for the flip, so the next frame never draws into the picture on the screen.
void Scanout::flip(uint32_t framebuffer) noexcept {
    const int card = card_.get();
    if (!std::exchange(shown_, true)) {
        failure_ = -drmModeSetCrtc(card, before_.crtc_id, framebuffer, 0, 0, &connector_, 1, &mode_);
    } else if (const int result =
                   drmModePageFlip(card, before_.crtc_id, framebuffer, DRM_MODE_PAGE_FLIP_EVENT, nullptr);
               result != 0) {
        failure_ = -result;
    } else if (wait_until_ready(card, POLLIN, Clock::now() + flip_limit)) {
        drmEventContext no_handlers{.version = 2};
        drmHandleEvent(card, &no_handlers);
    } else {
        failure_ = ETIMEDOUT;
    }
}

} // namespace pgfx::virgl
