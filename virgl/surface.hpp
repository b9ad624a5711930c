// A screen of the virtio GPU, with no window system. It shows the host's resources themselves, so nothing is copied.
#pragma once

#include "virgl/queue.hpp"

#include <polygfx/resources.h>
#include <polygfx/sdk/kms.hpp>

namespace pgfx::virgl {

class Surface {
public:
    Surface(Queue& queue, const pgfx_surface_desc& desc);
    Surface(const Surface&) = delete;
    Surface& operator=(const Surface&) = delete;
    ~Surface() { queue_.drain(); }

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

    void make_image(Image& image);
    void flip(uint32_t framebuffer) noexcept;

    Queue& queue_;
    sdk::KmsScreen screen_; // Only the queue's thread flips it.
    pgfx_texture_desc picture_{};
    std::array<Image, 2> images_;
    size_t back_ = 0;
    std::atomic<int> failure_ = 0;
};

} // namespace pgfx::virgl
