#include "virgl/surface.hpp"

#include "virgl/formats.hpp"

#include <drm_fourcc.h>
#include <fcntl.h>

namespace pgfx::virgl {
namespace {

constexpr TimeLimit flip_limit{5000};

// On the node that sets modes, of the GPU whose render node this is.
sdk::KmsScreen take_screen(int render_node, uint64_t connector) {
    const std::unique_ptr<char, void (*)(void*)> name(drmGetPrimaryDeviceNameFromFd(render_node), std::free);
    if (!name) {
        unavailable("no_display", "the virtio GPU has no node that sets modes");
    }
    const std::string path = name.get();
    sdk::Descriptor card(open(path.c_str(), O_RDWR | O_CLOEXEC));
    if (!card) {
        unavailable("no_display", "can't open " + path + ": " + sdk::errno_text());
    }
    const std::optional<sdk::KmsOutput> output = sdk::find_kms_output(card.get(), connector);
    if (!output) {
        unavailable("no_display", connector == 0
                                      ? "the virtio GPU has no connected screen"
                                      : "the virtio GPU has no screen on connector " + std::to_string(connector));
    }
    return {std::move(card), path, *output};
}

} // namespace

Surface::Surface(Queue& queue, const pgfx_surface_desc& desc)
    : queue_(queue), screen_(take_screen(queue.transport().drm_node(), desc.window)) {
    picture_ = {.width = screen_.mode().hdisplay,
                .height = screen_.mode().vdisplay,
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

// The resource is never sRGB, or the host would decode it on the way to the screen.
void Surface::make_image(Image& image) {
    const uint32_t pitches[4] = {picture_.width * 4};
    image.resource = Resource(queue_,
                              {.target = Target::d2,
                               .format = host_format(PGFX_FORMAT_BGRA8_UNORM),
                               .bind = bind::render_target | bind::sampler_view | bind::scanout,
                               .width = picture_.width,
                               .height = picture_.height},
                              uint64_t{pitches[0]} * picture_.height);
    int exported = -1;
    drmPrimeHandleToFD(queue_.transport().drm_node(), image.resource.kernel_handle(), DRM_CLOEXEC, &exported);
    const sdk::Descriptor shared(exported);
    uint32_t handles[4] = {};
    const uint32_t offsets[4] = {};
    if (!shared || drmPrimeFDToHandle(screen_.card(), shared.get(), handles) != 0 ||
        drmModeAddFB2(screen_.card(), picture_.width, picture_.height, DRM_FORMAT_XRGB8888, handles, pitches, offsets,
                      &image.framebuffer, 0) != 0) {
        unavailable("no_display", "the virtio GPU would not make a framebuffer: " + sdk::errno_text());
    }
}

uint32_t Surface::acquire() {
    if (const int error = failure_; error != 0) {
        unavailable("surface_lost", "the screen would not take a picture: " + sdk::errno_text(error));
    }
    return images_[back_].resource.id();
}

void Surface::present() {
    queue_.then([this, framebuffer = images_[back_].framebuffer] { flip(framebuffer); });
    back_ = (back_ + 1) % images_.size();
}

// On the queue's thread. It waits for the flip, so the next frame never draws into the picture on the screen.
void Surface::flip(uint32_t framebuffer) noexcept {
    if (const int error = screen_.show(framebuffer); error != 0) {
        failure_ = error;
    } else if (!screen_.finish_flip(flip_limit)) {
        failure_ = ETIMEDOUT;
    }
}

} // namespace pgfx::virgl
