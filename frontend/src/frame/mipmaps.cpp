#include "device/device.hpp"
#include "frame/mipmap_drawer.hpp"
#include "frame/writes.hpp"

#include <polygfx/objects.h>

namespace pgfx::frontend {
namespace {

void ask_backend(Device& device, Texture& texture) {
    const pgfx_texture_desc& desc = texture.desc;
    const Use source = texture_use(texture, PGFX_ACCESS_COPY_READ, {PGFX_ASPECT_COLOR, 0, 1, 0, desc.layers});
    const Subresources further{PGFX_ASPECT_COLOR, 1, desc.levels - 1, 0, desc.layers};
    const Use rest = written_from(Origin::mipmaps, texture_use(texture, PGFX_ACCESS_COPY_WRITE, further, true));
    const DeviceLock lock(device.mutex);
    if (Frame* frame = device.frames.open_frame()) {
        const Placement placement = place_write(device, texture);
        frame->make_room(sizeof(pgfx_cmd_generate_mipmaps), 0, {source});
        frame->add_write(pgfx_cmd_generate_mipmaps{.texture = {texture.id}}, {source, rest}, placement);
        return;
    }
    zero_undefined(device, texture, source.listed);
    device.backend->call(&pgfx_backend::generate_mipmaps, pgfx_texture{texture.id});
    texture.set_defined(rest.listed, true);
    texture.note_write(Origin::mipmaps, rest.listed, true);
}

// Only a frame can draw, so between frames this makes one of its own. The lock keeps it from other threads' sight.
void draw(Device& device, Texture& texture) {
    const std::shared_ptr<const MipmapDrawer::Plan> plan = device.mipmap_drawer->plan(texture);
    DeviceLock lock(device.mutex);
    device.frames.wait_for_room(lock);
    if (Frame* frame = device.frames.open_frame()) {
        MipmapDrawer::draw(*frame, texture, *plan, place_write(device, texture));
        return;
    }
    device.frames.run_own([&](Frame& own) { MipmapDrawer::draw(own, texture, *plan, Placement::in_order); });
}

} // namespace

void generate_mipmaps(Device& device, Texture& texture) {
    if (device.backend->table().generate_mipmaps != nullptr) {
        ask_backend(device, texture);
    } else {
        draw(device, texture);
    }
}

} // namespace pgfx::frontend

pgfx_result pgfx_generate_mipmaps(pgfx_device handle, pgfx_texture texture) {
    using namespace pgfx::frontend;
    return device_call("generate_mipmaps", handle, [&](Device& device) {
        const Ref<Texture> target = device.find<Texture>(texture);
        target->require_usage(PGFX_TEXTURE_MIPMAPS, "generating mipmaps");
        device.backend->require_alive();
        if (target->desc.levels > 1) {
            generate_mipmaps(device, *target);
        }
    });
}
