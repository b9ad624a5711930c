#include "rig.hpp"

#include <boost/test/unit_test.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <stdexcept>

#include "copy.comp.h"
#include "corner.vert.h"
#include "double.comp.h"
#include "fetch.frag.h"
#include "integer.frag.h"
#include "mesh.vert.h"
#include "patch.tesc.h"
#include "patch.tese.h"
#include "plain.frag.h"
#include "plain.vert.h"
#include "rgb.frag.h"
#include "shadow.frag.h"
#include "textured.frag.h"
#include "varying.frag.h"

namespace pgfx::test {
namespace {

std::string place(const std::source_location& where) {
    return std::string(where.file_name()) + ":" + std::to_string(where.line());
}

std::string joined(const Lines& lines) {
    std::string text;
    for (const std::string& line : lines) {
        text += "\n    " + line;
    }
    return text;
}

std::string first_word(const std::string& line) {
    return line.substr(0, line.find(' '));
}

template <class Desc, class Handle>
Handle create(pgfx_result (*function)(pgfx_device, const Desc*, Handle*), pgfx_device device, const Desc& desc) {
    Handle handle{};
    ok(function(device, &desc, &handle));
    return handle;
}

} // namespace

void ok(pgfx_result result, std::source_location where) {
    if (result != PGFX_OK) {
        throw std::runtime_error(place(where) + ": " + error_of(result) + ": " + pgfx_last_error()->message);
    }
}

std::string error_of(pgfx_result result) {
    return result == PGFX_OK ? "ok" : result == PGFX_NOT_READY ? "not_ready" : pgfx_last_error()->id;
}

void expect_lines(const Lines& actual, const Lines& expected, std::source_location where) {
    BOOST_CHECK_MESSAGE(actual == expected, place(where)
                                                << ": got" << joined(actual) << "\n  expected" << joined(expected));
}

std::string in_child(const std::function<std::string()>& body) {
    int ends[2];
    BOOST_REQUIRE(pipe(ends) == 0);
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        std::string text;
        try {
            text = body();
        } catch (const std::exception& error) {
            text = error.what();
        }
        _exit(write(ends[1], text.data(), text.size()) < 0 ? 1 : 0);
    }
    close(ends[1]);
    char text[4096];
    const ssize_t size = read(ends[0], text, sizeof text);
    close(ends[0]);
    waitpid(child, nullptr, 0);
    return {text, static_cast<size_t>(std::max<ssize_t>(size, 0))};
}

std::span<const uint32_t> spirv(const std::string& name) {
    static const std::map<std::string, std::span<const uint32_t>> modules = {
        {"copy.comp", copy_comp},         {"corner.vert", corner_vert},   {"double.comp", double_comp},
        {"fetch.frag", fetch_frag},       {"integer.frag", integer_frag}, {"mesh.vert", mesh_vert},
        {"patch.tesc", patch_tesc},       {"patch.tese", patch_tese},     {"plain.frag", plain_frag},
        {"plain.vert", plain_vert},       {"rgb.frag", rgb_frag},         {"shadow.frag", shadow_frag},
        {"textured.frag", textured_frag}, {"varying.frag", varying_frag}};
    return modules.at(name);
}

pgfx_device_desc Events::attach(pgfx_device_desc desc) {
    static const char* const folders[] = {POLYGFX_TEST_BACKENDS, POLYGFX_TEST_PRESENT};
    desc.search = {folders, 2};
    desc.log_level = desc.log_level != PGFX_LOG_DEFAULT ? desc.log_level : PGFX_LOG_INFO;
    desc.log_user = this;
    desc.log_callback = [](void* user, const pgfx_log_event* given) {
        auto& self = *static_cast<Events*>(user);
        Event event{given->level, given->name, {}};
        for (const pgfx_field& field : std::span(given->fields, given->field_count)) {
            event.fields[field.name] = field.value;
        }
        if (event.name == "mock_violation") {
            BOOST_ERROR("the mock says: " << event.fields["message"]);
        }
        if (self.listener) {
            self.listener(event);
        }
        const std::lock_guard lock(self.mutex_);
        self.events_.push_back(event);
    };
    return desc;
}

std::vector<Event> Events::take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(events_, {});
}

Rig::Rig(pgfx_device_desc desc) {
    desc = events.attach(desc);
    ok(pgfx_open_device(&desc, &device));
    mock = find_mock();
}

const pgfx_mock* Rig::find_mock() const {
    const void* table = nullptr;
    pgfx_find_extension(device, PGFX_MOCK_EXTENSION, &table);
    return static_cast<const pgfx_mock*>(table);
}

pgfx_result Rig::switch_to(const char* backend) {
    const pgfx_result result = pgfx_switch_backend(device, backend);
    mock = result == PGFX_OK ? find_mock() : mock;
    return result;
}

pgfx_statistics Rig::statistics() const {
    pgfx_statistics result{};
    ok(pgfx_get_statistics(device, &result));
    return result;
}

pgfx_surface Rig::surface(const pgfx_surface_desc& desc) const {
    return create(pgfx_create_surface, device, desc);
}

void Rig::close() {
    if (mock != nullptr) {
        mock->set_pace(mock->device, PGFX_MOCK_FINISH_WHEN_AWAITED);
        mock->set_observer(mock->device, nullptr, nullptr);
    }
    events.listener = {};
    BOOST_CHECK(pgfx_close_device(std::exchange(device, {})) == PGFX_OK);
}

Rig::~Rig() {
    if (device.id != 0) {
        close();
    }
}

pgfx_buffer Rig::buffer(const pgfx_buffer_desc& desc) const {
    return create(pgfx_create_buffer, device, desc);
}

