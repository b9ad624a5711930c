// The device, which makes everything else. Part of <polygfx/polygfx.hpp>, whose rules apply.
#pragma once

#include <polygfx/cpp/frame.hpp>

#include <string>
#include <vector>

namespace pgfx {

// One of a backend's own statistics.
struct Counter {
    std::string name;
    uint64_t value = 0;
};

struct PassedOver {
    std::string backend;
    std::string reason;
    std::string message;
};

// See pgfx_backend_change.
struct BackendChange {
    struct Lost {
        uint64_t id = 0;
        std::string name;
    };

    std::string from;
    std::string to;
    std::string cause;
    bool after_loss = false;
    std::vector<Lost> lost;
};

// Dropping a device cancels its open frame, waits for the rest, releases every object and logs those that were left.
class Device : public Unique<pgfx_device, pgfx_close_device> {
public:
    using Unique::Unique;

    // Refuses an unknown backend, naming those found and the folders searched, and an unknown option, naming the known.
    [[nodiscard]] static Device open(const pgfx_device_desc& desc = {}) {
        pgfx_device device{};
        check(pgfx_open_device(&desc, &device));
        return Device(device);
    }

    // The backend's name, the adapter with its features and limits, and whether the device is lost.
    [[nodiscard]] pgfx_device_info info() const {
        pgfx_device_info result{};
        check(pgfx_get_device_info(handle(), &result));
        return result;
    }

    // Whether it has all of these features.
    [[nodiscard]] bool has(pgfx_features features) const { return (info().adapter.features & features) == features; }

    [[nodiscard]] pgfx_limits limits() const { return info().adapter.limits; }

    [[nodiscard]] pgfx_format_abilities format_abilities(pgfx_format format) const {
        pgfx_format_abilities abilities = 0;
        check(pgfx_get_format_abilities(handle(), format, &abilities));
        return abilities;
    }

    // Refuses a size of zero or above the limit, and a usage whose feature the device lacks.
    [[nodiscard]] Buffer create_buffer(const pgfx_buffer_desc& desc) const {
        return create<Buffer>(pgfx_create_buffer_sized, desc);
    }

    // A buffer that starts with these bytes. Its size defaults to theirs.
    [[nodiscard]] Buffer create_buffer(pgfx_buffer_desc desc, Bytes data) const {
        desc.size = desc.size != 0 ? desc.size : data.size();
        const bool whole = desc.size == data.size();
        desc.data = whole ? data.data() : nullptr;
        Buffer buffer = create_buffer(desc);
        if (!whole) {
            buffer.write(data);
        }
        return buffer;
    }

    // Refuses a shape beyond the limits, and a usage that the format lacks the ability for.
    [[nodiscard]] Texture create_texture(const pgfx_texture_desc& desc) const {
        return create<Texture>(pgfx_create_texture_sized, desc);
    }

    // A texture whose level 0 starts as these bytes, packed, layer after layer. Unlike desc.data, their size is
    // checked.
    [[nodiscard]] Texture create_texture(const pgfx_texture_desc& desc, Bytes data) const {
        Texture texture = create_texture(desc);
        texture.write(data);
        return texture;
    }

    // Refuses a LOD range that is negative, reversed or not a number, and anisotropy above the limit.
    [[nodiscard]] Sampler create_sampler(const pgfx_sampler_desc& desc = {}) const {
        return create<Sampler>(pgfx_create_sampler_sized, desc);
    }

    // Refuses a repeated binding, and a kind that the device lacks in one of its stages. A pipeline can also derive its
    // layouts from its shaders: see RenderPipeline::layout.
    [[nodiscard]] BindGroupLayout create_bind_group_layout(List<pgfx_layout_entry> entries,
                                                           const char* label = nullptr) const {
        return create<BindGroupLayout>(
            pgfx_create_bind_group_layout_sized,
            pgfx_bind_group_layout_desc{entries.data(), static_cast<uint32_t>(entries.size()), 0, label});
    }

    // One entry for each element of each binding. Refuses one that is missing, repeated, or unlike its layout's.
    [[nodiscard]] BindGroup create_bind_group(pgfx_bind_group_layout layout, List<pgfx_bind_entry> entries,
                                              const char* label = nullptr) const {
        return create<BindGroup>(
            pgfx_create_bind_group_sized,
            pgfx_bind_group_desc{layout, entries.data(), static_cast<uint32_t>(entries.size()), 0, label});
    }

    // Refuses invalid SPIR-V, and by name a capability that the device lacks. It holds up no other thread.
    [[nodiscard]] ShaderModule create_shader_module(Bytes spirv, const char* label = nullptr) const {
        return create<ShaderModule>(pgfx_create_shader_module_sized,
                                    pgfx_shader_module_desc{spirv.data(), spirv.size(), label});
    }

    // Refuses shaders whose bindings, inputs or outputs don't match the descriptor or each other, naming the binding or
    // location. It compiles on the calling thread, and holds up no other.
    [[nodiscard]] RenderPipeline create_render_pipeline(const pgfx_render_pipeline_desc& desc) const {
        return create<RenderPipeline>(pgfx_create_render_pipeline_sized, desc);
    }

    // Likewise; also refuses a workgroup beyond the limits.
    [[nodiscard]] ComputePipeline create_compute_pipeline(const pgfx_compute_pipeline_desc& desc) const {
        return create<ComputePipeline>(pgfx_create_compute_pipeline_sized, desc);
    }

