// Generates mip levels: by blits, or by drawing where the driver can't blit the format, as with RG11B10 on lavapipe.
#pragma once

#include "scopes.hpp"

#include <memory>

namespace pgfx::vulkan {

class Mipmaps {
public:
    Mipmaps(const Device& device, Scopes& scopes);
    ~Mipmaps();

    // Records into the queue's open batch, between passes.
    void generate(Texture& texture);

private:
    class Painter;

    void blit(Texture& texture, uint32_t level);
    void draw(Texture& texture, uint32_t level);

    const Device& device_;
    Scopes& scopes_;
    std::unique_ptr<Painter> painter_; // Made on first use.
};

} // namespace pgfx::vulkan