pgfx_texture Rig::texture(const pgfx_texture_desc& desc) const {
    return create(pgfx_create_texture, device, desc);
}

pgfx_texture Rig::target(pgfx_format format, uint32_t levels, uint32_t samples) const {
    return texture({.width = side,
                    .height = side,
                    .levels = levels,
                    .samples = samples,
                    .format = format,
                    .usage = PGFX_TEXTURE_ATTACHMENT | PGFX_TEXTURE_SAMPLED});
}

pgfx_sampler Rig::sampler(const pgfx_sampler_desc& desc) const {
    return create(pgfx_create_sampler, device, desc);
}

pgfx_query_set Rig::queries(pgfx_query_kind kind, uint32_t count) const {
    return create(pgfx_create_query_set, device, {kind, count});
}

pgfx_shader_module Rig::shader(const std::string& name) const {
    return create(pgfx_create_shader_module, device, {spirv(name).data(), spirv(name).size_bytes(), name.c_str()});
}

pgfx_bind_group_layout Rig::layout(std::initializer_list<pgfx_layout_entry> entries) const {
    return create(pgfx_create_bind_group_layout, device, {entries.begin(), static_cast<uint32_t>(entries.size())});
}

pgfx_bind_group Rig::group(pgfx_bind_group_layout layout, std::initializer_list<pgfx_bind_entry> entries) const {
    return create(pgfx_create_bind_group, device, {layout, entries.begin(), static_cast<uint32_t>(entries.size())});
}

pgfx_render_pipeline_desc Rig::pipeline_desc(const std::string& vertex, const std::string& fragment) const {
    return {.vertex = {shader(vertex)},
            .fragment = {shader(fragment)},
            .attributes = {{vertex == "mesh.vert" ? PGFX_FORMAT_RGB32_FLOAT : PGFX_FORMAT_NONE}},
            .colors = {{.format = color_format}}};
}

pgfx_render_pipeline Rig::pipeline(const pgfx_render_pipeline_desc& desc) const {
    return create(pgfx_create_render_pipeline, device, desc);
}

pgfx_compute_pipeline Rig::copy_pipeline() const {
    return create(pgfx_create_compute_pipeline, device, {.compute = {shader("copy.comp")}});
}

pgfx_bind_group Rig::group(pgfx_render_pipeline pipeline, std::initializer_list<pgfx_bind_entry> entries) const {
    pgfx_bind_group_layout derived{};
    ok(pgfx_get_render_pipeline_layout(device, pipeline, 0, &derived));
    const pgfx_bind_group made = group(derived, entries);
    ok(pgfx_destroy_bind_group_layout(device, derived));
    return made;
}

pgfx_bind_group Rig::copy_group(pgfx_compute_pipeline pipeline, pgfx_buffer destination, pgfx_buffer source) const {
    pgfx_bind_group_layout derived{};
    ok(pgfx_get_compute_pipeline_layout(device, pipeline, 0, &derived));
    return group(derived, {{.binding = 0, .buffer = destination}, {.binding = 1, .buffer = source}});
}

pgfx_encoder Rig::begin_bundle() const {
    return create(pgfx_begin_render_bundle, device, {.colors = {color_format}});
}

pgfx_render_bundle Rig::end_bundle(pgfx_encoder encoder) {
    pgfx_render_bundle bundle{};
    ok(pgfx_end_render_bundle(encoder, &bundle));
    return bundle;
}

void Rig::begin_frame() {
    if (frame.id == 0) {
        ok(pgfx_begin_frame(device, &frame));
    }
}

pgfx_encoder Rig::begin_pass(const pgfx_render_pass_desc& desc) {
    begin_frame();
    end_pass();
    ok(pgfx_begin_render_pass(frame, &desc, &pass));
    return pass;
}

pgfx_encoder Rig::begin_compute() {
    begin_frame();
    end_pass();
    ok(pgfx_begin_compute_pass(frame, nullptr, &pass));
    return pass;
}

void Rig::end_pass() {
    if (pass.id != 0) {
        ok(pgfx_end_pass(std::exchange(pass, {})));
    }
}

uint64_t Rig::end_frame() {
    end_pass();
    uint64_t number = 0;
    ok(pgfx_end_frame(std::exchange(frame, {}), &number));
    return number;
}

void Rig::cancel_frame() {
    pass = {};
    ok(pgfx_cancel_frame(std::exchange(frame, {})));
}

pgfx_result Rig::write(pgfx_buffer buffer, uint64_t offset, uint64_t size) const {
    static const std::vector<char> ones(1 << 20, 1);
    return pgfx_write_buffer(device, buffer, offset, ones.data(), size);
}

Lines Rig::log(std::initializer_list<const char*> names) const {
    Lines lines;
    const auto add = [](void* user, const char* text) {
        const std::string line = text;
        static_cast<Lines*>(user)->push_back(line.substr(line.find_first_not_of(' ')));
    };
    mock->take_log(mock->device, add, &lines);
    std::erase_if(lines, [&](const std::string& line) {
        return names.size() != 0 &&
               std::ranges::none_of(names, [&](const char* name) { return line.starts_with(name); });
    });
    return lines;
}

Lines Rig::calls(std::initializer_list<const char*> names) const {
    Lines lines = log(names);
    std::ranges::transform(lines, lines.begin(), first_word);
    return lines;
}

void Rig::observe_frames(std::function<void(const pgfx_command_list&)> inspect) {
    inspect_ = std::move(inspect);
    const auto observe = [](void* user, const pgfx_mock_call* call) {
        if (std::string(call->function) == "end_frame") {
            static_cast<Rig*>(user)->inspect_(*call->list);
        }
    };
    mock->set_observer(mock->device, observe, this);
}

} // namespace pgfx::test
