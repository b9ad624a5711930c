// A plugin that passes everything to a real backend, except that "fault=NAME" makes it wrong in one way.
// It shows that the suite can fail. It serves one process of the suite, so its state is simply global.
#include <polygfx/backend.h>
#include <polygfx/sdk/command_reader.hpp>

#include <dlfcn.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <list>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace {

using pgfx::sdk::Overloaded;

const pgfx_host* host;
pgfx_backend real;
pgfx_backend wrapped;
std::string fault;

// A frame's commands, changed. The real backend may read them until the frame is done.
std::list<std::vector<uint64_t>> changed_lists;
std::map<uint64_t, uint64_t> buffer_sizes;
std::vector<std::string> complaints;

// For "early_destroy": a frame that was reported finished, and has not even begun.
struct HeldFrame {
    uint64_t number;
    pgfx_command_list list;
    std::vector<std::byte> uploads;
    std::vector<pgfx_use> uses;
};
std::optional<HeldFrame> held;

template <class Record>
Record& editable(const Record& record) {
    return const_cast<Record&>(record);
}

void break_command(const pgfx_command& command, std::vector<uint64_t>& kept) {
    bool keep = true;
    pgfx::sdk::visit(
        command,
        Overloaded{[](const pgfx_cmd_set_viewport& set) {
                       if (pgfx_viewport& viewport = editable(set).viewport; fault == "flipped_y") {
                           viewport.y += viewport.height;
                           viewport.height = -viewport.height;
                       }
                   },
                   [&](const pgfx_cmd_set_scissor& set) {
                       keep = fault != "ignored_scissor" || (set.scissor.x == 0 && set.scissor.y == 0);
                   },
                   [&](const pgfx_cmd_write_buffer& write) { keep = fault != "dropped_write" || write.offset == 0; },
                   [&](const pgfx_cmd_generate_mipmaps&) { keep = fault != "dropped_mipmaps"; },
                   [](const pgfx_cmd_draw& draw) {
                       editable(draw).arguments.first_instance *= fault != "ignored_first_instance" ? 1 : 0;
                   },
                   [](const pgfx_cmd_set_bind_group& set) {
                       for (const uint32_t& offset : pgfx::sdk::dynamic_offsets(set)) {
                           editable(offset) *= fault != "ignored_dynamic_offsets" ? 1 : 0;
                       }
                   },
                   [](const pgfx_cmd_begin_render_pass& pass) {
                       if (fault == "always_clears" && pass.colors[0].texture.id != 0) {
                           editable(pass).colors[0].load = PGFX_LOAD_CLEAR;
                       }
                   },
                   [](const pgfx_cmd_dispatch&) {
                       if (fault == "crash") {
                           std::raise(SIGSEGV);
                       }
                       while (fault == "hang") {
                           pause();
                       }
                       if (fault == "driver_complains") {
                           complaints.emplace_back("a complaint about a dispatch");
                       }
                   },
                   [](const auto&) {}});
    const auto* words = reinterpret_cast<const uint64_t*>(&command);
    kept.insert(kept.end(), words, words + (keep ? command.size / 8 : 0));
}

pgfx_command_list break_list(pgfx_command_list list) {
    const auto* words = static_cast<const uint64_t*>(list.commands);
    std::vector<uint64_t> copy(words, words + list.command_bytes / 8);
    list.commands = copy.data();
    std::vector<uint64_t>& kept = changed_lists.emplace_back();
    for (const pgfx_command& command : pgfx::sdk::CommandReader(list)) {
        break_command(command, kept);
    }
    list.commands = kept.data();
    list.command_bytes = 8 * kept.size();
    return list;
}

void run_held_frame(pgfx_backend_device* device) {
    if (held) {
        held->list.uploads = held->uploads.data();
        held->list.uses = held->uses.data();
        real.end_frame(device, held->number, &held->list, sizeof held->list);
        real.wait_frame(device, held->number, PGFX_FOREVER);
        held.reset();
    }
}

// Makes a function of the table run the held frame first, so that its lateness shows nowhere else.
template <auto Member>
void catch_up_before() {
    wrapped.*Member = []<class... Arguments>(pgfx_backend_device* device, Arguments... arguments) {
        run_held_frame(device);
        return (real.*Member)(device, arguments...);
    };
}

