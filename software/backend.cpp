// The software backend's side of the ABI.
#include "execute/executor.hpp"
#include "execute/queue.hpp"
#include "pipeline/compute_pipeline.hpp"
#include "settings.hpp"

#include <polygfx/sdk/backend.hpp>
#include <polygfx/sdk/machine.hpp>

namespace pgfx::software {
namespace {

class SoftwareBackend {
public:
    static constexpr pgfx_option_info options[] = {
        {"threads", "How many threads draw. Default: the processors that the process may use."},
        {"isa", "portable, avx2 or avx512. Default: the best that the processor has."},
        {"cache", "off keeps compiled shaders out of the disk cache."},
    };

    static std::array<pgfx_adapter_info, 1> list_adapters() { return {Settings().adapter()}; }

    explicit SoftwareBackend(const pgfx_open_desc& desc)
        : settings_(desc), engine_(settings_.engine), images_(engine_),
          executor_(objects_, engine_, images_, settings_.threads, std::chrono::milliseconds(desc.time_limit_ms)),
          queue_(executor_) {}

    pgfx_adapter_info adapter() const { return settings_.adapter(); }
    pgfx_format_abilities format_abilities(pgfx_format format) const { return software::format_abilities(format); }

    std::array<sdk::Counter, 5> read_counters() const {
        const jit::EngineCounters code = engine_.counters();
        return {{{"routines_compiled", code.compiled},
                 {"routines_from_cache", code.loaded_from_disk},
                 {"compile_microseconds", code.compile_microseconds},
                 {"early_pass_parts", executor_.renderer().early_parts()},
                 {"peak_geometry_bytes", executor_.renderer().peak_geometry_bytes()}}};
    }

    void create_buffer(pgfx_buffer buffer, const pgfx_buffer_desc& desc) { objects_.buffers.emplace(buffer, desc); }

    void destroy_buffer(pgfx_buffer buffer) {
        queue_.wait_job(objects_.buffers[buffer].last_job);
        objects_.buffers.erase(buffer);
    }

    // The frontend's budget knows only a compressed texture's blocks, and its decoded copy is several times as large.
    void create_texture(pgfx_texture texture, const pgfx_texture_desc& desc) {
        const size_t bytes = objects_.textures.emplace(texture, desc).texture.decoded_bytes();
        if (decoded_bytes_ + bytes > most_decoded_bytes_) {
            objects_.textures.erase(texture);
            throw sdk::Error(PGFX_ERROR_OUT_OF_MEMORY, "decoded_copies",
                             "the decoded copies of compressed textures would pass " +
                                 std::to_string(most_decoded_bytes_) + " bytes, which is half of the usable memory");
        }
        decoded_bytes_ += bytes;
    }

    void destroy_texture(pgfx_texture texture) {
        queue_.wait_job(objects_.textures[texture].last_job);
        decoded_bytes_ -= objects_.textures[texture].texture.decoded_bytes();
        objects_.textures.erase(texture);
    }

    void write_buffer(pgfx_buffer handle, uint64_t offset, std::span<const std::byte> data) {
        BufferObject& buffer = objects_.buffers[handle];
        if (can_write_now(buffer.last_job, data.size())) {
            std::copy_n(data.data(), data.size(), buffer.memory.data() + offset);
        } else {
            stage(PGFX_OP_WRITE_BUFFER,
                  pgfx_cmd_write_buffer{.buffer = handle, .offset = offset, .data = queue_.staging().keep(data)},
                  buffer.last_job);
        }
    }

    void write_texture(pgfx_texture handle, const pgfx_texture_region& region, const pgfx_data_layout& layout,
                       std::span<const std::byte> data) {
        TextureObject& texture = objects_.textures[handle];
        if (can_write_now(texture.last_job, data.size())) {
            texture.texture.write(region, layout, data.data());
        } else {
            stage(PGFX_OP_WRITE_TEXTURE,
                  pgfx_cmd_write_texture{
                      .texture = handle, .region = region, .layout = layout, .data = queue_.staging().keep(data)},
                  texture.last_job);
        }
    }

    void generate_mipmaps(pgfx_texture texture) {
        queue_.check();
        queue_.staging().add(PGFX_OP_GENERATE_MIPMAPS, pgfx_cmd_generate_mipmaps{.texture = texture});
        objects_.textures[texture].last_job = queue_.open_job();
        queue_.submit();
    }

    void read_buffer(pgfx_buffer handle, uint64_t offset, std::span<std::byte> data) {
        const BufferObject& buffer = objects_.buffers[handle];
        finish(buffer.is_readback ? 0 : buffer.last_job);
        std::copy_n(buffer.memory.data() + offset, data.size(), data.data());
    }

    void read_texture(pgfx_texture handle, const pgfx_texture_region& region, const pgfx_data_layout& layout,
                      std::span<std::byte> data) {
        const TextureObject& texture = objects_.textures[handle];
        finish(texture.last_job);
        texture.texture.read(region, layout, data.data());
    }

    void begin_frame(uint64_t /*frame*/) { queue_.check(); }

