#include "objects/creation.hpp"

#include "encoder/encoder.hpp"
#include "frame/mipmap_drawer.hpp"
#include "objects/shader_module.hpp"
#include "objects/surface.hpp"

#include <polygfx/sdk/headroom.hpp>
#include <polygfx/surfaces.h>
#include <polygfx/switching.h>

namespace pgfx::frontend {
namespace {

template <class T>
const auto& desc_of(const Object& object) {
    return static_cast<const T&>(object).desc;
}

template <class Handle, class Desc>
bool create(Backend& backend, pgfx_result (*pgfx_backend::*function)(pgfx_backend_device*, Handle, const Desc*, size_t),
            const Object& object, const Desc& desc) {
    backend.call(function, Handle{object.id}, &desc, sizeof desc);
    return true;
}

bool create_buffer(Backend& backend, const Object& object) {
    pgfx_buffer_desc desc = desc_of<Buffer>(object);
    desc.usage &= ~PGFX_BUFFER_NO_RECOVERY_COPY;
    return create(backend, &pgfx_backend::create_buffer, object, desc);
}

// Where the frontend draws the mipmaps, the texture needs the usages for that.
bool create_texture(Backend& backend, const Object& object) {
    pgfx_texture_desc desc = desc_of<Texture>(object);
    desc.usage &= ~PGFX_TEXTURE_NO_RECOVERY_COPY;
    if ((desc.usage & PGFX_TEXTURE_MIPMAPS) != 0 && backend.table().generate_mipmaps == nullptr) {
        desc.usage |= PGFX_TEXTURE_SAMPLED | PGFX_TEXTURE_ATTACHMENT;
    }
    return create(backend, &pgfx_backend::create_texture, object, desc);
}

bool create_layout(Backend& backend, const BindGroupLayout& layout) {
    std::vector<pgfx_layout_entry> entries = layout.entries;
    for (pgfx_layout_entry& entry : entries) {
        entry.stages &= allowed_stages(backend, entry.kind);
    }
    pgfx_bind_group_layout_desc desc = layout.desc;
    desc.entries = entries.data();
    return create(backend, &pgfx_backend::create_bind_group_layout, layout, desc);
}

bool create_bundle(Backend& backend, const RenderBundle& bundle) {
    if (backend.table().create_render_bundle == nullptr) {
        return false;
    }
    const Recording& recording = bundle.recording;
    const pgfx_command_list list{recording.commands.data(), recording.commands.size(), recording.uploads.data(),
                                 recording.uploads.size(),  bundle.listed_uses.data(), bundle.listed_uses.size()};
    backend.call(&pgfx_backend::create_render_bundle, pgfx_render_bundle{bundle.id}, &bundle.desc, sizeof bundle.desc,
                 &list, sizeof list);
    return true;
}

template <class T, class Function>
bool create_pipeline(Backend& backend, Function function, const Object& object) {
    uint64_t code_bytes = 0;
    for (const Stage& stage : static_cast<const T&>(object).stages) {
        code_bytes += desc_of<ShaderModule>(*stage.module).size;
    }
    require_compiler_headroom(code_bytes);
    return create(backend, function, object, desc_of<T>(object));
}

// It doesn't recover from a loss, which would rebuild what is about to go.
pgfx_result destroy_call(const char* call, pgfx_device handle, uint64_t id, Kind kind) {
    return guarded(call, [&] {
        if (id != 0) {
            const DeviceCall visit(handle.id, Kind::device);
            destroy(visit.device(), *visit.device().objects.find_own(id, kind, visit.owner));
        }
    });
}

} // namespace

void require_compiler_headroom(uint64_t code_bytes) {
    // No pipeline has more code than this, and a module that claims to is refused for its size.
    const uint64_t bytes = compiler_headroom + compiler_headroom_per_byte * std::min<uint64_t>(code_bytes, 64U << 20);
    if (!sdk::has_headroom(bytes)) {
        refuse(ErrorId::out_of_memory, "the process can't get the {} MiB that a shader compiler may need", bytes >> 20);
    }
}

bool create_on(Backend& backend, const Object& object) {
    switch (kind_of(object.id)) {
    case Kind::buffer:
        return create_buffer(backend, object);
    case Kind::texture:
        return create_texture(backend, object);
    case Kind::sampler:
        return create(backend, &pgfx_backend::create_sampler, object, desc_of<Sampler>(object));
    case Kind::bind_group_layout:
        return create_layout(backend, static_cast<const BindGroupLayout&>(object));
    case Kind::bind_group:
        return create(backend, &pgfx_backend::create_bind_group, object, desc_of<BindGroup>(object));
    case Kind::shader_module:
        return create(backend, &pgfx_backend::create_shader_module, object, desc_of<ShaderModule>(object));
    case Kind::render_pipeline:
        return create_pipeline<RenderPipeline>(backend, &pgfx_backend::create_render_pipeline, object);
    case Kind::compute_pipeline:
        return create_pipeline<ComputePipeline>(backend, &pgfx_backend::create_compute_pipeline, object);
    case Kind::render_bundle:
        return create_bundle(backend, static_cast<const RenderBundle&>(object));
    case Kind::query_set:
        return create(backend, &pgfx_backend::create_query_set, object, desc_of<QuerySet>(object));
    default:
        return false;
    }
}

void destroy(Device& device, Object& object) {
    device.objects.withdraw(object);
    DeviceLock lock(device.mutex);
    device.mipmap_drawer->forget(object.id);
    device.frames.poll();
    if (kind_of(object.id) == Kind::surface) {
        static_cast<Surface&>(object).release_window(device, lock);
    }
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

pgfx_result pgfx_destroy_surface(pgfx_device device, pgfx_surface handle) {
    return destroy_call("destroy_surface", device, handle.id, Kind::surface);
}
