// The steps that every kind of object goes through when it is made and destroyed.
#pragma once

#include "core/arguments.hpp"
#include "device/device.hpp"

#include <polygfx/objects.h>

namespace pgfx::frontend {

struct BindGroup;
struct BindGroupLayout;
struct ComputePipeline;
struct RenderPipeline;
struct ShaderModule;
class Surface;

// Each starts from the caller's descriptor in `desc`: it validates it, resolves its defaults, makes its pointers the
// object's own, and only then calls the backend. The device's lock must not be held.
void build(Device& device, Buffer& buffer);
void build(Device& device, Texture& texture);
void build(Device& device, Sampler& sampler);
void build(Device& device, QuerySet& set);
void build(Device& device, BindGroupLayout& layout);
void build(Device& device, BindGroup& group);
void build(Device& device, ShaderModule& module);
void build(Device& device, RenderPipeline& pipeline);
void build(Device& device, ComputePipeline& pipeline);
void build(Device& device, Surface& surface);

// What is asked through it is noted in the object.
inline Checker checker_for(const Device& device, Object& object) {
    return Checker(*device.backend, &object.needs);
}

// Compilers end the process when an allocation fails, so a shader is refused unless there is memory to spare.
void require_compiler_headroom(uint64_t code_bytes);

// Makes the object on a backend from its kept descriptor. Returns false if the backend has no such object. The caller
// holds the device's lock, unless the backend's function is concurrent.
bool create_on(Backend& backend, const Object& object);

inline void create_in_backend(Device& device, Object& object) {
    object.in_backend = create_on(*device.backend, object);
}

// Makes the handle stale. The lock must not be held.
void destroy(Device& device, Object& object);

template <class T>
Ref<T> make_object(Device& device, const decltype(T::desc)& desc, bool internal = false) {
    device.backend->require_alive();
    Ref<T> object = internal ? device.objects.make_internal<T>(desc.label)
                             : device.objects.make<T>(desc.label, DeviceVisit::caller());
    object->desc = desc;
    object->desc.label = object->label_or_null();
    explained([&] { return object->label.empty() ? std::string() : object->name(); }, [&] { build(device, *object); });
    return object;
}

template <class T>
typename T::Handle publish(Device& device, const Ref<T>& object) {
    device.objects.publish(*object);
    return {object->id};
}

template <class T>
pgfx_result create_call(const char* call, pgfx_device handle, const decltype(T::desc)* desc, size_t desc_size,
                        typename T::Handle* created) {
    return device_call(call, handle, [&](Device& device) {
        require_pointer(created, "created");
        *created = publish(device, make_object<T>(device, read_desc(desc, desc_size)));
    });
}

} // namespace pgfx::frontend
