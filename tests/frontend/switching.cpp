// Switches and recoveries, on the mock and on buffers in memory. pairs.cpp has the real backends.
#include "fake_window.hpp"
#include "memory_backend.hpp"
#include "rig.hpp"
#include "scripted_backend.hpp"

#include <boost/test/unit_test.hpp>

#include <optional>

namespace pgfx::test {
namespace {

// "BACKEND", with " lost", " forced" and " degraded" as they apply.
std::string state_of(const Rig& rig) {
    pgfx_device_info info{};
    ok(pgfx_get_device_info(rig.device, &info));
    return std::string(info.backend) + (info.lost != 0 ? " lost" : "") + (info.forced != 0 ? " forced" : "") +
           (info.degraded != 0 ? " degraded" : "");
}

// "FROM > TO (CAUSE): LOST, LOST," for each.
Lines changes_of(const Rig& rig) {
    Lines lines;
    const auto add = [](void* user, const pgfx_backend_change* change) {
        std::string line = std::string(change->from) + " > " + change->to + " (" + change->cause + "):";
        for (const pgfx_lost_contents& lost : std::span(change->lost, change->lost_count)) {
            line += std::string(" ") + lost.name + ",";
        }
        static_cast<Lines*>(user)->push_back(line);
    };
    ok(pgfx_take_backend_changes(rig.device, add, &lines));
    return lines;
}

Lines passed_over(const Rig& rig) {
    Lines lines;
    const auto add = [](void* user, const pgfx_passed_over* entry) {
        static_cast<Lines*>(user)->push_back(std::string(entry->backend) + " " + entry->reason);
    };
    ok(pgfx_list_passed_over(rig.device, add, &lines));
    return lines;
}

// The 8 bytes as digits, or the error.
std::string contents(const Rig& rig, pgfx_buffer buffer) {
    std::string bytes(8, 9);
    const pgfx_result result = pgfx_read_buffer(rig.device, buffer, 0, bytes.data(), bytes.size());
    for (char& byte : bytes) {
        byte += '0';
    }
    return result == PGFX_OK ? bytes : error_of(result);
}

// Every kind of object, and a frame that uses them all. Any call may fail, and then throws.
struct Scene {
    Scene(Rig& its_rig, FakeWindow& fake) : rig(its_rig), window(rig.surface(fake.desc())) {
        const pgfx_encoder encoder = rig.begin_bundle();
        ok(pgfx_set_render_pipeline(encoder, pipeline));
        ok(pgfx_set_bind_group(encoder, 0, group, nullptr, 0));
        ok(pgfx_draw(encoder, 3, 1, 0, 0));
        ok(pgfx_generate_mipmaps(rig.device, picture));
        bundle = Rig::end_bundle(encoder);
        ok(pgfx_destroy_bind_group(rig.device, group)); // It lives on in the bundle, so it must be rebuilt too.
    }

    void draw() const {
        pgfx_texture image{};
        rig.begin_frame();
        ok(pgfx_acquire_surface_texture(rig.frame, window, &image, nullptr, nullptr));
        ok(pgfx_set_compute_pipeline(rig.begin_compute(), compute));
        ok(pgfx_set_bind_group(rig.pass, 0, compute_group, nullptr, 0));
        ok(pgfx_dispatch(rig.pass, 1, 1, 1));
        ok(pgfx_execute_bundle(rig.begin_pass(target), bundle));
        rig.end_pass();
        ok(pgfx_resolve_queries(rig.frame, queries, 0, 1, results, 0));
        rig.end_frame();
    }

    static constexpr char data[256] = {1};

    Rig& rig;
    const pgfx_surface window;
    const pgfx_texture target = rig.target();
    const pgfx_texture picture =
        rig.texture({.width = 8, .height = 8, .levels = 2, .usage = PGFX_TEXTURE_MIPMAPS, .data = data});
    const pgfx_buffer uniforms =
        rig.buffer({.size = 64, .usage = PGFX_BUFFER_UNIFORM | PGFX_BUFFER_STORAGE, .data = data});
    const pgfx_buffer results = rig.buffer({.size = 8, .memory = PGFX_MEMORY_READBACK});
    const pgfx_query_set queries = rig.queries(PGFX_QUERY_OCCLUSION, 1);
    const pgfx_render_pipeline pipeline = rig.pipeline("plain.vert", "textured.frag");
    const pgfx_bind_group group =
        rig.group(pipeline, {{.buffer = uniforms}, {.binding = 1, .texture = picture, .sampler = rig.sampler()}});
    const pgfx_compute_pipeline compute = rig.copy_pipeline();
    const pgfx_bind_group compute_group = rig.copy_group(compute, rig.buffer(64, PGFX_BUFFER_STORAGE), uniforms);
    pgfx_render_bundle bundle{};
};

// Whether it ran without an error. Either way, no frame is left open.
bool succeeds(Rig& rig, const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const std::runtime_error&) {
        rig.pass = {};
        pgfx_cancel_frame(std::exchange(rig.frame, {}));
        return false;
    }
}

constexpr pgfx_result failures[] = {PGFX_ERROR_OUT_OF_MEMORY, PGFX_ERROR_DEVICE_LOST};

} // namespace

