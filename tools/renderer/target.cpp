#include "renderer/target.hpp"

namespace pgfx::tools {
namespace {

Texture make_attachment(const Device& device, Size size, pgfx_format format, uint32_t samples, const char* label) {
    return device.create_texture({.width = size.width,
                                  .height = size.height,
                                  .samples = samples,
                                  .format = format,
                                  .usage = PGFX_TEXTURE_ATTACHMENT,
                                  .label = label});
}

} // namespace

PassBuffers::PassBuffers(const Device& device, Size size, pgfx_format format, uint32_t samples)
    : samples_(samples > 1 ? make_attachment(device, size, format, samples, "samples") : Texture()),
      depth_(make_attachment(device, size, depth_format, samples, "depth")) {}

RenderPass PassBuffers::begin_pass(Frame& frame, pgfx_texture picture, const pgfx_clear_color& clear) const {
    pgfx_color_attachment color = {.texture = picture, .clear = clear};
    if (samples_) {
        color.texture = samples_;
        color.store = PGFX_STORE_DISCARD;
        color.resolve = picture;
    }
    return frame.begin_render_pass({.colors = {color}, .depth = {.texture = depth_, .store = PGFX_STORE_DISCARD}});
}

Target::Target(const Device& device, Size size, pgfx_format format, uint32_t samples)
    : size_(size), picture_(make_attachment(device, size, format, 1, "picture")),
      buffers_(device, size, format, samples) {}

Image Target::read() const {
    Image image(size_);
    picture_.read_into(image.bytes);
    return image;
}

DataTarget::DataTarget(const Device& device, Size size)
    : geometry_(make_attachment(device, size, geometry_format, 1, "normals and depths")),
      ids_(make_attachment(device, size, id_format, 1, "ids")),
      depth_(make_attachment(device, size, depth_format, 1, "depth")) {}

RenderPass DataTarget::begin_pass(Frame& frame) const {
    return frame.begin_render_pass({.colors = {{.texture = geometry_}, {.texture = ids_}},
                                    .depth = {.texture = depth_, .store = PGFX_STORE_DISCARD}});
}

} // namespace pgfx::tools