    void end_frame(uint64_t frame, const pgfx_command_list& list) {
        queue_.check();
        for (const pgfx_use& use : std::span(list.uses, list.use_count)) {
            if (use.kind == PGFX_RESOURCE_BUFFER) {
                objects_.buffers[{use.resource}].last_job = queue_.open_job();
            } else if (use.kind == PGFX_RESOURCE_TEXTURE) {
                objects_.textures[{use.resource}].last_job = queue_.open_job();
            }
        }
        queue_.submit(frame, list);
    }

    bool wait_frame(uint64_t frame, uint64_t timeout_ns) { return queue_.wait_frame(frame, timeout_ns); }

    void create_sampler(pgfx_sampler sampler, const pgfx_sampler_desc& desc) {
        objects_.samplers.emplace(sampler, images_.make_sampler(desc));
    }
    void destroy_sampler(pgfx_sampler sampler) { objects_.samplers.erase(sampler); }

    void create_bind_group_layout(pgfx_bind_group_layout layout, const pgfx_bind_group_layout_desc& desc) {
        objects_.layouts.emplace(layout, desc.entries, desc.entries + desc.entry_count);
    }

    void destroy_bind_group_layout(pgfx_bind_group_layout layout) { objects_.layouts.erase(layout); }

    void create_bind_group(pgfx_bind_group handle, const pgfx_bind_group_desc& desc) {
        BindGroup group;
        for (const pgfx_bind_entry& entry : std::span(desc.entries, desc.entry_count)) {
            group.descriptors.push_back(describe(entry, group));
        }
        objects_.groups.emplace(handle, std::move(group));
    }

    void destroy_bind_group(pgfx_bind_group group) { objects_.groups.erase(group); }

    void create_shader_module(pgfx_shader_module module, const pgfx_shader_module_desc& desc) {
        const auto* words = static_cast<const uint32_t*>(desc.code);
        objects_.modules.emplace(module, words, words + desc.size / sizeof *words);
    }

    void destroy_shader_module(pgfx_shader_module module) { objects_.modules.erase(module); }

    void create_render_pipeline(pgfx_render_pipeline pipeline, const pgfx_render_pipeline_desc& desc) {
        objects_.render_pipelines.emplace(pipeline,
                                          compile_render_pipeline({engine_, objects_.modules, objects_.layouts}, desc));
    }

    void destroy_render_pipeline(pgfx_render_pipeline pipeline) { objects_.render_pipelines.erase(pipeline); }

    void create_compute_pipeline(pgfx_compute_pipeline pipeline, const pgfx_compute_pipeline_desc& desc) {
        objects_.compute_pipelines.emplace(
            pipeline, compile_compute_pipeline({engine_, objects_.modules, objects_.layouts}, desc));
    }

    void destroy_compute_pipeline(pgfx_compute_pipeline pipeline) { objects_.compute_pipelines.erase(pipeline); }

    void create_query_set(pgfx_query_set set, const pgfx_query_set_desc& desc) {
        objects_.query_sets.emplace(set, desc.count);
    }
    void destroy_query_set(pgfx_query_set set) { objects_.query_sets.erase(set); }

private:
    static constexpr size_t staging_bytes = size_t{2} << 20;

    void finish(uint64_t job) {
        queue_.wait_job(job);
        queue_.check();
    }

    // A write to a resource that is in use is staged, unless it is so large that waiting is the better way.
    bool can_write_now(uint64_t last_job, size_t size) {
        finish(size > staging_bytes ? last_job : 0);
        return queue_.is_done(last_job);
    }

    template <class Record>
    void stage(pgfx_opcode opcode, const Record& record, uint64_t& last_job) {
        queue_.staging().add(opcode, record);
        last_job = queue_.open_job();
        if (queue_.staging().size() >= staging_bytes) {
            queue_.submit();
        }
    }

    Descriptor describe(const pgfx_bind_entry& entry, BindGroup& owner) {
        Descriptor descriptor;
        if (const BufferObject* buffer = objects_.buffers.find(entry.buffer)) {
            descriptor.data = buffer->memory.data() + entry.offset;
            descriptor.size = entry.size;
            if (entry.format != PGFX_FORMAT_NONE) {
                descriptor.image =
                    owner.views.emplace_back(images_.make_texel_view(descriptor.data, entry.size, entry.format)).get();
            }
        }
        if (const TextureObject* texture = objects_.textures.find(entry.texture)) {
            descriptor.image = owner.views.emplace_back(images_.make_view(texture->texture, entry.view)).get();
        }
        if (const auto* sampler = objects_.samplers.find(entry.sampler)) {
            descriptor.sampler = sampler->get();
        }
        return descriptor;
    }

    Settings settings_;
    const uint64_t most_decoded_bytes_ = sdk::usable_memory() / 2;
    uint64_t decoded_bytes_ = 0;
    jit::Engine engine_;
    ImageLibrary images_;
    Objects objects_;
    Executor executor_;
    Queue queue_;
};

} // namespace
} // namespace pgfx::software

PGFX_DEFINE_BACKEND(pgfx::software::SoftwareBackend, "software",
                    "Draws on the processor, with shaders compiled to vector code.");