BOOST_AUTO_TEST_SUITE(switching)

BOOST_AUTO_TEST_CASE(contents_and_frame_numbers_carry_on) {
    set_memory_adapters({{PGFX_ADAPTER_TEST}}, {{PGFX_ADAPTER_TEST}});
    Rig rig({.backend = "memory-a"});
    const pgfx_buffer partly = rig.buffer(8);
    const pgfx_buffer readback = rig.buffer({.size = 8, .memory = PGFX_MEMORY_READBACK});
    ok(rig.write(partly, 1, 2));
    rig.begin_frame();
    ok(pgfx_fill_buffer(rig.frame, readback, 4, 4, 0x02020202));
    rig.end_frame();

    ok(rig.switch_to("nonesuch,memory-b"));
    expect_lines({state_of(rig), contents(rig, partly), contents(rig, readback)}, {"memory-b", "01100000", "00002222"});
    expect_lines(passed_over(rig), {"nonesuch unknown_backend"});
    expect_lines(changes_of(rig), {"memory-a > memory-b ():"});
    expect_lines(changes_of(rig), {});
    rig.begin_frame();
    BOOST_CHECK_EQUAL(error_of(rig.switch_to("memory-a")), "frame_open");
    BOOST_CHECK_EQUAL(rig.end_frame(), 2U);
}

BOOST_AUTO_TEST_CASE(a_switch_names_the_object_and_what_it_needs_and_changes_nothing) {
    FakeWindow window;
    Rig rig;
    const Scene scene(rig, window);
    rig.texture({.width = 4096, .format = PGFX_FORMAT_R8_SNORM, .label = "wide"});
    rig.log();
    const std::pair<const char*, const char*> cases[] = {
        {"mock:without=occlusion_queries",
         "query set 0: it needs the feature occlusion_queries, which this mock device lacks"},
        {"mock:texture_size=2048", "texture \"wide\": what it needs is 4096, above the limit texture_size of 2048"},
        {"mock:without_formats=R8_SNORM",
         "texture \"wide\": this mock device can't use the format R8_SNORM in a texture"},
    };
    for (const auto& [backend, message] : cases) {
        BOOST_CHECK(rig.switch_to(backend) == PGFX_ERROR_UNSUPPORTED);
        BOOST_CHECK_EQUAL(pgfx_last_error()->message, std::string("switch_backend: backend mock: ") + message);
    }
    expect_lines(rig.log(), {});
    scene.draw();
    expect_lines(changes_of(rig), {});
}

BOOST_AUTO_TEST_CASE(a_layout_with_default_stages_means_the_same_on_a_lesser_backend) {
    Rig rig;
    const auto make_layout = [&] { return rig.layout({{0}, {1, PGFX_BINDING_TEXTURE_SAMPLER}}); };
    pgfx_render_pipeline_desc desc = rig.pipeline_desc("plain.vert", "textured.frag");
    desc.layouts[0] = make_layout();
    const pgfx_render_pipeline pipeline = rig.pipeline(desc);
    ok(rig.switch_to("mock:without=tessellation+compute"));
    const pgfx_bind_group group =
        rig.group(make_layout(), {{.buffer = rig.buffer(64, PGFX_BUFFER_UNIFORM)},
                                  {.binding = 1, .texture = rig.target(), .sampler = rig.sampler()}});
    ok(pgfx_set_render_pipeline(rig.begin_pass(rig.target()), pipeline));
    ok(pgfx_set_bind_group(rig.pass, 0, group, nullptr, 0));
    BOOST_CHECK_EQUAL(error_of(pgfx_draw(rig.pass, 3, 1, 0, 0)), "ok");
}

