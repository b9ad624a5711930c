#include "renderer/target.hpp"

namespace pgfx::tools {

Target::Target(const Device& device, Size size, pgfx_format format, uint32_t samples) : size_(size) {
    const auto attachment = [&](pgfx_format texel_format, uint32_t sample_count, const char* label) {
        return device.create_texture({.width = size.width,
                                      .height = size.height,
                                      .samples = sample_count,
                                      .format = texel_format,
                                      .usage = PGFX_TEXTURE_ATTACHMENT,
                                      .label = label});
    };
    picture_ = attachment(format, 1, "picture");
    depth_ = attachment(depth_format, samples, "depth");
    if (samples > 1) {
        samples_ = attachment(format, samples, "samples");
    }
}

RenderPass Target::begin_pass(Frame& frame) const {
    pgfx_color_attachment color = {.texture = picture_, .clear = {{0, 0, 0, 1}}};
    if (samples_) {
        color.texture = samples_;
        color.store = PGFX_STORE_DISCARD;
        color.resolve = picture_;
    }
    return frame.begin_render_pass({.colors = {color}, .depth = {.texture = depth_, .store = PGFX_STORE_DISCARD}});
}

Image Target::read() const {
    Image image(size_);
    picture_.read_into(image.bytes);
    return image;
}

} // namespace pgfx::tools
