// A device in a child process, with the methods from which the SDK makes a table. It has no surfaces, since a window's
// handles mean nothing there, and no extensions, since they are pointers.
#pragma once

#include "layer/exchange.hpp"
#include "layer/remote_backend.hpp"

#include <polygfx/sdk/backend.hpp>

namespace pgfx::isolate {

class RemoteDevice {
public:
    RemoteDevice(const char* path, const pgfx_open_desc& desc);
    RemoteDevice(const RemoteDevice&) = delete;
    RemoteDevice& operator=(const RemoteDevice&) = delete;
    ~RemoteDevice();

    const RemoteBackend& backend() const { return backend_; }
    pgfx_adapter_info adapter() const { return adapter_; }
    pgfx_format_abilities format_abilities(pgfx_format format) const { return abilities_[format]; }

    std::vector<std::string> take_validation_messages();
    std::vector<sdk::Counter> read_counters();

    void write_buffer(pgfx_buffer buffer, uint64_t offset, std::span<const std::byte> data);
    void read_buffer(pgfx_buffer buffer, uint64_t offset, std::span<std::byte> data);
    void write_texture(pgfx_texture texture, const pgfx_texture_region& region, const pgfx_data_layout& layout,
                       std::span<const std::byte> data);
    void read_texture(pgfx_texture texture, const pgfx_texture_region& region, const pgfx_data_layout& layout,
                      std::span<std::byte> data);
    void generate_mipmaps(pgfx_texture texture) { exchange().call(wire::GenerateMipmaps{texture}); }

    void begin_frame(uint64_t frame) { exchange().call(wire::BeginFrame{frame}); }
    void end_frame(uint64_t frame, const pgfx_command_list& list);
    bool wait_frame(uint64_t frame, uint64_t timeout_ns);

    void create_texture(pgfx_texture texture, const pgfx_texture_desc& desc);
    void destroy_texture(pgfx_texture texture) { tell(wire::DestroyTexture{texture}); }

    void create_render_bundle(pgfx_render_bundle bundle, const pgfx_render_bundle_desc& desc,
                              const pgfx_command_list& list) {
        exchange().call(wire::CreateRenderBundle{bundle, desc, list});
    }
    void destroy_render_bundle(pgfx_render_bundle bundle) { tell(wire::DestroyRenderBundle{bundle}); }

#define PGFX_PASS_ON(Name, name)                                                                                       \
    void create_##name(pgfx_##name handle, const pgfx_##name##_desc& desc) {                                           \
        exchange().call(wire::Create##Name{handle, desc});                                                             \
    }                                                                                                                  \
    void destroy_##name(pgfx_##name handle) { tell(wire::Destroy##Name{handle}); }
    PGFX_PASS_ON(Buffer, buffer)
    PGFX_PASS_ON(Sampler, sampler)
    PGFX_PASS_ON(BindGroupLayout, bind_group_layout)
    PGFX_PASS_ON(BindGroup, bind_group)
    PGFX_PASS_ON(ShaderModule, shader_module)
    PGFX_PASS_ON(RenderPipeline, render_pipeline)
    PGFX_PASS_ON(ComputePipeline, compute_pipeline)
    PGFX_PASS_ON(QuerySet, query_set)
#undef PGFX_PASS_ON

private:
    void take_opening_result(wire::Reader& reader);
    Exchange exchange();
    uint64_t oldest_unfinished();
    void note_wait(uint64_t frame, bool finished);

    // For the functions that have no result. A loss waits for the next that has one.
    template <class Call>
    void tell(const Call& call, const Exchange::TakeResult& take_result = {}) {
        try {
            exchange().call(call, take_result);
        } catch (const sdk::Error&) {
            if (!connection_.lost()) {
                throw;
            }
        }
    }

    sdk::Log log_;
    RemoteBackend backend_;
    Connection& connection_ = backend_.connection();
    pgfx_adapter_info adapter_{};
    std::array<pgfx_format_abilities, PGFX_FORMAT_COUNT> abilities_{};
    std::vector<pgfx_format> texture_formats_; // By slot.
    std::deque<std::string> counter_names_;

    uint32_t frames_in_flight_;
    std::array<SharedMemory, PGFX_MAX_FRAMES_IN_FLIGHT> frame_memory_;

    std::mutex progress_mutex_; // It guards the rest.
    uint64_t ended_ = 0;
    uint64_t finished_ = 0; // As far as we have heard.
    Stopwatch oldest_running_;
};

} // namespace pgfx::isolate