BOOST_AUTO_TEST_CASE(samples_and_query_results_are_reported_as_lost) {
    Rig rig;
    rig.target(Rig::color_format, 1, 4);
    rig.begin_pass({.colors = {{rig.target(Rig::color_format, 1, 4)},
                               {.texture = rig.target(Rig::color_format, 1, 4), .store = PGFX_STORE_DISCARD}}});
    rig.end_pass();
    ok(pgfx_write_timestamp(rig.frame, rig.queries(PGFX_QUERY_TIMESTAMP, 1), 0));
    rig.end_frame();
    ok(rig.switch_to("mock-minimal"));
    ok(rig.switch_to(nullptr));
    expect_lines(changes_of(rig),
                 {"mock > mock-minimal (): texture 1, query set 0,", "mock-minimal > mock-minimal ():"});
}

BOOST_AUTO_TEST_CASE(a_loss_moves_to_the_next_entry_with_what_was_uploaded) {
    set_memory_adapters({{PGFX_ADAPTER_TEST}});
    Rig rig({.backend = "mock,nonesuch,memory-a"});
    const pgfx_buffer uploaded = rig.buffer(8);
    const pgfx_buffer computed = rig.buffer({.size = 8, .label = "computed"});
    const pgfx_buffer rewritten = rig.buffer(8);
    const pgfx_buffer opted_out = rig.buffer({.size = 8, .usage = PGFX_BUFFER_NO_RECOVERY_COPY, .label = "opted out"});
    ok(rig.write(uploaded, 0, 2));
    ok(rig.write(opted_out, 0, 8));
    rig.begin_frame();
    ok(pgfx_fill_buffer(rig.frame, computed, 0, 0, 1));
    ok(pgfx_fill_buffer(rig.frame, rewritten, 0, 0, 1));
    const uint64_t unfinished = rig.end_frame();
    BOOST_CHECK_EQUAL(rig.statistics().recovery_bytes, 4U);

    rig.begin_frame();
    ok(rig.write(uploaded, 5, 1));
    ok(rig.write(rewritten, 0, 8));
    rig.mock->lose_device(rig.mock->device);
    rig.mock = nullptr;
    BOOST_CHECK_EQUAL(error_of(pgfx_end_frame(std::exchange(rig.frame, {}), nullptr)), "device_lost");
    expect_lines({contents(rig, uploaded), contents(rig, rewritten), contents(rig, computed), contents(rig, opted_out),
                  state_of(rig), error_of(pgfx_wait_frame(rig.device, unfinished, 0)),
                  error_of(pgfx_wait_idle(rig.device)), error_of(pgfx_wait_idle(rig.device))},
                 {"11000100", "11111111", "contents_lost", "contents_lost", "memory-a degraded", "device_lost",
                  "device_lost", "ok"});
    expect_lines(
        changes_of(rig),
        {"mock > memory-a (the mock was told to lose the device): buffer \"computed\", buffer \"opted out\","});
    expect_lines(passed_over(rig), {"mock device_lost", "nonesuch unknown_backend"});
    BOOST_CHECK_EQUAL(rig.statistics().recovery_bytes, 0U);

    ok(rig.write(computed, 7, 1));
    BOOST_CHECK_EQUAL(contents(rig, computed), "00000001");
}

BOOST_AUTO_TEST_CASE(mipmaps_of_an_earlier_level_0_are_lost_and_not_made_from_the_later_one) {
    Rig rig({.backend = "mock,mock"});
    const uint32_t texels[4] = {};
    for (const char* label : {"current", "outdated"}) {
        const pgfx_texture texture = rig.texture(
            {.width = 2, .height = 2, .levels = 2, .usage = PGFX_TEXTURE_MIPMAPS, .data = texels, .label = label});
        ok(pgfx_generate_mipmaps(rig.device, texture));
        ok(pgfx_write_texture(rig.device, texture, nullptr, nullptr, texels, sizeof texels));
        if (label == std::string_view("current")) {
            ok(pgfx_generate_mipmaps(rig.device, texture));
        }
    }
    rig.mock->lose_device(rig.mock->device);
    rig.mock = nullptr;
    rig.buffer(8);
    expect_lines(changes_of(rig), {"mock > mock (the mock was told to lose the device): texture \"outdated\","});
}

