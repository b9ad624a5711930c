#include "frame.hpp"

#include "render_pass.hpp"

#include <polygfx/sdk/command_reader.hpp>

#include <algorithm>

namespace pgfx::opengl {
namespace {

constexpr uint32_t deepest_debug_group = 60; // Every driver's stack holds 64.
constexpr size_t longest_debug_group = 255;

// The frontend flattens bundles and draws mipmaps.
template <class Record>
concept IsSupported =
    !std::is_same_v<Record, pgfx_cmd_execute_bundle> && !std::is_same_v<Record, pgfx_cmd_generate_mipmaps>;

class Frame {
public:
    Frame(Machine& machine, const pgfx_command_list& list)
        : machine_(machine), objects_(machine.objects), device_(machine.device), gl_(device_.gl),
          transfers_(machine.transfers), commands_(list) {}

    void run() {
        commands_.for_each([this]<IsSupported Record>(const Record& record) {
            if constexpr (sdk::Scoped<Record>) {
                begin_scope(record.scope);
            }
            if constexpr (std::is_invocable_v<RenderPass&, const Record&>) {
                (*pass_)(record);
            } else {
                execute(record);
            }
        });
        begin_scope({});
    }

private:
    // OpenGL orders all but what shaders store, so a scope that stores has a barrier on either side.
    void begin_scope(pgfx_scope scope) {
        const bool stores = std::ranges::any_of(
            commands_.uses(scope), [](const pgfx_use& use) { return (use.access & PGFX_ACCESS_STORAGE_WRITE) != 0; });
        if (std::exchange(scope_stores_, stores) || stores) {
            gl_.MemoryBarrier(GL_ALL_BARRIER_BITS);
            ++device_.period;
        }
        if (device_.is_llvmpipe) {
            wait_for_readers(commands_.uses(scope));
        }
    }

    // llvmpipe draws on other threads, and loses track of what those still read: queries are resolved into a buffer too
    // soon, and a texture that is then drawn in is read too soon.
    void wait_for_readers(std::span<const pgfx_use> uses) {
        for (const pgfx_use& use : uses) {
            if (use.kind != PGFX_RESOURCE_QUERY_SET && (use.access & PGFX_ACCESS_WRITES) != 0 &&
                read_in(use) == device_.period) {
                gl_.Finish();
                ++device_.period;
            }
        }
        for (const pgfx_use& use : uses) {
            if ((use.access & (PGFX_ACCESS_SAMPLED | PGFX_ACCESS_STORAGE_READ)) != 0 || may_be_resolved(use)) {
                read_in(use) = device_.period;
            }
        }
    }

    // A resolve is a draw that reads. It matters only if something else can read the samples.
    [[nodiscard]] bool may_be_resolved(const pgfx_use& use) const {
        if (use.kind != PGFX_RESOURCE_TEXTURE) {
            return false;
        }
        const pgfx_texture_desc& desc = objects_.textures[{use.resource}].desc;
        return desc.samples > 1 && (desc.usage & PGFX_TEXTURE_SAMPLED) != 0;
    }

    [[nodiscard]] uint64_t& read_in(const pgfx_use& use) const {
        return use.kind == PGFX_RESOURCE_TEXTURE ? objects_.textures[{use.resource}].read_in
                                                 : objects_.buffers[{use.resource}].read_in;
    }

    [[nodiscard]] GLuint name_of(pgfx_buffer buffer) const { return objects_.buffers[buffer].name; }
    [[nodiscard]] GLuint name_of(pgfx_query_set set, uint32_t query) const {
        return objects_.query_sets[set].queries[query];
    }

    [[nodiscard]] Bytes bytes_of(const pgfx_buffer_texture_copy& copy) const {
        const pgfx_format format = objects_.textures[copy.texture].desc.format;
        return {name_of(copy.buffer), copy.offset, sdk::footprint(format, copy.region, copy.layout)};
    }

    void execute(const pgfx_cmd_write_buffer& record) {
        transfers_.write(name_of(record.buffer), record.offset, commands_.bytes(record.data));
    }

    void execute(const pgfx_cmd_write_texture& record) {
        Texture& texture = objects_.textures[record.texture];
        const sdk::Footprint footprint = sdk::footprint(texture.desc.format, record.region, record.layout);
        transfers_.write(texture, record.region, {commands_.bytes(record.data).data(), footprint});
    }

    void execute(const pgfx_cmd_fill_buffer& record) {
        transfers_.fill(name_of(record.buffer), record.offset, record.size, record.value);
    }

    void execute(const pgfx_cmd_clear_texture& record) {
        transfers_.zero(objects_.textures[record.texture], record.aspect, record.level, record.first_layer,
                        record.layer_count);
    }

