// Draws a target into a window.
#pragma once

#include "objects.hpp"

#include <map>

namespace pgfx::immediate::detail {

class Presenter {
public:
    // False if the window has nothing to draw in.
    bool present(const Device& device, const TargetState& target, pgfx_surface surface);

    // Lets go of the images that nothing else needs.
    void prune();

private:
    const RenderPipeline& pipeline(const Device& device, pgfx_format format);
    const BindGroup& bind_group(const Device& device, const std::shared_ptr<pgfx::Texture>& image);

    BindGroupLayout layout_;
    std::map<pgfx_format, RenderPipeline> pipelines_;
    std::map<std::weak_ptr<pgfx::Texture>, BindGroup, std::owner_less<>> groups_;
};

} // namespace pgfx::immediate::detail
