// One open device: the functions of backend.h, as the SDK wants them.
#pragma once

#include "surface.hpp"

#include <polygfx/sdk/backend.hpp>

namespace pgfx::opengl {

class Backend {
public:
    static constexpr pgfx_option_info options[] = {
        {"adapter", "Part of the adapter's name, or its position from 0. Default: the first that opens."},
        {"version", "4.5, or 3.3 to use nothing newer, extensions included. Default: the higher that the driver has."},
    };

    static std::vector<pgfx_adapter_info> list_adapters();

    explicit Backend(const pgfx_open_desc& desc);
    ~Backend();

    [[nodiscard]] pgfx_adapter_info adapter() const { return device_.info; }
    [[nodiscard]] pgfx_format_abilities format_abilities(pgfx_format format) const { return device_.abilities[format]; }
    std::vector<std::string> take_validation_messages();
    [[nodiscard]] std::vector<sdk::Counter> read_counters() const;

    void create_buffer(pgfx_buffer buffer, const pgfx_buffer_desc& desc) { create(objects_.buffers, buffer, desc); }
    void destroy_buffer(pgfx_buffer buffer) { queue_.dispose(objects_.buffers.take(buffer)); }
    void create_texture(pgfx_texture texture, const pgfx_texture_desc& desc) {
        create(objects_.textures, texture, desc);
    }
    void destroy_texture(pgfx_texture texture) { queue_.dispose(objects_.textures.take(texture)); }

    void write_buffer(pgfx_buffer buffer, uint64_t offset, std::span<const std::byte> bytes);
    void read_buffer(pgfx_buffer buffer, uint64_t offset, std::span<std::byte> bytes);
    void write_texture(pgfx_texture texture, const pgfx_texture_region& region, const pgfx_data_layout& layout,
                       std::span<const std::byte> bytes);
    void read_texture(pgfx_texture texture, const pgfx_texture_region& region, const pgfx_data_layout& layout,
                      std::span<std::byte> bytes);

    void begin_frame(uint64_t) {}
    void end_frame(uint64_t frame, const pgfx_command_list& list);
    bool wait_frame(uint64_t frame, uint64_t timeout_ns) { return queue_.wait_frame(frame, timeout_ns); }

    void create_sampler(pgfx_sampler sampler, const pgfx_sampler_desc& desc) {
        create(objects_.samplers, sampler, desc);
    }
    void destroy_sampler(pgfx_sampler sampler) { queue_.dispose(objects_.samplers.take(sampler)); }
    void create_bind_group_layout(pgfx_bind_group_layout layout, const pgfx_bind_group_layout_desc& desc);
    void destroy_bind_group_layout(pgfx_bind_group_layout layout) { objects_.layouts.take(layout); }
    void create_bind_group(pgfx_bind_group group, const pgfx_bind_group_desc& desc);
    void destroy_bind_group(pgfx_bind_group group) { queue_.dispose(objects_.groups.take(group)); }
    void create_shader_module(pgfx_shader_module module, const pgfx_shader_module_desc& desc);
    void destroy_shader_module(pgfx_shader_module module) { objects_.modules.take(module); }
    void create_render_pipeline(pgfx_render_pipeline pipeline, const pgfx_render_pipeline_desc& desc);
    void destroy_render_pipeline(pgfx_render_pipeline pipeline) {
        queue_.dispose(objects_.render_pipelines.take(pipeline));
    }
    void create_compute_pipeline(pgfx_compute_pipeline pipeline, const pgfx_compute_pipeline_desc& desc);
    void destroy_compute_pipeline(pgfx_compute_pipeline pipeline) {
        queue_.dispose(objects_.compute_pipelines.take(pipeline));
    }
    void create_query_set(pgfx_query_set set, const pgfx_query_set_desc& desc) {
        create(objects_.query_sets, set, desc);
    }
    void destroy_query_set(pgfx_query_set set) { queue_.dispose(objects_.query_sets.take(set)); }

    void create_surface(pgfx_surface surface, const pgfx_surface_desc& desc);
    void destroy_surface(pgfx_surface surface) { surfaces_.erase(surface); }
    pgfx_format surface_format(pgfx_surface surface) { return surfaces_[surface].format(); }
    sdk::Extent surface_size(pgfx_surface surface, sdk::Extent wanted) { return surfaces_[surface].resize(wanted); }
    std::optional<sdk::Extent> acquire_surface_texture(pgfx_surface surface, pgfx_texture texture);

private:
    template <class Handle, class Object, class Desc>
    void create(Table<Handle, Object>& table, Handle handle, const Desc& desc) {
        queue_.call([&](Machine& machine) { table.emplace(handle, machine.device, desc); });
    }

    template <class Handle, class Object, class Desc>
    void link(Table<Handle, Object>& table, Handle handle, const Desc& desc);
    Linker& linker();

    // Each member may use those before it.
    const sdk::Log log_;
    const std::unique_ptr<Messages> messages_; // Null without driver validation.
    Objects objects_;
    std::mutex linker_mutex_;
    // From the first pipeline on. It outlives the queue's context, which holds on to the last programs that it used:
    // Mesa can free a program's code only through the context that linked it.
    std::optional<Linker> linker_;
    Queue queue_;
    Device& device_;
    sdk::SlotTable<pgfx_surface, Surface> surfaces_;
    std::vector<Surface*> acquired_surfaces_; // In the open frame.
};

} // namespace pgfx::opengl
