// A screen of the virtio GPU, with no window system. It shows the host's resources themselves, so nothing is copied.
#pragma once

#include "virgl/queue.hpp"
#include "virgl/transport/posix.hpp"

#include <polygfx/resources.h>

#include <xf86drmMode.h>

namespace pgfx::virgl {

class Scanout {
public:
    Scanout(Queue& queue, const pgfx_surface_desc& desc);
    Scanout(const Scanout&) = delete;
    Scanout& operator=(const Scanout&) = delete;
    // Puts back what the screen showed before.
    ~Scanout();

    [[nodiscard]] const pgfx_texture_desc& picture() const { return picture_; }
    // The resource that the next flip shows.
    uint32_t acquire();
    // Flips once the host has finished what was submitted, and before it starts on anything later.
    void present();

private:
    struct Image {
        Resource resource;
        uint32_t framebuffer = 0;
    };

    void choose_output(uint64_t wanted_connector);
    void make_image(Image& image);
    void flip(uint32_t framebuffer) noexcept;

    Queue& queue_;
    Descriptor card_; // Closing it frees the framebuffers.
    uint32_t connector_ = 0;
    drmModeModeInfo mode_{};
    drmModeCrtc before_{};
    pgfx_texture_desc picture_{};
    std::array<Image, 2> images_;
    size_t back_ = 0;
    bool shown_ = false; // Only the queue's thread touches it, until that is drained.
    std::atomic<int> failure_ = 0;
};

} // namespace pgfx::virgl