    // Refuses a count of zero or above PGFX_MAX_QUERIES.
    [[nodiscard]] QuerySet create_query_set(const pgfx_query_set_desc& desc) const {
        return create<QuerySet>(pgfx_create_query_set_sized, desc);
    }

    // Works on every backend that can draw. With no display, it fails at once.
    [[nodiscard]] Surface create_surface(const pgfx_surface_desc& desc) const {
        return create<Surface>(pgfx_create_surface_sized, desc);
    }

    // A bundle is recorded once, on any thread, with or without an open frame, and runs in any pass that matches.
    [[nodiscard]] RenderBundleEncoder begin_render_bundle(const pgfx_render_bundle_desc& desc) const {
        pgfx_encoder encoder{};
        check(pgfx_begin_render_bundle(handle(), &desc, &encoder));
        return {handle(), encoder};
    }

    // Waits until fewer than frames_in_flight frames are unfinished. Refused while a frame is open.
    [[nodiscard]] Frame begin_frame() const {
        pgfx_frame frame{};
        check(pgfx_begin_frame(handle(), &frame));
        return Frame(frame);
    }

    // Whether the frame finished within the time limit. Refuses a frame that has not been ended.
    bool wait_frame(uint64_t number, uint64_t timeout_ns = PGFX_FOREVER) const {
        const pgfx_result result = pgfx_wait_frame(handle(), number, timeout_ns);
        check(result);
        return result == PGFX_OK;
    }

    // The same without waiting.
    [[nodiscard]] bool is_done(uint64_t number) const { return wait_frame(number, 0); }

    // Waits for every ended frame.
    void wait_idle() const { check(pgfx_wait_idle(handle())); }

    // Moves every object and its contents to another backend, between frames: all or nothing. Null reopens the last
    // backend string.
    void switch_backend(const char* backend) const { check(pgfx_switch_backend(handle(), backend)); }

    // Hands over, and forgets, the switches and recoveries since the last call.
    [[nodiscard]] std::vector<BackendChange> take_backend_changes() const {
        std::vector<BackendChange> changes;
        detail::Callback collect([&](const pgfx_backend_change* change) {
            changes.push_back({change->from, change->to, change->cause, change->after_loss != 0, {}});
            for (uint32_t index = 0; index < change->lost_count; ++index) {
                changes.back().lost.push_back({change->lost[index].id, change->lost[index].name});
            }
        });
        collect.finish(pgfx_take_backend_changes(handle(), &decltype(collect)::call, &collect));
        return changes;
    }

    // The entries of its backend string that it tried or left before this one, and why.
    [[nodiscard]] std::vector<PassedOver> passed_over() const {
        std::vector<PassedOver> result;
        detail::Callback collect(
            [&](const pgfx_passed_over* entry) { result.push_back({entry->backend, entry->reason, entry->message}); });
        collect.finish(pgfx_list_passed_over(handle(), &decltype(collect)::call, &collect));
        return result;
    }

    // A second face of this device, whose objects are its own. Dropping it destroys them all.
    [[nodiscard]] Device create_owner(const char* label = nullptr) const {
        pgfx_device owner{};
        check(pgfx_create_owner(handle(), label, &owner));
        return Device(owner);
    }

    // Lets every owner use, but not destroy, one of this owner's objects.
    template <class Wrapper>
    void share(const Wrapper& object) const {
        check(pgfx_share_object(handle(), object.handle().id));
    }

    // Another owner's open frame, for recording with this owner's objects. The result can't end or cancel it.
    [[nodiscard]] Frame join_frame(pgfx_frame frame) const {
        pgfx_frame joined{};
        check(pgfx_join_frame(handle(), frame, &joined));
        return Frame(joined);
    }

    [[nodiscard]] pgfx_statistics statistics() const {
        pgfx_statistics result{};
        check(pgfx_get_statistics(handle(), &result));
        return result;
    }

    // Clears the counts of events, and keeps what is live.
    void reset_statistics() const { check(pgfx_reset_statistics(handle())); }

    // Hands over, and forgets, what the driver's own validation has said. The device must have asked for it.
    [[nodiscard]] std::vector<std::string> take_validation_messages() const {
        std::vector<std::string> messages;
        detail::Callback collect([&](const char* text) { messages.emplace_back(text); });
        collect.finish(pgfx_take_validation_messages(handle(), &decltype(collect)::call, &collect));
        return messages;
    }

    [[nodiscard]] std::vector<Counter> counters() const {
        std::vector<Counter> result;
        detail::Callback collect([&](const char* name, uint64_t value) { result.push_back({name, value}); });
        collect.finish(pgfx_read_counters(handle(), &decltype(collect)::call, &collect));
        return result;
    }

    // A backend's table of vendor-specific functions, valid while the device keeps that backend; null if it has no such
    // one.
    template <class Table = void>
    [[nodiscard]] const Table* find_extension(const char* name) const {
        const void* table = nullptr;
        const pgfx_result result = pgfx_find_extension(handle(), name, &table);
        if (result == PGFX_ERROR_UNSUPPORTED) {
            return nullptr;
        }
        check(result);
        return static_cast<const Table*>(table);
    }

private:
    template <class Wrapper, class Desc, class Handle>
    Wrapper create(pgfx_result (*function)(pgfx_device, const Desc*, size_t, Handle*), const Desc& desc) const {
        Handle created{};
        check(function(handle(), &desc, sizeof desc, &created));
        return Wrapper(handle(), created);
    }
};

} // namespace pgfx
