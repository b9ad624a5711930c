// When objects reach the backend's destroy_*, and what outlives what.
#include "rig.hpp"

#include <boost/test/unit_test.hpp>

namespace pgfx::test {

BOOST_AUTO_TEST_SUITE(lifetimes)

BOOST_AUTO_TEST_CASE(a_destroy_arrives_only_when_the_last_frame_that_used_the_object_retires) {
    for (uint32_t depth = 1; depth <= PGFX_MAX_FRAMES_IN_FLIGHT; ++depth) {
        BOOST_TEST_INFO_SCOPE(depth << " frames in flight");
        Rig rig({.backend = "mock", .frames_in_flight = depth});
        rig.mock->set_pace(rig.mock->device, PGFX_MOCK_FINISH_WHEN_AWAITED);
        const pgfx_texture target = rig.target();
        rig.begin_pass(target);
        rig.end_frame();
        rig.begin_pass(target);
        ok(pgfx_destroy_texture(rig.device, target));
        rig.end_frame();

        // The last use is in frame 2, which nothing waits for until frame 2 + depth begins.
        for (uint64_t frame = 3; frame <= 2 + depth; ++frame) {
            BOOST_CHECK_EQUAL(rig.call_count("destroy_texture"), 0U);
            rig.begin_frame();
            BOOST_CHECK_EQUAL(rig.end_frame(), frame);
        }
        BOOST_CHECK_EQUAL(rig.call_count("destroy_texture"), 1U);
    }
}

BOOST_AUTO_TEST_CASE(an_object_that_no_frame_uses_goes_at_once) {
    Rig rig;
    rig.mock->set_pace(rig.mock->device, PGFX_MOCK_FINISH_ON_REQUEST);
    rig.begin_pass(rig.target());
    rig.end_frame();
    rig.begin_frame();
    ok(pgfx_destroy_buffer(rig.device, rig.buffer(4)));
    BOOST_CHECK_EQUAL(rig.call_count("destroy_buffer"), 1U);
}

BOOST_AUTO_TEST_CASE(what_a_bundle_is_built_on_lives_until_the_bundle_and_its_frame_are_gone) {
    for (const char* backend : {"mock", "mock-minimal"}) {
        Rig rig({.backend = backend});
        rig.mock->set_pace(rig.mock->device, PGFX_MOCK_FINISH_ON_REQUEST);
        const pgfx_render_pipeline_desc desc = rig.pipeline_desc("plain.vert", "textured.frag");
        const pgfx_render_pipeline pipeline = rig.pipeline(desc);
        const pgfx_bind_entry uniforms{.buffer = rig.buffer(64, PGFX_BUFFER_UNIFORM)};
        const pgfx_bind_entry picture{.binding = 1, .texture = rig.target(), .sampler = rig.sampler()};
        const pgfx_bind_group group = rig.group(pipeline, {uniforms, picture});
        const pgfx_encoder encoder = rig.begin_bundle();
        ok(pgfx_set_render_pipeline(encoder, pipeline));
        ok(pgfx_set_bind_group(encoder, 0, group, nullptr, 0));

        ok(pgfx_destroy_shader_module(rig.device, desc.vertex.module));
        ok(pgfx_destroy_shader_module(rig.device, desc.fragment.module));
        ok(pgfx_destroy_render_pipeline(rig.device, pipeline));
        ok(pgfx_destroy_buffer(rig.device, uniforms.buffer));
        ok(pgfx_destroy_texture(rig.device, picture.texture));
        ok(pgfx_destroy_sampler(rig.device, picture.sampler));
        ok(pgfx_destroy_bind_group(rig.device, group));
        ok(pgfx_draw(encoder, 3, 1, 0, 0));
        const pgfx_render_bundle bundle = Rig::end_bundle(encoder);
        ok(pgfx_execute_bundle(rig.begin_pass(rig.target()), bundle));
        ok(pgfx_destroy_render_bundle(rig.device, bundle));
        BOOST_CHECK_EQUAL(error_of(pgfx_wait_frame(rig.device, rig.end_frame(), 0)), "not_ready");
        expect_lines(rig.log({"destroy_"}), {});

        rig.mock->finish_frames(rig.mock->device, 1);
        ok(pgfx_wait_frame(rig.device, 1, 0));
        BOOST_CHECK_EQUAL(rig.live_objects(), 1U); // The target.
    }
}

BOOST_AUTO_TEST_CASE(a_cancelled_pass_or_bundle_lets_go_of_its_objects) {
    Rig rig;
    for (const pgfx_encoder encoder : {rig.begin_bundle(), rig.begin_pass(rig.target())}) {
        const pgfx_buffer buffer = rig.buffer(4, PGFX_BUFFER_VERTEX);
        ok(pgfx_set_vertex_buffer(encoder, 0, buffer, 0));
        ok(pgfx_destroy_buffer(rig.device, buffer));
        BOOST_CHECK_EQUAL(rig.live_objects(), 2U);
        ok(pgfx_cancel_encoder(encoder));
        BOOST_CHECK_EQUAL(rig.live_objects(), 1U);
    }
}

BOOST_AUTO_TEST_CASE(a_readback_buffer_waits_only_for_the_frame_that_filled_it) {
    Rig rig;
    rig.mock->set_pace(rig.mock->device, PGFX_MOCK_FINISH_WHEN_AWAITED);
    const pgfx_buffer buffer = rig.buffer({.size = 4, .memory = PGFX_MEMORY_READBACK});
    rig.begin_frame();
    ok(pgfx_fill_buffer(rig.frame, buffer, 0, 0, 1));
    rig.end_frame();
    rig.begin_frame();
    rig.end_frame();
    uint32_t value = 0;
    ok(pgfx_read_buffer(rig.device, buffer, 0, &value, sizeof value));
    expect_lines(rig.log({"wait_frame", "read_buffer"}), {"wait_frame 1", "read_buffer 0 offset=0 size=4"});
}

BOOST_AUTO_TEST_CASE(closing_releases_everything_and_logs_what_was_leaked) {
    Rig rig({.backend = "mock-minimal"});
    rig.mock->set_pace(rig.mock->device, PGFX_MOCK_FINISH_WHEN_AWAITED);
    const pgfx_texture texture = rig.texture({.width = 8,
                                              .height = 8,
                                              .levels = 2,
                                              .usage = PGFX_TEXTURE_ATTACHMENT | PGFX_TEXTURE_MIPMAPS,
                                              .label = "sky"});
    ok(pgfx_generate_mipmaps(rig.device, texture));
    const pgfx_encoder bundle = rig.begin_bundle();
    const pgfx_encoder pass = rig.begin_pass(texture);
    const pgfx_device device = rig.device;
    rig.events.take();
    rig.close();

    std::vector<Event> events = rig.events.take();
    BOOST_REQUIRE_EQUAL(events.size(), 1U);
    expect_lines({events[0].name, events[0].fields["kind"], events[0].fields["label"]},
                 {"object_leaked", "texture", "sky"});

    const Rig next;
    next.target();
    expect_lines({error_of(pgfx_draw(pass, 3, 1, 0, 0)), error_of(pgfx_cancel_encoder(bundle)),
                  error_of(pgfx_cancel_frame(rig.frame)), error_of(pgfx_destroy_texture(device, texture)),
                  error_of(pgfx_close_device(device)), error_of(pgfx_destroy_texture(next.device, texture))},
                 {"stale_handle", "stale_handle", "stale_handle", "stale_handle", "stale_handle", "foreign_handle"});
}

BOOST_AUTO_TEST_CASE(a_forked_child_is_refused_the_open_device_and_can_open_its_own) {
    Rig rig;
    const pgfx_encoder pass = rig.begin_pass(rig.target());
    const std::string outcome = in_child([&] {
        Rig own;
        own.begin_pass(own.target());
        return error_of(pgfx_set_stencil_reference(pass, 1)) + " " + error_of(pgfx_cancel_frame(rig.frame)) + " " +
               error_of(pgfx_close_device(rig.device)) + " " + std::to_string(own.end_frame());
    });
    BOOST_CHECK_EQUAL(outcome, "stale_handle device_inherited device_inherited 1");
    BOOST_CHECK_EQUAL(rig.end_frame(), 1U);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::test
