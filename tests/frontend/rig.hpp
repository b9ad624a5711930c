// A device on the mock, and short ways to make things on it. A call that is meant to work throws if it doesn't.
#pragma once

#include <polygfx/mock.h>
#include <polygfx/polygfx.h>

#include <functional>
#include <initializer_list>
#include <map>
#include <mutex>
#include <source_location>
#include <span>
#include <string>
#include <vector>

namespace pgfx::test {

using Lines = std::vector<std::string>;

void ok(pgfx_result result, std::source_location where = std::source_location::current());

// The id of the error that gave this result; "ok" or "not_ready" if it is none.
std::string error_of(pgfx_result result);

// Fails the test, showing both, if they differ.
void expect_lines(const Lines& actual, const Lines& expected,
                  std::source_location where = std::source_location::current());

// Runs `body` in a child process, and returns what it returned.
std::string in_child(const std::function<std::string()>& body);

// Of a file in shaders/, such as "plain.vert".
std::span<const uint32_t> spirv(const std::string& name);

struct Event {
    pgfx_log_level level;
    std::string name;
    std::map<std::string, std::string> fields;
};

// Receives a device's log, and fails the test if a mock says there that its contract was broken.
class Events {
public:
    // The descriptor, set to log here and to find the plugins that only tests load.
    pgfx_device_desc attach(pgfx_device_desc desc);

    std::vector<Event> take();

    std::function<void(const Event&)> listener;

private:
    std::mutex mutex_;
    std::vector<Event> events_;
};

class Rig {
public:
    static constexpr uint32_t side = 8;
    static constexpr pgfx_format color_format = PGFX_FORMAT_RGBA8_UNORM;

    explicit Rig(pgfx_device_desc desc = {.backend = "mock"});
    Rig(const Rig&) = delete;
    Rig& operator=(const Rig&) = delete;

    ~Rig();
    void close();

    // The controls of the present backend, or null. A test that causes a recovery must clear `mock`.
    const pgfx_mock* find_mock() const;
    pgfx_result switch_to(const char* backend);
    pgfx_statistics statistics() const;

    pgfx_buffer buffer(const pgfx_buffer_desc& desc) const;
    pgfx_buffer buffer(uint64_t size, pgfx_buffer_usage usage = 0) const {
        return buffer({.size = size, .usage = usage});
    }
    pgfx_texture texture(const pgfx_texture_desc& desc) const;

    // `side` texels square, attached and sampled.
    pgfx_texture target(pgfx_format format = color_format, uint32_t levels = 1, uint32_t samples = 1) const;
    pgfx_sampler sampler(const pgfx_sampler_desc& desc = {}) const;
    pgfx_surface surface(const pgfx_surface_desc& desc) const;
    pgfx_query_set queries(pgfx_query_kind kind, uint32_t count) const;
    pgfx_shader_module shader(const std::string& name) const;
    pgfx_bind_group_layout layout(std::initializer_list<pgfx_layout_entry> entries) const;
    pgfx_bind_group group(pgfx_bind_group_layout layout, std::initializer_list<pgfx_bind_entry> entries) const;

    // For one target of `color_format`. With mesh.vert it has one attribute of three floats.
    pgfx_render_pipeline_desc pipeline_desc(const std::string& vertex = "plain.vert",
                                            const std::string& fragment = "plain.frag") const;
    pgfx_render_pipeline pipeline(const pgfx_render_pipeline_desc& desc) const;
    pgfx_render_pipeline pipeline(const std::string& vertex = "plain.vert",
                                  const std::string& fragment = "plain.frag") const {
        return pipeline(pipeline_desc(vertex, fragment));
    }
    pgfx_compute_pipeline copy_pipeline() const;

    // For group 0 of the pipeline.
    pgfx_bind_group group(pgfx_render_pipeline pipeline, std::initializer_list<pgfx_bind_entry> entries) const;
    pgfx_bind_group copy_group(pgfx_compute_pipeline pipeline, pgfx_buffer destination, pgfx_buffer source) const;

    pgfx_encoder begin_bundle() const;
    static pgfx_render_bundle end_bundle(pgfx_encoder encoder);

    // These set and clear `frame` and `pass`. A pass begins a frame if none is open, and ending a frame ends its pass.
    void begin_frame();
    pgfx_encoder begin_pass(const pgfx_render_pass_desc& desc);
    pgfx_encoder begin_pass(pgfx_texture color) { return begin_pass({.colors = {{.texture = color}}}); }
    pgfx_encoder begin_compute();
    void end_pass();
    uint64_t end_frame();
    void cancel_frame();

    pgfx_result write(pgfx_buffer buffer, uint64_t offset, uint64_t size) const;

    // The mock's lines since the last call, unindented. With `names`, only those that begin with one of them.
    Lines log(std::initializer_list<const char*> names = {}) const;

    // The same, each cut to its first word.
    Lines calls(std::initializer_list<const char*> names = {}) const;
    uint64_t call_count(const char* function) const { return mock->call_count(mock->device, function); }
    uint64_t live_objects() const { return mock->live_objects(mock->device); }

    // Calls `inspect` with each frame's list as the backend gets it.
    void observe_frames(std::function<void(const pgfx_command_list&)> inspect);

    Events events;
    pgfx_device device{};
    const pgfx_mock* mock = nullptr;
    pgfx_frame frame{};
    pgfx_encoder pass{};

private:
    std::function<void(const pgfx_command_list&)> inspect_;
};

// The list's records of this opcode.
template <class Command>
std::vector<const Command*> find_commands(const pgfx_command_list& list, pgfx_opcode opcode) {
    std::vector<const Command*> found;
    for (uint64_t offset = 0; offset < list.command_bytes;) {
        const auto* header = reinterpret_cast<const pgfx_command*>(static_cast<const char*>(list.commands) + offset);
        if (header->opcode == opcode) {
            found.push_back(reinterpret_cast<const Command*>(header));
        }
        offset += header->size;
    }
    return found;
}

} // namespace pgfx::test
