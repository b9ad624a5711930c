// The mock's side of the ABI.
#pragma once

#include "configuration.hpp"
#include "device.hpp"

#include <polygfx/sdk/backend.hpp>
#include <polygfx/sdk/slot_table.hpp>

namespace pgfx::mock {

// Has find_extension, for the controls, and no other optional function.
class MinimalBackend {
public:
    static constexpr auto& options = option_table;
    static std::array<pgfx_adapter_info, 1> list_adapters() { return {configure({}).adapter}; }

    explicit MinimalBackend(const pgfx_open_desc& desc);
    ~MinimalBackend();

    pgfx_adapter_info adapter() const { return configuration_.adapter; }
    pgfx_format_abilities format_abilities(pgfx_format format) const { return configuration_.formats[format]; }
    const void* find_extension(std::string_view name) const;

    void create_buffer(pgfx_buffer buffer, const pgfx_buffer_desc& desc);
    void destroy_buffer(pgfx_buffer buffer);
    void write_buffer(pgfx_buffer buffer, uint64_t offset, std::span<const std::byte> data);
    void read_buffer(pgfx_buffer buffer, uint64_t offset, std::span<std::byte> data);

    void create_texture(pgfx_texture texture, const pgfx_texture_desc& desc);
    void destroy_texture(pgfx_texture texture);
    void write_texture(pgfx_texture texture, const pgfx_texture_region& region, const pgfx_data_layout& layout,
                       std::span<const std::byte> data);
    void read_texture(pgfx_texture texture, const pgfx_texture_region& region, const pgfx_data_layout& layout,
                      std::span<std::byte> data);

    void begin_frame(uint64_t frame);
    void end_frame(uint64_t frame, const pgfx_command_list& list);
    bool wait_frame(uint64_t frame, uint64_t timeout_ns);

    void create_sampler(pgfx_sampler sampler, const pgfx_sampler_desc& desc);
    void destroy_sampler(pgfx_sampler sampler);
    void create_bind_group_layout(pgfx_bind_group_layout layout, const pgfx_bind_group_layout_desc& desc);
    void destroy_bind_group_layout(pgfx_bind_group_layout layout);
    void create_bind_group(pgfx_bind_group group, const pgfx_bind_group_desc& desc);
    void destroy_bind_group(pgfx_bind_group group);
    void create_shader_module(pgfx_shader_module module, const pgfx_shader_module_desc& desc);
    void destroy_shader_module(pgfx_shader_module module);
    void create_render_pipeline(pgfx_render_pipeline pipeline, const pgfx_render_pipeline_desc& desc);
    void destroy_render_pipeline(pgfx_render_pipeline pipeline);
    void create_compute_pipeline(pgfx_compute_pipeline pipeline, const pgfx_compute_pipeline_desc& desc);
    void destroy_compute_pipeline(pgfx_compute_pipeline pipeline);
    void create_query_set(pgfx_query_set set, const pgfx_query_set_desc& desc);
    void destroy_query_set(pgfx_query_set set);

protected:
    template <class Desc>
    void create(const char* function, Object object, const Desc& desc, std::vector<Object> parts = {},
                const pgfx_command_list* list = nullptr);
    void destroy(const char* function, Object object);

    // A write, read or generation of mipmaps.
    template <class Describe>
    Lock access(const char* function, Object object, Describe add_arguments);
    void expect_no_open_frame(const Lock& held, const char* function);

    Device& device() { return device_; }

private:
    Configuration configuration_;
    Device device_;
    sdk::Log host_log_;
    uint32_t frames_in_flight_;
    uint64_t begun_frame_ = 0;
    sdk::SlotTable<pgfx_buffer, pgfx_memory> buffer_memory_;
    sdk::SlotTable<pgfx_texture, pgfx_format> texture_formats_;
};

class Backend : public MinimalBackend {
public:
    using MinimalBackend::MinimalBackend;

    std::vector<std::string> take_validation_messages();
    std::array<sdk::Counter, 2> read_counters();
    void generate_mipmaps(pgfx_texture texture);
    void create_render_bundle(pgfx_render_bundle bundle, const pgfx_render_bundle_desc& desc,
                              const pgfx_command_list& list);
    void destroy_render_bundle(pgfx_render_bundle bundle);
};

} // namespace pgfx::mock
