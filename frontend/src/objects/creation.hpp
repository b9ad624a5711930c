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

// The caller holds the device's lock, unless the function is concurrent.
template <class T, class Function, class Desc>
void create_in_backend(Device& device, T& object, Function pgfx_backend::* function, const Desc& desc) {
    device.backend->call(function, typename T::Handle{object.id}, &desc, sizeof desc);
    object.in_backend = true;
}

template <class T>
Ref<T> make_object(Device& device, const decltype(T::desc)& desc, bool internal = false) {
    device.backend->require_alive();
    Ref<T> object = device.objects.make<T>(desc.label);
    object->internal = internal;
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

pgfx_result destroy_call(const char* call, pgfx_device handle, uint64_t id, Kind kind);

} // namespace pgfx::frontend