    void execute(const pgfx_cmd_copy_buffer& record) {
        const pgfx_buffer_copy& copy = record.copy;
        transfers_.copy(name_of(copy.source), copy.source_offset, name_of(copy.destination), copy.destination_offset,
                        copy.size);
    }

    void execute(const pgfx_cmd_copy_buffer_to_texture& record) {
        transfers_.write(objects_.textures[record.copy.texture], record.copy.region, bytes_of(record.copy));
    }

    void execute(const pgfx_cmd_copy_texture_to_buffer& record) {
        transfers_.read(objects_.textures[record.copy.texture], record.copy.region, bytes_of(record.copy));
    }

    void execute(const pgfx_cmd_copy_texture& record) {
        const pgfx_texture_copy& copy = record.copy;
        const pgfx_texture_region& from = copy.region;
        transfers_.copy(objects_.textures[copy.source], from, objects_.textures[copy.destination],
                        {copy.x, copy.y, copy.z, from.width, from.height, from.depth, copy.level, from.aspect});
    }

    void execute(const pgfx_cmd_push_debug_group& record) {
        const std::string_view name = commands_.text(record.name).substr(0, longest_debug_group);
        if (debug_depth_++ < deepest_debug_group && gl_.PushDebugGroup != nullptr) {
            gl_.PushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, static_cast<GLsizei>(name.size()), name.data());
        }
    }

    void execute(const pgfx_cmd_pop_debug_group&) {
        if (--debug_depth_ < deepest_debug_group && gl_.PopDebugGroup != nullptr) {
            gl_.PopDebugGroup();
        }
    }

    void execute(const pgfx_cmd_set_bind_group& record) {
        machine_.bindings.set_group(record.index, objects_.groups[record.group], sdk::dynamic_offsets(record));
    }

    void execute(const pgfx_cmd_set_push_constants& record) {
        machine_.bindings.set_push_constants(record.offset, sdk::push_constant_bytes(record));
    }

    void execute(const pgfx_cmd_begin_render_pass& record) { pass_.emplace(machine_, record); }
    void execute(const pgfx_cmd_begin_compute_pass&) { machine_.bindings.begin_pass(); }
    void execute(const pgfx_cmd_end_compute_pass&) {}

    void execute(const pgfx_cmd_set_compute_pipeline& record) {
        machine_.bindings.set_program(objects_.compute_pipelines[record.pipeline]);
    }

    void execute(const pgfx_cmd_dispatch& record) {
        machine_.bindings.flush();
        gl_.DispatchCompute(record.arguments.x, record.arguments.y, record.arguments.z);
    }

    void execute(const pgfx_cmd_dispatch_indirect& record) {
        machine_.bindings.flush();
        device_.bind_buffer(device_.state.bound.dispatch_buffer, GL_DISPATCH_INDIRECT_BUFFER, name_of(record.buffer));
        gl_.DispatchComputeIndirect(static_cast<GLintptr>(record.offset));
    }

    void execute(const pgfx_cmd_begin_query& record) {
        gl_.BeginQuery(GL_SAMPLES_PASSED, name_of(record.set, record.query));
    }
    void execute(const pgfx_cmd_end_query&) { gl_.EndQuery(GL_SAMPLES_PASSED); }
    void execute(const pgfx_cmd_write_timestamp& record) {
        gl_.QueryCounter(name_of(record.set, record.query), GL_TIMESTAMP);
    }

    // At 4.5 the results go straight to the buffer. At 3.3 this thread waits for them.
    void execute(const pgfx_cmd_resolve_queries& record) {
        if (device_.is_45) {
            gl_.BindBuffer(GL_QUERY_BUFFER, name_of(record.buffer));
        }
        for (uint32_t index = 0; index < record.query_count; ++index) {
            const GLuint query = name_of(record.set, record.first_query + index);
            const uint64_t offset = record.offset + index * sizeof(GLuint64);
            GLuint64 result = 0;
            gl_.GetQueryObjectui64v(query, GL_QUERY_RESULT,
                                    device_.is_45 ? static_cast<GLuint64*>(as_pointer(offset)) : &result);
            if (!device_.is_45) {
                transfers_.write(name_of(record.buffer), offset, std::as_bytes(std::span(&result, 1)));
            }
        }
    }

    Machine& machine_;
    const Objects& objects_;
    Device& device_;
    const Functions& gl_;
    Transfers& transfers_;
    const sdk::CommandReader commands_;
    std::optional<RenderPass> pass_;
    bool scope_stores_ = false;
    uint32_t debug_depth_ = 0;
};

} // namespace

void run_frame(Machine& machine, const pgfx_command_list& list) {
    Frame(machine, list).run();
    machine.transfers.trim();
}

} // namespace pgfx::opengl
