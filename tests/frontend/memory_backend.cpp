#include "memory_backend.hpp"

#include "rig.hpp"

#include <cstring>

struct pgfx_backend_device {
    std::map<uint64_t, std::vector<uint8_t>> buffers;
    void* log_context;
};

namespace pgfx::test {
namespace {

using State = pgfx_backend_device;

const pgfx_host* host = nullptr;
std::vector<MemoryAdapter> adapters[2];

pgfx_adapter_info describe(const MemoryAdapter& adapter, size_t index) {
    pgfx_adapter_info info{.name = {static_cast<char>('0' + index)},
                           .features = adapter.draws ? PGFX_FEATURE_DRAW : 0,
                           .limits = {.buffer_bytes = UINT64_MAX},
                           .kind = adapter.kind};
    (std::string("adapter=") + info.name).copy(info.options, sizeof info.options);
    return info;
}

template <size_t Which>
pgfx_result list_adapters(pgfx_adapter_callback callback, void* user) {
    for (size_t index = 0; index < adapters[Which].size(); ++index) {
        const pgfx_adapter_info info = describe(adapters[Which][index], index);
        callback(user, &info, sizeof info);
    }
    if (adapters[Which].empty()) {
        host->report_error("no_adapter", "the test gave it none");
    }
    return adapters[Which].empty() ? PGFX_ERROR_UNAVAILABLE : PGFX_OK;
}

template <size_t Which>
pgfx_result open_device(const pgfx_open_desc* desc, size_t, State** state, pgfx_adapter_info* adapter, size_t) {
    const size_t index = desc->option_count != 0 ? std::stoul(desc->options[0].value) : 0;
    if (index >= adapters[Which].size() || !adapters[Which][index].opens) {
        host->report_error("no_adapter", "it\nwon't open");
        return PGFX_ERROR_UNAVAILABLE;
    }
    *adapter = describe(adapters[Which][index], index);
    *state = new State{{}, desc->log_context};
    return PGFX_OK;
}

pgfx_result create_buffer(State* state, pgfx_buffer buffer, const pgfx_buffer_desc* desc, size_t) {
    const pgfx_log_event event{.name = "buffer_made", .level = PGFX_LOG_INFO};
    host->log(state->log_context, &event);
    state->buffers[buffer.id].assign(desc->size, 0xCD);
    return PGFX_OK;
}

pgfx_result write_buffer(State* state, pgfx_buffer buffer, uint64_t offset, const void* data, uint64_t size) {
    std::memcpy(&state->buffers.at(buffer.id).at(offset), data, size);
    return PGFX_OK;
}

pgfx_result read_buffer(State* state, pgfx_buffer buffer, uint64_t offset, void* data, uint64_t size) {
    std::memcpy(data, &state->buffers.at(buffer.id).at(offset), size);
    return PGFX_OK;
}

// Fails for a fill that breaks the promises of pgfx_cmd_fill_buffer.
pgfx_result run(State* state, const pgfx_command& command, const pgfx_command_list& list) {
    if (command.opcode == PGFX_OP_WRITE_BUFFER) {
        const auto& write = reinterpret_cast<const pgfx_cmd_write_buffer&>(command);
        return write_buffer(state, write.buffer, write.offset,
                            static_cast<const char*>(list.uploads) + write.data.offset, write.data.size);
    }
    if (command.opcode == PGFX_OP_COPY_BUFFER) {
        const pgfx_buffer_copy& copy = reinterpret_cast<const pgfx_cmd_copy_buffer&>(command).copy;
        return write_buffer(state, copy.destination, copy.destination_offset,
                            &state->buffers.at(copy.source.id).at(copy.source_offset), copy.size);
    }
    const auto& fill = reinterpret_cast<const pgfx_cmd_fill_buffer&>(command);
    std::vector<uint8_t>& bytes = state->buffers.at(fill.buffer.id);
    if (fill.size == 0 || fill.offset % 4 != 0 || (fill.size % 4 != 0 && fill.offset + fill.size != bytes.size())) {
        host->report_error("bad_fill", "a fill is empty or misaligned");
        return PGFX_ERROR_DEVICE_LOST;
    }
    for (uint64_t index = 0; index < fill.size; ++index) {
        bytes.at(fill.offset + index) = static_cast<uint8_t>(fill.value >> index % 4 * 8);
    }
    return PGFX_OK;
}

pgfx_result end_frame(State* state, uint64_t, const pgfx_command_list* list, size_t) {
    pgfx_result result = PGFX_OK;
    for (uint64_t offset = 0; offset < list->command_bytes && result == PGFX_OK;) {
        const auto& command = *reinterpret_cast<const pgfx_command*>(static_cast<const char*>(list->commands) + offset);
        result = run(state, command, *list);
        offset += command.size;
    }
    return result;
}

constexpr auto succeed = [](State*, auto...) { return PGFX_OK; };
constexpr auto unsupported = [](State*, auto...) { return PGFX_ERROR_UNSUPPORTED; };
constexpr auto ignore = [](State*, auto) {};

template <size_t Which>
const pgfx_backend* entry(const pgfx_host* given) {
    static constexpr pgfx_option_info option{"adapter", "Its index."};
    static const pgfx_backend table{
        .size = sizeof table,
        .abi_version = PGFX_ABI_VERSION,
        .name = Which == 0 ? "memory-a" : "memory-b",
        .description = "Buffers in host memory.",
        .options = &option,
        .option_count = 1,
        .list_adapters = list_adapters<Which>,
        .open_device = open_device<Which>,
        .close_device = [](State* state) { delete state; },
        .format_abilities = [](State*, pgfx_format) { return pgfx_format_abilities{}; },
        .create_buffer = create_buffer,
        .destroy_buffer = [](State* state, pgfx_buffer buffer) { state->buffers.erase(buffer.id); },
        .create_texture = unsupported,
        .destroy_texture = ignore,
        .write_buffer = write_buffer,
        .write_texture = unsupported,
        .read_buffer = read_buffer,
        .read_texture = unsupported,
        .begin_frame = succeed,
        .end_frame = end_frame,
        .wait_frame = succeed,
        .create_sampler = unsupported,
        .destroy_sampler = ignore,
        .create_bind_group_layout = unsupported,
        .destroy_bind_group_layout = ignore,
        .create_bind_group = unsupported,
        .destroy_bind_group = ignore,
        .create_shader_module = unsupported,
        .destroy_shader_module = ignore,
        .create_render_pipeline = unsupported,
        .destroy_render_pipeline = ignore};
    host = given;
    return &table;
}

} // namespace

void set_memory_adapters(std::vector<MemoryAdapter> first, std::vector<MemoryAdapter> second) {
    adapters[0] = std::move(first);
    adapters[1] = std::move(second);
    ok(pgfx_register_backend(entry<0>));
    ok(pgfx_register_backend(entry<1>));
}

} // namespace pgfx::test