BOOST_AUTO_TEST_CASE(a_forced_backend_stays_lost_until_it_is_reopened) {
    Rig rig;
    const pgfx_buffer buffer = rig.buffer(8);
    ok(rig.write(buffer, 0, 8));
    rig.mock->lose_device(rig.mock->device);
    pgfx_frame frame{};
    expect_lines(
        {error_of(pgfx_begin_frame(rig.device, &frame)), error_of(pgfx_begin_frame(rig.device, &frame)), state_of(rig)},
        {"device_lost", "device_lost", "mock lost forced"});
    ok(rig.switch_to(nullptr));
    expect_lines({state_of(rig), contents(rig, buffer)}, {"mock forced", "contents_lost"});
}

BOOST_AUTO_TEST_CASE(a_window_that_is_gone_does_not_stop_a_recovery) {
    FakeWindow closed;
    FakeWindow window;
    Rig rig({.backend = "mock,mock-minimal"});
    const pgfx_surface surface = rig.surface(closed.desc());
    const Scene scene(rig, window);
    closed.gone = true;
    rig.mock->lose_device(rig.mock->device);
    rig.mock = nullptr;
    ok(rig.write(scene.uniforms, 0, 4));
    pgfx_surface_info info{};
    expect_lines({error_of(pgfx_get_surface_info(rig.device, surface, &info)), state_of(rig)},
                 {"surface_unavailable", "mock-minimal degraded"});
    scene.draw();
    BOOST_CHECK_EQUAL(window.pictures, 1U);
}

BOOST_AUTO_TEST_CASE(a_switch_that_loses_the_old_backend_halfway_still_arrives) {
    set_memory_adapters({{PGFX_ADAPTER_TEST}}, {{PGFX_ADAPTER_TEST}});
    for (const bool copied : {false, true}) {
        Rig rig({.backend = copied ? "mock,mock" : "mock"});
        const pgfx_buffer first = rig.buffer({.size = 8, .label = "first"});
        const pgfx_buffer second = rig.buffer({.size = 8, .label = "second"});
        ok(rig.write(first, 0, 2));
        ok(rig.write(second, 0, 3));
        rig.mock->fail_call(rig.mock->device, "read_buffer", 2, PGFX_ERROR_DEVICE_LOST);
        ok(rig.switch_to("memory-a,memory-b"));
        expect_lines({state_of(rig), contents(rig, second)}, {"memory-a", copied ? "11100000" : "contents_lost"});
        expect_lines(passed_over(rig), {});
        BOOST_CHECK(changes_of(rig).at(0).ends_with(copied ? "):" : "): buffer \"first\", buffer \"second\","));
        BOOST_CHECK_EQUAL(rig.statistics().recovery_bytes, copied ? 8U : 0U);
    }
}

BOOST_AUTO_TEST_CASE(a_switch_that_fails_halfway_leaves_the_recovery_copies_as_they_were) {
    set_memory_adapters({{PGFX_ADAPTER_TEST}});
    Rig rig({.backend = "mock,memory-a"});
    const pgfx_buffer buffers[] = {rig.buffer(8), rig.buffer(8), rig.buffer(8)};
    ok(rig.write(buffers[0], 0, 4));
    rig.begin_frame();
    for (const pgfx_buffer buffer : buffers) {
        ok(pgfx_fill_buffer(rig.frame, buffer, 0, 0, 0x02020202));
    }
    rig.end_frame();
    rig.mock->fail_call(rig.mock->device, "read_buffer", 3, PGFX_ERROR_OUT_OF_MEMORY);
    BOOST_CHECK_EQUAL(error_of(rig.switch_to("mock,nonesuch")), "no_backend");
    BOOST_CHECK_EQUAL(rig.statistics().recovery_bytes, 4U);
    BOOST_CHECK_EQUAL(rig.statistics().memory_bytes, 3U * 8 + 4);

    // A loss still gives the first buffer its upload back, which a write to a part then shows.
    rig.mock->lose_device(rig.mock->device);
    rig.mock = nullptr;
    ok(rig.write(buffers[0], 7, 1));
    BOOST_CHECK_EQUAL(contents(rig, buffers[0]), "11110001");
}

BOOST_AUTO_TEST_CASE(a_refused_write_adds_nothing_to_the_recovery_copies) {
    Rig rig({.backend = "mock,mock", .frame_bytes = 200});
    const pgfx_buffer buffer = rig.buffer(256);
    const pgfx_texture texture = rig.target();
    const char texels[256] = {};
    rig.mock->fail_call(rig.mock->device, "write_buffer", 1, PGFX_ERROR_OUT_OF_MEMORY);
    BOOST_CHECK_EQUAL(error_of(rig.write(buffer, 0, 64)), "out_of_memory");
    rig.begin_frame();
    expect_lines({error_of(rig.write(buffer, 0, 256)),
                  error_of(pgfx_write_texture(rig.device, texture, nullptr, nullptr, texels, sizeof texels))},
                 {"frame_full", "frame_full"});
    BOOST_CHECK_EQUAL(rig.statistics().recovery_bytes, 0U);
    ok(rig.write(buffer, 0, 16));
    BOOST_CHECK_EQUAL(rig.statistics().recovery_bytes, 16U);
}

