// Opening and closing devices, the backend string, logs, loss, and the rules for growth.
#include "memory_backend.hpp"
#include "rig.hpp"

#include <boost/test/unit_test.hpp>

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace pgfx::test {
namespace {

pgfx_device_info info_of(pgfx_device device) {
    pgfx_device_info info{};
    ok(pgfx_get_device_info(device, &info));
    return info;
}

// "BACKEND ADAPTER".
std::string chosen(const pgfx_device_desc& desc) {
    const Rig rig(desc);
    const pgfx_device_info info = info_of(rig.device);
    return std::string(info.backend) + " " + info.adapter.name;
}

// "LEVEL NAME FIELD" for each event.
Lines summary(Events& events, const char* field) {
    Lines lines;
    for (Event& event : events.take()) {
        lines.push_back(std::to_string(event.level) + " " + event.name + " " + event.fields[field]);
    }
    return lines;
}

} // namespace

BOOST_AUTO_TEST_SUITE(devices)

BOOST_AUTO_TEST_CASE(the_library_has_the_abi_version_of_its_headers) {
    BOOST_CHECK_EQUAL(pgfx_abi_version(), PGFX_ABI_VERSION);
    BOOST_CHECK_EQUAL(PGFX_VERSION_MAJOR(pgfx_abi_version()), 1U);
}

BOOST_AUTO_TEST_CASE(a_list_falls_through_to_the_first_that_opens_with_the_features) {
    set_memory_adapters({{PGFX_ADAPTER_TEST, false}, {PGFX_ADAPTER_TEST}});
    BOOST_CHECK_EQUAL(chosen({.backend = "nonesuch, mock:fail_open=unavailable,memory-a,mock"}), "memory-a 0");
    BOOST_CHECK_EQUAL(chosen({.backend = "memory-a,memory-a:adapter=1", .required_features = PGFX_FEATURE_DRAW}),
                      "memory-a 1");
}

BOOST_AUTO_TEST_CASE(a_path_takes_options) {
    const Rig rig({.backend = POLYGFX_TEST_BACKENDS "/polygfx-backend-mock-minimal.so:texture_size=4096"});
    BOOST_CHECK_EQUAL(info_of(rig.device).adapter.limits.texture_size, 4096U);
}

BOOST_AUTO_TEST_CASE(the_descriptor_comes_before_the_environment) {
    set_memory_adapters({{PGFX_ADAPTER_TEST}}, {{PGFX_ADAPTER_TEST}});
    setenv("POLYGFX_BACKEND", "memory-b", 1);
    BOOST_CHECK_EQUAL(chosen({}), "memory-b 0");
    BOOST_CHECK_EQUAL(chosen({.backend = "memory-a"}), "memory-a 0");
    unsetenv("POLYGFX_BACKEND");
}

// The machine may have a real GPU, which would rightly win, so only our own adapters are compared.
BOOST_AUTO_TEST_CASE(auto_takes_the_best_adapter_that_draws_and_opens) {
    const auto expect_choice = [](const std::string& expected) {
        const Rig rig({.backend = "auto"});
        const pgfx_device_info info = info_of(rig.device);
        const std::string name = std::string(info.backend) + " " + info.adapter.name;
        const bool real_gpu = !name.starts_with("memory-") && info.adapter.kind >= PGFX_ADAPTER_DISCRETE &&
                              info.adapter.kind <= PGFX_ADAPTER_VIRTUAL;
        BOOST_CHECK_MESSAGE(name == expected || real_gpu, "auto chose " << name << ", not " << expected);
    };
    set_memory_adapters({{PGFX_ADAPTER_TEST}, {PGFX_ADAPTER_CPU}, {PGFX_ADAPTER_INTEGRATED}},
                        {{PGFX_ADAPTER_VIRTUAL}, {PGFX_ADAPTER_DISCRETE}});
    expect_choice("memory-b 1");
    set_memory_adapters({{PGFX_ADAPTER_CPU}, {.kind = PGFX_ADAPTER_DISCRETE, .draws = false}},
                        {{.kind = PGFX_ADAPTER_DISCRETE, .opens = false}, {PGFX_ADAPTER_VIRTUAL}});
    expect_choice("memory-b 1");
    set_memory_adapters({});
}

BOOST_AUTO_TEST_CASE(an_unusable_backend_is_listed_with_its_reason) {
    set_memory_adapters({{PGFX_ADAPTER_TEST}, {PGFX_ADAPTER_TEST}});
    Lines lines;
    const auto add = [](void* user, const pgfx_backend_info* info) {
        if (std::string(info->name).starts_with("memory-")) {
            static_cast<Lines*>(user)->push_back(
                std::string(info->name) + (info->usable != 0 ? " usable " : " unusable ") +
                std::to_string(info->adapter_count) + " " + info->options[0].name + " " + info->reason);
        }
    };
    ok(pgfx_list_backends(nullptr, add, &lines));
    expect_lines(lines, {"memory-a usable 2 adapter ", "memory-b unusable 0 adapter the test gave it none"});
}

BOOST_AUTO_TEST_CASE(limits_are_capped) {
    set_memory_adapters({{PGFX_ADAPTER_TEST}});
    BOOST_CHECK_EQUAL(info_of(Rig({.backend = "memory-a"}).device).adapter.limits.buffer_bytes, 1U << 30);
}

BOOST_AUTO_TEST_CASE(an_open_gives_exactly_one_event) {
    set_memory_adapters({});
    Rig rig({.backend = "nonesuch,mock"});
    expect_lines(summary(rig.events, "backend"), {"3 device_opened mock"});

    const auto failure = [](const char* backend, const char* field) {
        Events events;
        const pgfx_device_desc desc = events.attach({.backend = backend});
        pgfx_device device{};
        BOOST_CHECK(pgfx_open_device(&desc, &device) == PGFX_ERROR_UNAVAILABLE);
        return summary(events, field);
    };
    expect_lines(failure("nonesuch,memory-a", "reason"), {"5 open_failed no_backend"});
    expect_lines(failure("memory-a", "reason"), {"5 open_failed no_adapter"});
    expect_lines(failure("memory-a", "message"), {"5 open_failed backend memory-a: it\\x0awon't open"});
}

BOOST_AUTO_TEST_CASE(by_default_warnings_go_to_standard_error_and_the_environment_sets_the_level) {
    const auto standard_error = [](const char* level) {
        return in_child([&] {
            int ends[2];
            if (pipe(ends) != 0 || dup2(ends[1], STDERR_FILENO) < 0 || write(ends[1], ">", 1) != 1) {
                return std::string("no pipe");
            }
            setenv("POLYGFX_LOG", level, 1);
            const pgfx_device_desc desc{.backend = "mock"};
            const pgfx_buffer_desc leaked{.size = 4, .label = "my {} data"};
            pgfx_device device{};
            pgfx_buffer buffer{};
            ok(pgfx_open_device(&desc, &device));
            ok(pgfx_create_buffer(device, &leaked, &buffer));
            ok(pgfx_close_device(device));
            char text[1024];
            return std::string(text, read(ends[0], text, sizeof text));
        });
    };
    BOOST_CHECK_EQUAL(standard_error(""), ">polygfx warning: object_leaked kind=buffer label=\"my {} data\"\n");
    BOOST_CHECK_EQUAL(standard_error("error"), ">");
    BOOST_CHECK(standard_error("info").starts_with(">polygfx info: device_opened backend=mock "));
}

BOOST_AUTO_TEST_CASE(a_log_callback_may_call_the_device) {
    set_memory_adapters({{PGFX_ADAPTER_TEST}});
    Rig rig({.backend = "memory-a"});
    Lines heard;
    rig.events.listener = [&](const Event& event) {
        heard.push_back(event.name + " " + error_of(pgfx_wait_idle(rig.device)));
    };
    rig.buffer(4);
    expect_lines(heard, {"buffer_made ok"});
}

BOOST_AUTO_TEST_CASE(a_loss_keeps_its_cause_and_leaves_a_device_that_can_be_closed) {
    Rig rig;
    const pgfx_texture target = rig.target();
    rig.begin_pass(target);
    const uint64_t finished = rig.end_frame();
    ok(pgfx_wait_idle(rig.device));
    rig.events.take();

    rig.begin_pass(target);
    rig.end_pass();
    rig.mock->fail_call(rig.mock->device, "end_frame", 1, PGFX_ERROR_OUT_OF_MEMORY);
    pgfx_frame frame{};
    expect_lines({error_of(pgfx_end_frame(rig.frame, nullptr)), error_of(pgfx_cancel_frame(rig.frame)),
                  error_of(pgfx_wait_frame(rig.device, finished, 0)),
                  error_of(pgfx_destroy_texture(rig.device, target)), error_of(pgfx_begin_frame(rig.device, &frame))},
                 {"device_lost", "stale_handle", "ok", "ok", "device_lost"});
    BOOST_CHECK_EQUAL(pgfx_last_error()->message,
                      "begin_frame: the device is lost: the mock was told to fail this end_frame");
    BOOST_CHECK(info_of(rig.device).lost != 0);
    expect_lines(summary(rig.events, "reason"), {"5 device_lost mock_failure"});
}

BOOST_AUTO_TEST_CASE(descriptors_may_be_shorter_or_longer_than_ours) {
    const Rig rig;
    struct Later {
        pgfx_buffer_desc desc{.size = 16, .label = "cut off"};
        uint64_t new_field = 0;
    } later;
    pgfx_buffer buffer{};
    ok(pgfx_create_buffer_sized(rig.device, &later.desc, sizeof later, &buffer));
    later.new_field = 1;
    BOOST_CHECK_EQUAL(error_of(pgfx_create_buffer_sized(rig.device, &later.desc, sizeof later, &buffer)),
                      "unknown_field");
    ok(pgfx_create_buffer_sized(rig.device, &later.desc, offsetof(pgfx_buffer_desc, label), &buffer));

    ok(pgfx_get_buffer_desc_sized(rig.device, buffer, &later.desc, sizeof later));
    BOOST_CHECK(later.desc.label == nullptr && later.desc.memory == PGFX_MEMORY_STATIC && later.new_field == 0);
    pgfx_buffer_desc earlier{.usage = 77};
    ok(pgfx_get_buffer_desc_sized(rig.device, buffer, &earlier, sizeof earlier.size));
    BOOST_CHECK(earlier.size == 16 && earlier.usage == 77);
}

BOOST_AUTO_TEST_CASE(backends_get_lists_packed_sorted_and_resolved) {
    const Rig rig({.backend = "mock:without=vertex_storage"});
    std::vector<pgfx_layout_entry> seen;
    const auto observe = [](void* user, const pgfx_mock_call* call) {
        const auto& desc = *static_cast<const pgfx_bind_group_layout_desc*>(call->desc);
        static_cast<std::vector<pgfx_layout_entry>*>(user)->assign(desc.entries, desc.entries + desc.entry_count);
    };
    rig.mock->set_observer(rig.mock->device, observe, &seen);
    const struct {
        pgfx_layout_entry entry;
        uint64_t programs_own = 9;
    } spaced[] = {{{.binding = 7, .kind = PGFX_BINDING_STORAGE_BUFFER, .read_only = 5}},
                  {{.binding = 2, .kind = PGFX_BINDING_TEXTURE}}};
    const pgfx_bind_group_layout_desc desc{&spaced[0].entry, 2, sizeof spaced[0]};
    pgfx_bind_group_layout layout{};
    ok(pgfx_create_bind_group_layout(rig.device, &desc, &layout));

    const pgfx_layout_entry expected[] = {
        {2, PGFX_BINDING_TEXTURE, PGFX_STAGE_ALL, 1, 0, 0, PGFX_DIMENSION_2D, PGFX_SCALAR_FLOAT},
        {7, PGFX_BINDING_STORAGE_BUFFER, PGFX_STAGE_FRAGMENT | PGFX_STAGE_COMPUTE, 1, 0, 1}};
    BOOST_CHECK(seen.size() == 2 && std::memcmp(seen.data(), expected, sizeof expected) == 0);
}

BOOST_AUTO_TEST_CASE(backends_get_pipelines_resolved) {
    const Rig rig;
    pgfx_render_pipeline_desc desc = rig.pipeline_desc("mesh.vert", "rgb.frag");
    desc.attributes[1] = {PGFX_FORMAT_RG16_UNORM, 12};
    desc.attributes[2] = {.format = PGFX_FORMAT_R32_FLOAT, .buffer = 1};
    desc.vertex_buffers[1].step = PGFX_STEP_CONSTANT;
    desc.vertex_buffers[2].stride = 64;
    pgfx_render_pipeline_desc seen{};
    const auto observe = [](void* user, const pgfx_mock_call* call) { std::memcpy(user, call->desc, sizeof seen); };
    rig.mock->set_observer(rig.mock->device, observe, &seen);
    rig.pipeline(desc);

    const pgfx_vertex_buffer_layout buffers[PGFX_MAX_VERTEX_BUFFERS] = {{16, PGFX_STEP_VERTEX}, {0, PGFX_STEP_VERTEX}};
    BOOST_CHECK(std::memcmp(seen.vertex_buffers, buffers, sizeof buffers) == 0);
    BOOST_CHECK(seen.primitive.topology == PGFX_TOPOLOGY_TRIANGLES && seen.primitive.cull == PGFX_CULL_NONE &&
                seen.samples == 1);
    BOOST_CHECK_EQUAL(seen.vertex.entry_point, "main");
    BOOST_CHECK_EQUAL(seen.colors[0].unwritten_channels, PGFX_CHANNEL_ALPHA);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::test
