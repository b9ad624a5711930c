// One open device: the functions of backend.h, as the SDK wants them.
#pragma once

#include "virgl/frame.hpp"
#include "virgl/shader_trial.hpp"
#include "virgl/surface.hpp"

#include <polygfx/sdk/backend.hpp>

namespace pgfx::virgl {

class Backend {
public:
    static constexpr pgfx_option_info options[] = {
        {"transport", "drm, vtest or local. Default: drm if there is a virtio GPU, else local."},
        {"socket", "The vtest server's socket. It implies transport=vtest. Default: VTEST_SOCKET_NAME."},
        {"node", "The virtio GPU's render node. It implies transport=drm. Default: the first."},
    };

    // Only virtio GPUs, so that `auto` takes no other transport.
    static std::vector<pgfx_adapter_info> list_adapters();

    explicit Backend(const pgfx_open_desc& desc);

    [[nodiscard]] pgfx_adapter_info adapter() const { return adapter_; }
    [[nodiscard]] pgfx_format_abilities format_abilities(pgfx_format format) const;
    std::vector<std::string> take_validation_messages();
    [[nodiscard]] std::array<sdk::Counter, 6> read_counters() const;

    void create_buffer(pgfx_buffer buffer, const pgfx_buffer_desc& desc);
    void destroy_buffer(pgfx_buffer buffer) { objects_.buffers.erase(buffer); }
    void create_texture(pgfx_texture texture, const pgfx_texture_desc& desc);
    void destroy_texture(pgfx_texture texture) { objects_.textures.erase(texture); }

    void write_buffer(pgfx_buffer buffer, uint64_t offset, std::span<const std::byte> bytes);
    void read_buffer(pgfx_buffer buffer, uint64_t offset, std::span<std::byte> bytes);
    void write_texture(pgfx_texture texture, const pgfx_texture_region& region, const pgfx_data_layout& layout,
                       std::span<const std::byte> bytes);
    void read_texture(pgfx_texture texture, const pgfx_texture_region& region, const pgfx_data_layout& layout,
                      std::span<std::byte> bytes);
    void generate_mipmaps(pgfx_texture texture) { transfers_.generate_mipmaps(objects_.textures[texture]); }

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
    void destroy_surface(pgfx_surface surface);
    pgfx_format surface_format(pgfx_surface surface) { return surfaces_[surface].picture().format; }
    sdk::Extent surface_size(pgfx_surface surface, sdk::Extent wanted);
    std::optional<sdk::Extent> acquire_surface_texture(pgfx_surface surface, pgfx_texture texture);

private:
    struct Connection;
    Backend(const pgfx_open_desc& desc, Connection connection);

    // Each member may use those before it.
    bool validating_;
    Capabilities host_;
    pgfx_adapter_info adapter_;
    Queue queue_;
    ShaderTrial trial_;
    ObjectCache cache_;
    Transfers transfers_;
    sdk::SlotTable<pgfx_surface, Surface> surfaces_;
    std::vector<Surface*> acquired_;
    Objects objects_;
    FrameEncoder encoder_;

    // wait_frame reads these on any thread. A frame's serial is at its number, modulo the length.
    std::atomic<uint64_t> begun_frame_ = 0;
    std::array<std::atomic<uint64_t>, PGFX_MAX_FRAMES_IN_FLIGHT> frame_serials_{};
};

} // namespace pgfx::virgl
