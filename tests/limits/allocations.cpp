// What the frontend asks of the heap.
#include "fake_window.hpp"
#include "heap.hpp"
#include "rig.hpp"

#include <boost/test/unit_test.hpp>

#include <malloc.h>

namespace pgfx::test {
namespace {

size_t heap_bytes() {
    const struct mallinfo2 info = mallinfo2();
    return info.uordblks + info.hblkhd;
}

// A frame with some of everything.
class BusyScene : FakeWindow, public Rig {
public:
    explicit BusyScene(const char* backend) : Rig({.backend = backend}) {
        const pgfx_encoder encoder = begin_bundle();
        ok(pgfx_set_render_pipeline(encoder, plain_));
        ok(pgfx_push_debug_group(encoder, "in the bundle"));
        ok(pgfx_draw(encoder, 3, 1, 0, 0));
        ok(pgfx_pop_debug_group(encoder));
        bundle_ = end_bundle(encoder);
        ok(write(mesh_, 0, 4));
        pgfx_texture image{};
        begin_frame();
        ok(pgfx_acquire_surface_texture(frame, window_, &image, nullptr, nullptr));
        end_frame();
        events.take();
    }

    // Calls `make` with each call of the frame, as a function that returns its result.
    template <class Make>
    void record(uint32_t draws, const Make& make) {
        make([&] { return pgfx_begin_frame(device, &frame); });
        make([&] { return write(uniforms_, 0, 64); });
        pgfx_texture image{};
        make([&] { return pgfx_acquire_surface_texture(frame, window_, &image, nullptr, nullptr); });
        make([&] { return pgfx_push_frame_debug_group(frame, "a name too long for a small string"); });
        make([&] { return pgfx_generate_mipmaps(device, picture_); });
        record_compute(make);
        record_draws(draws, make);
        make([&] { return pgfx_resolve_queries(frame, queries_, 0, 2, results_, 0); });
        make([&] { return pgfx_pop_frame_debug_group(frame); });
    }

private:
    template <class Make>
    void record_compute(const Make& make) {
        make([&] { return pgfx_begin_compute_pass(frame, nullptr, &pass); });
        make([&] { return pgfx_set_compute_pipeline(pass, compute_); });
        make([&] { return pgfx_set_bind_group(pass, 0, compute_group_, nullptr, 0); });
        make([&] { return pgfx_dispatch(pass, 1, 1, 1); });
        make([&] { return pgfx_end_pass(pass); });
    }

    template <class Make>
    void record_draws(uint32_t draws, const Make& make) {
        const pgfx_render_pass_desc desc{.colors = {{target_}}, .label = "a label too long for a small string"};
        const float constants[20] = {};
        make([&] { return pgfx_begin_render_pass(frame, &desc, &pass); });
        make([&] { return write(mesh_, 0, 36); });
        make([&] { return pgfx_begin_query(pass, queries_, 0); });
        make([&] { return pgfx_execute_bundle(pass, bundle_); });
        make([&] { return pgfx_set_render_pipeline(pass, textured_); });
        make([&] { return pgfx_set_vertex_buffer(pass, 0, mesh_, 0); });
        make([&] { return pgfx_set_index_buffer(pass, mesh_, PGFX_INDEX_UINT16, 0); });
        for (uint32_t draw = 0; draw < draws; ++draw) {
            make([&] { return pgfx_set_bind_group(pass, 0, groups_[draw / 2 % 2], nullptr, 0); });
            make([&] { return pgfx_set_push_constants(pass, 0, constants, sizeof constants); });
            make([&] { return pgfx_draw_indexed(pass, 3, 1, 0, 0, 0); });
        }
        make([&] { return pgfx_end_query(pass); });
        make([&] { return pgfx_end_pass(pass); });
    }

    pgfx_bind_group material() const {
        return group(textured_, {{.buffer = uniforms_}, {.binding = 1, .texture = picture_, .sampler = sampler()}});
    }

