// Owners, and the statistics.
#include "rig.hpp"

#include <boost/test/unit_test.hpp>

#include <cstring>

namespace pgfx::test {
namespace {

// While it lives, the rig works through a new owner.
class AsOwner {
public:
    explicit AsOwner(Rig& rig) : rig_(rig), outer_(rig.device) {
        ok(pgfx_create_owner(outer_, "script", &handle));
        rig.device = handle;
    }
    AsOwner(const AsOwner&) = delete;
    AsOwner& operator=(const AsOwner&) = delete;
    ~AsOwner() { leave(); }

    void leave() { rig_.device = outer_; }

    pgfx_device handle{};

private:
    Rig& rig_;
    const pgfx_device outer_;
};

bool holds_nothing(const pgfx_statistics& statistics) {
    const pgfx_object_counts none{};
    return std::memcmp(&statistics.live, &none, sizeof none) == 0 &&
           statistics.buffer_bytes + statistics.color_bytes == 0;
}

} // namespace

BOOST_AUTO_TEST_SUITE(owners)

BOOST_AUTO_TEST_CASE(no_owner_can_touch_anothers_objects_and_sharing_allows_all_but_destroying) {
    Rig rig;
    const pgfx_device first = rig.device;
    const pgfx_buffer buffer = rig.buffer(64, PGFX_BUFFER_UNIFORM | PGFX_BUFFER_VERTEX);
    AsOwner owner(rig);
    const pgfx_bind_entry entry{.buffer = buffer};
    const pgfx_bind_group_desc group_desc{rig.layout({{}}), &entry, 1};
    const auto try_everything = [&] {
        pgfx_bind_group group{};
        char data[4];
        Lines outcomes{error_of(pgfx_read_buffer(rig.device, buffer, 0, data, 4)), error_of(rig.write(buffer, 0, 4)),
                       error_of(pgfx_create_bind_group(rig.device, &group_desc, &group)),
                       error_of(pgfx_set_vertex_buffer(rig.begin_bundle(), 0, buffer, 0))};
        rig.begin_frame();
        outcomes.push_back(error_of(pgfx_fill_buffer(rig.frame, buffer, 0, 0, 0)));
        outcomes.push_back(error_of(pgfx_set_vertex_buffer(rig.begin_pass(rig.target()), 0, buffer, 0)));
        rig.end_frame();
        return outcomes;
    };
    expect_lines(try_everything(), Lines(6, "not_owner"));
    ok(pgfx_share_object(first, buffer.id));
    expect_lines(try_everything(), Lines(6, "ok"));
    expect_lines({error_of(pgfx_destroy_buffer(rig.device, buffer)), error_of(pgfx_share_object(rig.device, buffer.id)),
                  error_of(pgfx_destroy_bind_group_layout(first, group_desc.layout)),
                  error_of(pgfx_switch_backend(rig.device, "mock"))},
                 Lines(4, "not_owner"));
}

BOOST_AUTO_TEST_CASE(an_owner_can_record_in_anothers_frame_but_not_end_it) {
    Rig rig;
    rig.begin_frame();
    const pgfx_frame whole = rig.frame;
    AsOwner owner(rig);
    const pgfx_render_pass_desc desc{.colors = {{rig.target()}}};
    BOOST_CHECK_EQUAL(error_of(pgfx_begin_render_pass(whole, &desc, &rig.pass)), "not_owner");
    ok(pgfx_join_frame(owner.handle, whole, &rig.frame));
    rig.begin_pass(desc);
    rig.begin_compute();
    BOOST_CHECK_EQUAL(error_of(pgfx_end_frame(rig.frame, nullptr)), "not_owner");
    rig.cancel_frame();
    ok(pgfx_end_frame(whole, nullptr));
    expect_lines(rig.calls({"begin_render", "begin_compute"}), {"begin_render_pass"});
}

BOOST_AUTO_TEST_CASE(dropping_an_owner_after_a_thousand_cycles_leaves_nothing) {
    Rig rig({.backend = "mock-minimal:log=off"});
    AsOwner owner(rig);
    for (int cycle = 0; cycle < 1000; ++cycle) {
        const pgfx_buffer buffer = rig.buffer(16);
        const pgfx_texture texture = rig.target();
        if (cycle % 10 != 0) {
            ok(pgfx_destroy_buffer(rig.device, buffer));
            ok(pgfx_destroy_texture(rig.device, texture));
        }
    }
    AsOwner(rig).leave();
    {
        const AsOwner inner(rig);
        rig.pipeline();
    }
    const pgfx_statistics own = rig.statistics();
    BOOST_CHECK(own.live.buffers == 100 && own.peak.buffers == 101 && own.live.owners == 2 &&
                own.live.render_pipelines == 0);
    const pgfx_encoder bundle = rig.begin_bundle();
    rig.begin_pass(rig.target());
    owner.leave();
    rig.events.take();

    ok(pgfx_close_device(owner.handle));
    ok(pgfx_wait_idle(rig.device));
    BOOST_CHECK(holds_nothing(rig.statistics()) && rig.live_objects() == 0 && rig.events.take().empty());
    expect_lines({error_of(pgfx_wait_idle(owner.handle)), error_of(pgfx_cancel_encoder(bundle)),
                  error_of(pgfx_cancel_frame(rig.frame))},
                 Lines(3, "stale_handle"));
}

BOOST_AUTO_TEST_CASE(what_is_built_on_a_shared_object_outlives_its_owner) {
    Rig rig;
    AsOwner owner(rig);
    const pgfx_buffer buffer = rig.buffer(64, PGFX_BUFFER_UNIFORM);
    ok(pgfx_share_object(rig.device, buffer.id));
    owner.leave();
    const pgfx_bind_group group = rig.group(rig.layout({{}}), {{.buffer = buffer}});
    ok(pgfx_close_device(owner.handle));
    ok(pgfx_set_bind_group(rig.begin_compute(), 0, group, nullptr, 0));
    BOOST_CHECK_EQUAL(rig.call_count("destroy_buffer"), 0U);
}

BOOST_AUTO_TEST_CASE(every_statistic_is_fed_and_a_reset_keeps_what_is_live) {
    Rig rig({.backend = "mock,mock"});
    uint64_t command_bytes = 0;
    rig.observe_frames([&](const pgfx_command_list& list) { command_bytes += list.command_bytes; });
    const pgfx_buffer buffer = rig.buffer(64, PGFX_BUFFER_INDIRECT | PGFX_BUFFER_STORAGE);
    const pgfx_texture color = rig.target(Rig::color_format, 2);
    rig.target(PGFX_FORMAT_D16_UNORM, 1, 4);
    ok(pgfx_destroy_texture(rig.device, rig.target()));
    ok(rig.write(buffer, 0, 12));
    pgfx_render_pipeline_desc strips = rig.pipeline_desc();
    strips.primitive.topology = PGFX_TOPOLOGY_TRIANGLE_STRIP;
    const pgfx_encoder encoder = rig.begin_bundle();
    ok(pgfx_set_render_pipeline(encoder, rig.pipeline(strips)));
    ok(pgfx_draw(encoder, 6, 1, 0, 0));
    const pgfx_render_bundle bundle = Rig::end_bundle(encoder);

    ok(pgfx_execute_bundle(rig.begin_pass(color), bundle));
    rig.end_pass();
    rig.cancel_frame();
    ok(pgfx_execute_bundle(rig.begin_pass(color), bundle));
    ok(pgfx_set_render_pipeline(rig.pass, rig.pipeline()));
    ok(pgfx_draw(rig.pass, 7, 10, 0, 0));
    ok(pgfx_draw(rig.pass, 3, 1, 0, 0));
    ok(pgfx_draw_indirect(rig.pass, buffer, 0, 2, 0));
    const pgfx_compute_pipeline compute = rig.copy_pipeline();
    ok(pgfx_set_compute_pipeline(rig.begin_compute(), compute));
    ok(pgfx_set_bind_group(rig.pass, 0, rig.copy_group(compute, rig.buffer(4, PGFX_BUFFER_STORAGE), buffer), nullptr,
                           0));
    ok(pgfx_dispatch(rig.pass, 1, 1, 1));
    rig.end_frame();
    char pixels[256];
    ok(pgfx_read_texture(rig.device, color, nullptr, nullptr, pixels, sizeof pixels));

    using Numbers = std::vector<uint64_t>;
    const auto events = [](const pgfx_statistics& s) {
        return Numbers{s.frames,     s.submits, s.command_bytes, s.passes,    s.draws,          s.triangles,
                       s.dispatches, s.uploads, s.upload_bytes,  s.readbacks, s.readback_bytes, s.frame_ns != 0};
    };
    const auto held = [](const pgfx_statistics& s) {
        return Numbers{s.live.textures, s.live.render_bundles, s.buffer_bytes,
                       s.color_bytes,   s.depth_bytes,         s.recovery_bytes};
    };
    const pgfx_statistics before = rig.statistics();
    BOOST_TEST(events(before) == (Numbers{1, 2, command_bytes, 2, 5, 4 + 20 + 1, 1, 1, 12, 1, 256, 1}),
               boost::test_tools::per_element());
    BOOST_TEST(held(before) == (Numbers{2, 1, 68, 256 + 64, 512, 12}), boost::test_tools::per_element());
    BOOST_CHECK(before.peak.textures == 3 && before.forced == 0 && std::string(before.backend) == "mock");

    ok(pgfx_reset_statistics(rig.device));
    const pgfx_statistics after = rig.statistics();
    BOOST_CHECK(events(after) == Numbers(12, 0) && held(after) == held(before) && after.peak.textures == 2);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::test
