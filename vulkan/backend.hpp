// One open device: the functions of backend.h, as the SDK wants them.
#pragma once

#include "frame.hpp"
#include "surface.hpp"

#include <polygfx/sdk/backend.hpp>

#include <list>
#include <variant>

namespace pgfx::vulkan {

class Backend {
public:
    static constexpr pgfx_option_info options[] = {
        {"adapter", "Part of the adapter's name, or its position from 0. Default: the best."},
        {"memory", "auto, or staged to treat the device's memory as hidden from the host."},
        {"staging_mib", "The size of the upload ring, from 1 to 1024. Default: 32."},
    };

    static std::vector<pgfx_adapter_info> list_adapters();

    explicit Backend(const pgfx_open_desc& desc);
    ~Backend();

    [[nodiscard]] pgfx_adapter_info adapter() const { return device_.adapter.info; }
    [[nodiscard]] pgfx_format_abilities format_abilities(pgfx_format format) const;
    std::vector<std::string> take_validation_messages() { return instance_.take_messages(); }
    [[nodiscard]] std::vector<sdk::Counter> read_counters() const;

    void create_buffer(pgfx_buffer buffer, const pgfx_buffer_desc& desc);
    void destroy_buffer(pgfx_buffer buffer);
    void create_texture(pgfx_texture texture, const pgfx_texture_desc& desc);
    void destroy_texture(pgfx_texture texture);

    void write_buffer(pgfx_buffer buffer, uint64_t offset, std::span<const std::byte> bytes);
    void read_buffer(pgfx_buffer buffer, uint64_t offset, std::span<std::byte> bytes);
    void write_texture(pgfx_texture texture, const pgfx_texture_region& region, const pgfx_data_layout& layout,
                       std::span<const std::byte> bytes);
    void read_texture(pgfx_texture texture, const pgfx_texture_region& region, const pgfx_data_layout& layout,
                      std::span<std::byte> bytes);
    void generate_mipmaps(pgfx_texture texture);

    void begin_frame(uint64_t frame);
    void end_frame(uint64_t frame, const pgfx_command_list& list);
    bool wait_frame(uint64_t frame, uint64_t timeout_ns);

    void create_sampler(pgfx_sampler sampler, const pgfx_sampler_desc& desc);
    void destroy_sampler(pgfx_sampler sampler) { objects_.samplers.erase(sampler); }
    void create_bind_group_layout(pgfx_bind_group_layout layout, const pgfx_bind_group_layout_desc& desc);
    void destroy_bind_group_layout(pgfx_bind_group_layout layout) { objects_.layouts.erase(layout); }
    void create_bind_group(pgfx_bind_group group, const pgfx_bind_group_desc& desc);
    void destroy_bind_group(pgfx_bind_group group) { objects_.groups.erase(group); }
    void create_shader_module(pgfx_shader_module module, const pgfx_shader_module_desc& desc);
    void destroy_shader_module(pgfx_shader_module module) { objects_.modules.erase(module); }
    void create_render_pipeline(pgfx_render_pipeline pipeline, const pgfx_render_pipeline_desc& desc);
    void destroy_render_pipeline(pgfx_render_pipeline pipeline) { objects_.render_pipelines.erase(pipeline); }
    void create_compute_pipeline(pgfx_compute_pipeline pipeline, const pgfx_compute_pipeline_desc& desc);
    void destroy_compute_pipeline(pgfx_compute_pipeline pipeline) { objects_.compute_pipelines.erase(pipeline); }
    void create_query_set(pgfx_query_set set, const pgfx_query_set_desc& desc);
    void destroy_query_set(pgfx_query_set set) { objects_.query_sets.erase(set); }

    void create_surface(pgfx_surface surface, const pgfx_surface_desc& desc);
    void destroy_surface(pgfx_surface surface) { surfaces_.erase(surface); }
    [[nodiscard]] pgfx_format surface_format(pgfx_surface surface) const { return surfaces_[surface].format(); }
    sdk::Extent surface_size(pgfx_surface surface, sdk::Extent wanted) { return surfaces_[surface].resize(wanted); }
    std::optional<sdk::Extent> acquire_surface_texture(pgfx_surface surface, pgfx_texture texture);

private:
    struct Settings {
        bool staged;
        uint64_t staging_bytes;
    };

    // A destroyed resource that a write, pending or running, still needs.
    struct Retired {
        uint64_t serial;
        uint64_t bytes;
        std::variant<Buffer, std::shared_ptr<Texture>> resource;
    };

    static Settings read_settings(const pgfx_open_desc& desc);

    template <class Resource>
    void retire(uint64_t last_use, uint64_t bytes, Resource& resource);
    void release_retired();

    // Each member may use those before it.
    Settings settings_;
    Instance instance_;
    Device device_;
    MemoryAllocator allocator_;
    Queue queue_;
    Scopes scopes_;
    Transfers transfers_;
    Mipmaps mipmaps_;
    Workarounds workarounds_;
    Samplers samplers_;
    Objects objects_;
    uint64_t swapchain_count_ = 0;
    sdk::SlotTable<pgfx_surface, Surface> surfaces_;
    std::vector<Surface*> acquired_surfaces_; // In the open frame.
    std::list<Retired> retired_;
    uint64_t retired_bytes_ = 0;

    // wait_frame reads these on any thread. A frame's serial is at its number, modulo the length.
    std::atomic<uint64_t> begun_frame_ = 0;
    std::array<std::atomic<uint64_t>, PGFX_MAX_FRAMES_IN_FLIGHT> frame_serials_{};
};

} // namespace pgfx::vulkan