// The frame is held back, and its buffers' memory is handed on as soon as they are destroyed.
void break_lifetimes() {
    catch_up_before<&pgfx_backend::begin_frame>();
    catch_up_before<&pgfx_backend::write_buffer>();
    catch_up_before<&pgfx_backend::write_texture>();
    catch_up_before<&pgfx_backend::read_buffer>();
    catch_up_before<&pgfx_backend::read_texture>();
    wrapped.wait_frame = [](pgfx_backend_device* device, uint64_t frame, uint64_t timeout_ns) {
        return held ? PGFX_OK : real.wait_frame(device, frame, timeout_ns);
    };
    wrapped.destroy_buffer = [](pgfx_backend_device* device, pgfx_buffer buffer) {
        if (held) {
            const std::vector<std::byte> next_owners_bytes(buffer_sizes[buffer.id]);
            real.write_buffer(device, buffer, 0, next_owners_bytes.data(), next_owners_bytes.size());
            run_held_frame(device);
        }
        real.destroy_buffer(device, buffer);
    };
}

void break_frames() {
    wrapped.end_frame = [](pgfx_backend_device* device, uint64_t frame, const pgfx_command_list* list, size_t) {
        const pgfx_command_list changed = break_list(*list);
        if (fault == "early_destroy") {
            const auto* uploads = static_cast<const std::byte*>(list->uploads);
            held = {
                frame, changed, {uploads, uploads + list->upload_bytes}, {list->uses, list->uses + list->use_count}};
            return PGFX_OK;
        }
        return real.end_frame(device, frame, &changed, sizeof changed);
    };
    wrapped.take_validation_messages = [](pgfx_backend_device*, pgfx_text_callback callback, void* user) {
        for (const std::string& complaint : std::exchange(complaints, {})) {
            callback(user, complaint.c_str());
        }
    };
}

void break_resources() {
    wrapped.create_buffer = [](pgfx_backend_device* device, pgfx_buffer buffer, const pgfx_buffer_desc* desc,
                               size_t size) {
        buffer_sizes[buffer.id] = desc->size;
        return real.create_buffer(device, buffer, desc, size);
    };
    wrapped.create_sampler = [](pgfx_backend_device* device, pgfx_sampler sampler, const pgfx_sampler_desc* desc,
                                size_t) {
        pgfx_sampler_desc changed = *desc;
        if (fault == "swapped_filters") {
            std::swap(changed.min_filter, changed.mag_filter);
        }
        return real.create_sampler(device, sampler, &changed, sizeof changed);
    };
    wrapped.create_render_pipeline = [](pgfx_backend_device* device, pgfx_render_pipeline pipeline,
                                        const pgfx_render_pipeline_desc* desc, size_t) {
        pgfx_render_pipeline_desc changed = *desc;
        if (fault == "loose_depth_test" && desc->depth.compare == PGFX_COMPARE_LESS) {
            changed.depth.compare = PGFX_COMPARE_LESS_EQUAL;
        }
        if (fault == "ignored_winding") {
            changed.primitive.front_face = PGFX_WINDING_COUNTER_CLOCKWISE;
        }
        return real.create_render_pipeline(device, pipeline, &changed, sizeof changed);
    };
}

constexpr pgfx_option_info options[] = {{"fault", "The way in which to be wrong"}};

pgfx_result open_device(const pgfx_open_desc* desc, size_t, pgfx_backend_device** device, pgfx_adapter_info* adapter,
                        size_t adapter_size) {
    fault = desc->option_count != 0 ? desc->options[0].value : "";
    pgfx_open_desc plain = *desc;
    plain.option_count = 0;
    const pgfx_result result = real.open_device(&plain, sizeof plain, device, adapter, adapter_size);
    if (fault == "false_limit") {
        adapter->limits.uniform_buffers = 4;
    }
    return result;
}

} // namespace

const pgfx_backend* pgfx_backend_entry(const pgfx_host* given_host) {
    if (host == nullptr) {
        void* library = dlopen(REAL_BACKEND_FILE, RTLD_NOW | RTLD_LOCAL);
        if (library == nullptr) {
            return nullptr;
        }
        host = given_host;
        real = *reinterpret_cast<pgfx_backend_entry_function>(dlsym(library, PGFX_BACKEND_ENTRY_NAME))(host);
        wrapped = real;
        wrapped.name = "broken";
        wrapped.description = "A real backend, made wrong on purpose.";
        wrapped.options = options;
        wrapped.option_count = std::size(options);
        wrapped.open_device = open_device;
        wrapped.create_render_bundle = nullptr; // So that every command passes through end_frame.
        wrapped.destroy_render_bundle = nullptr;
        break_frames();
        break_lifetimes();
        break_resources();
    }
    return &wrapped;
}