    const pgfx_surface window_ = surface(desc());
    const pgfx_texture target_ = target();
    const pgfx_texture picture_ = texture({.width = 8, .height = 8, .levels = 3, .usage = PGFX_TEXTURE_MIPMAPS});
    const pgfx_buffer uniforms_ = buffer(64, PGFX_BUFFER_UNIFORM | PGFX_BUFFER_STORAGE);
    const pgfx_buffer mesh_ = buffer(36, PGFX_BUFFER_VERTEX | PGFX_BUFFER_INDEX | PGFX_BUFFER_STORAGE);
    const pgfx_buffer results_ = buffer({.size = 16, .memory = PGFX_MEMORY_READBACK});
    const pgfx_query_set queries_ = queries(PGFX_QUERY_OCCLUSION, 2);
    const pgfx_render_pipeline plain_ = pipeline();
    const pgfx_render_pipeline textured_ = pipeline("mesh.vert", "textured.frag");
    const pgfx_compute_pipeline compute_ = copy_pipeline();
    const pgfx_bind_group compute_group_ = copy_group(compute_, mesh_, uniforms_);
    const pgfx_bind_group groups_[2] = {material(), material()};
    pgfx_render_bundle bundle_{};
};

void run_frame(BusyScene& scene, uint32_t draws) {
    scene.record(draws, [](const auto& call) { ok(call()); });
    ok(pgfx_end_frame(scene.frame, nullptr));
}

} // namespace

BOOST_AUTO_TEST_SUITE(allocations)

BOOST_AUTO_TEST_CASE(a_steady_frame_of_ten_thousand_draws_allocates_and_logs_nothing) {
    for (const char* backend : {"mock:log=off", "mock-minimal:log=off,mock", "mock:log=off:isolate=1"}) {
        BusyScene scene(backend);
        const uint64_t cold = allocation_count();
        run_frame(scene, 10000);
        run_frame(scene, 10000);
        const uint64_t warm = allocation_count();
        for (int frame = 0; frame < 6; ++frame) {
            run_frame(scene, 10000);
        }
        const uint64_t steady = allocation_count();
        BOOST_CHECK_GT(warm, cold);
        BOOST_CHECK_EQUAL(steady, warm);
        BOOST_CHECK(scene.events.take().empty());
    }
}

// Each call is tried with its first allocation failing, then its second, and so on until it works.
BOOST_AUTO_TEST_CASE(a_call_that_runs_out_of_memory_changes_nothing) {
    const auto run = [](bool starved, uint32_t& refusals) {
        BusyScene scene("mock:log=off");
        scene.record(40, [&](const auto& call) {
            for (uint64_t nth = 1;; ++nth, ++refusals) {
                const Famine famine({.first = starved ? nth : UINT64_MAX});
                const pgfx_result result = call();
                if (result != PGFX_ERROR_OUT_OF_MEMORY) {
                    return ok(result);
                }
            }
        });
        scene.mock->set_logging(scene.mock->device, 1);
        ok(pgfx_end_frame(scene.frame, nullptr));
        return scene.log();
    };
    uint32_t refusals = 0;
    expect_lines(run(true, refusals), run(false, refusals));
    BOOST_CHECK_GT(refusals, 10U);
}

BOOST_AUTO_TEST_CASE(one_slot_and_many_frames_bring_no_handle_back_and_memory_is_flat) {
    Rig rig({.backend = "mock:log=off", .frames_in_flight = 1});
    const pgfx_buffer first = rig.buffer(4);
    ok(pgfx_destroy_buffer(rig.device, first));
    size_t warm = 0;
    uint32_t faults = 0;
    for (uint32_t round = 0; round < (1U << 17) + 100; ++round) {
        rig.begin_frame();
        const pgfx_buffer buffer = rig.buffer(4);
        faults += buffer.id == first.id || PGFX_SLOT(buffer.id) != PGFX_SLOT(first.id) ? 1 : 0;
        ok(rig.write(buffer, 0, 4));
        ok(pgfx_destroy_buffer(rig.device, buffer));
        rig.end_frame();
        warm = round == 10 ? heap_bytes() : warm;
    }
    const size_t last = heap_bytes();
    BOOST_CHECK_LE(last, warm);
    BOOST_CHECK_EQUAL(faults, 0U);
    BOOST_CHECK_EQUAL(error_of(rig.write(first, 0, 4)), "stale_handle");
}

BOOST_AUTO_TEST_CASE(ten_gibibytes_of_writes_with_no_frame_are_not_kept) {
    const Rig rig({.backend = "mock:log=off"});
    constexpr uint64_t size = 64 << 10;
    constexpr uint64_t writes = (uint64_t{10} << 30) / size;
    const pgfx_buffer buffer = rig.buffer(size);
    ok(rig.write(buffer, 0, size));
    const uint64_t before = allocation_count();
    for (uint64_t write = 1; write < writes; ++write) {
        ok(rig.write(buffer, 0, size));
    }
    const uint64_t after = allocation_count();
    BOOST_CHECK_EQUAL(after, before);
    BOOST_CHECK_EQUAL(rig.call_count("write_buffer"), writes);
}

BOOST_AUTO_TEST_CASE(two_hundred_devices_leave_nothing_behind) {
    size_t warm = 0;
    for (int round = 0; round < 200; ++round) {
        warm = round == 20 ? heap_bytes() : warm;
        Rig rig;
        rig.begin_bundle();
        rig.begin_pass(rig.target());
        rig.end_frame();
    }
    // Less than the smallest allocation for each device; freed memory in malloc's own caches counts as used.
    BOOST_CHECK_LT(heap_bytes(), warm + size_t{180} * 32);
}

BOOST_AUTO_TEST_CASE(two_hundred_switches_leave_nothing_behind) {
    BusyScene scene("mock:log=off");
    size_t warm = 0;
    for (int round = 0; round < 220; ++round) {
        warm = round == 20 ? heap_bytes() : warm;
        run_frame(scene, 1);
        ok(scene.switch_to(round % 2 == 0 ? "mock-minimal:log=off,mock" : "mock:log=off"));
        ok(pgfx_take_backend_changes(scene.device, [](void*, const pgfx_backend_change*) {}, nullptr));
        scene.events.take();
    }
    BOOST_CHECK_LT(heap_bytes(), warm + size_t{200} * 32);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::test