BOOST_AUTO_TEST_CASE(lost_frames_are_reported_though_the_recovery_draws_mipmaps) {
    Rig rig({.backend = "mock,mock-minimal"});
    const uint32_t texels[4] = {};
    ok(pgfx_generate_mipmaps(
        rig.device,
        rig.texture({.width = 2, .height = 2, .levels = 2, .usage = PGFX_TEXTURE_MIPMAPS, .data = texels})));
    rig.begin_frame();
    rig.end_frame();
    rig.mock->lose_device(rig.mock->device);
    rig.mock = nullptr;
    expect_lines({error_of(pgfx_wait_idle(rig.device)), error_of(pgfx_wait_idle(rig.device))}, {"device_lost", "ok"});
}

BOOST_AUTO_TEST_CASE(a_device_can_opt_out_of_the_copies) {
    const Rig rig({.backend = "mock,mock", .no_recovery_copies = 1});
    ok(rig.write(rig.buffer(8), 0, 8));
    BOOST_CHECK_EQUAL(rig.statistics().recovery_bytes, 0U);
}

// In each of these sweeps, closing the device shows that the mocks saw no leak and no broken promise.
BOOST_AUTO_TEST_CASE(a_switch_that_fails_at_any_call_leaves_the_old_backend_working) {
    for (const pgfx_result failure : failures) {
        FakeWindow window;
        Rig rig({.backend = "mock-minimal"});
        const Scene scene(rig, window);
        uint32_t call = 0;
        for (pgfx_result result = failure; result != PGFX_OK && call < 100;) {
            scene.draw();
            script_backend("mock") = {++call, failure};
            result = rig.switch_to("scripted");
            BOOST_CHECK_EQUAL(state_of(rig), result == PGFX_OK ? "scripted forced" : "mock-minimal forced");
        }
        BOOST_CHECK_GT(call, 20U);
        rig.mock->fail_call(rig.mock->device, nullptr, 0, PGFX_OK);
        scene.draw();
    }
}

BOOST_AUTO_TEST_CASE(a_recovery_that_fails_at_any_call_goes_on_to_the_next_entry) {
    for (const pgfx_result failure : failures) {
        std::string state;
        uint32_t call = 0;
        while (state != "scripted degraded" && call < 100) {
            FakeWindow window;
            Rig rig({.backend = "mock,scripted,mock-minimal"});
            const Scene scene(rig, window);
            scene.draw();
            script_backend("mock") = {++call, failure};
            rig.mock->lose_device(rig.mock->device);
            rig.mock = nullptr;
            ok(rig.write(scene.uniforms, 0, 4));
            rig.find_mock()->fail_call(rig.find_mock()->device, nullptr, 0, PGFX_OK);
            scene.draw();
            state = state_of(rig);
        }
        BOOST_CHECK_MESSAGE(call > 15 && call < 100, "it took " << call << " calls");
    }
}

BOOST_AUTO_TEST_CASE(a_program_survives_a_failure_at_any_call) {
    for (const pgfx_result failure : failures) {
        for (uint32_t call = 1; call <= 50; ++call) {
            BOOST_TEST_INFO_SCOPE("call " << call << " fails with " << failure);
            FakeWindow window;
            script_backend("mock") = {call, failure};
            Rig rig({.backend = "scripted,mock-minimal"});
            rig.mock = nullptr;
            std::optional<Scene> scene;
            const bool made = succeeds(rig, [&] { scene.emplace(rig, window); });
            BOOST_CHECK(made || failure != PGFX_ERROR_DEVICE_LOST); // Between frames, a loss costs no call.
            uint32_t failed_frames = 0;
            for (int frame = 0; made && frame < 5; ++frame) {
                failed_frames += succeeds(rig, [&] { scene->draw(); }) ? 0 : 1;
            }
            BOOST_CHECK_LE(failed_frames, 1U);
            rig.close();
            BOOST_CHECK(!window.taken);
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::test
