#include "frame/mipmap_drawer.hpp"
#include "objects/creation.hpp"

namespace pgfx::frontend {

pgfx_result destroy_call(const char* call, pgfx_device handle, uint64_t id, Kind kind) {
    if (id == 0) {
        return PGFX_OK;
    }
    return device_call(call, handle, [&](Device& device) {
        device.objects.withdraw(id, kind);
        const DeviceLock lock(device.mutex);
        device.mipmap_drawer->forget(id);
        device.frames.poll();
    });
}

} // namespace pgfx::frontend

using pgfx::frontend::destroy_call;
using pgfx::frontend::Kind;

pgfx_result pgfx_destroy_buffer(pgfx_device device, pgfx_buffer handle) {
    return destroy_call("destroy_buffer", device, handle.id, Kind::buffer);
}

pgfx_result pgfx_destroy_texture(pgfx_device device, pgfx_texture handle) {
    return destroy_call("destroy_texture", device, handle.id, Kind::texture);
}

pgfx_result pgfx_destroy_sampler(pgfx_device device, pgfx_sampler handle) {
    return destroy_call("destroy_sampler", device, handle.id, Kind::sampler);
}

pgfx_result pgfx_destroy_bind_group_layout(pgfx_device device, pgfx_bind_group_layout handle) {
    return destroy_call("destroy_bind_group_layout", device, handle.id, Kind::bind_group_layout);
}

pgfx_result pgfx_destroy_bind_group(pgfx_device device, pgfx_bind_group handle) {
    return destroy_call("destroy_bind_group", device, handle.id, Kind::bind_group);
}

pgfx_result pgfx_destroy_shader_module(pgfx_device device, pgfx_shader_module handle) {
    return destroy_call("destroy_shader_module", device, handle.id, Kind::shader_module);
}

pgfx_result pgfx_destroy_render_pipeline(pgfx_device device, pgfx_render_pipeline handle) {
    return destroy_call("destroy_render_pipeline", device, handle.id, Kind::render_pipeline);
}

pgfx_result pgfx_destroy_compute_pipeline(pgfx_device device, pgfx_compute_pipeline handle) {
    return destroy_call("destroy_compute_pipeline", device, handle.id, Kind::compute_pipeline);
}

pgfx_result pgfx_destroy_render_bundle(pgfx_device device, pgfx_render_bundle handle) {
    return destroy_call("destroy_render_bundle", device, handle.id, Kind::render_bundle);
}

pgfx_result pgfx_destroy_query_set(pgfx_device device, pgfx_query_set handle) {
    return destroy_call("destroy_query_set", device, handle.id, Kind::query_set);
}
