// Many threads on one device. Built with ThreadSanitizer, these also show that there is no race.
#include "fake_window.hpp"
#include "rig.hpp"

#include <boost/test/unit_test.hpp>

#include <atomic>
#include <future>
#include <thread>

namespace pgfx::test {
namespace {

template <class Work>
auto start(Work work) {
    return std::async(std::launch::async, work);
}

// Records a bundle on objects of its own and on shared ones, destroying its own as it goes.
pgfx_render_bundle record_bundle(const Rig& rig, pgfx_render_pipeline pipeline, pgfx_buffer shared, uint32_t draws) {
    const pgfx_encoder encoder = rig.begin_bundle();
    const pgfx_buffer own = rig.buffer(36, PGFX_BUFFER_VERTEX);
    ok(pgfx_set_render_pipeline(encoder, pipeline));
    for (uint32_t draw = 0; draw < draws; ++draw) {
        ok(pgfx_set_vertex_buffer(encoder, 0, draw % 2 == 0 ? own : shared, 0));
        ok(pgfx_set_push_constants(encoder, 0, &draw, sizeof draw));
        ok(pgfx_draw(encoder, 3, 1, 0, 0));
    }
    ok(pgfx_destroy_buffer(rig.device, own));
    return Rig::end_bundle(encoder);
}

void make_and_destroy(const Rig& rig, pgfx_bind_group_layout layout, pgfx_buffer shared) {
    const char data[64] = {};
    const pgfx_buffer buffer = rig.buffer({.size = sizeof data, .usage = PGFX_BUFFER_UNIFORM, .data = data});
    const pgfx_bind_group group = rig.group(layout, {{.buffer = buffer}});
    const pgfx_texture texture = rig.texture({.width = 4, .height = 4, .levels = 2, .usage = PGFX_TEXTURE_MIPMAPS});
    ok(pgfx_generate_mipmaps(rig.device, texture));
    ok(rig.write(shared, 0, 4));
    char read[4];
    if (const pgfx_result result = pgfx_read_buffer(rig.device, shared, 0, read, sizeof read);
        error_of(result) != "read_of_open_frame") {
        ok(result);
    }
    ok(pgfx_destroy_buffer(rig.device, buffer));
    ok(pgfx_destroy_bind_group(rig.device, group));
    ok(pgfx_destroy_texture(rig.device, texture));
}

// Holds the first call of one backend function until it is let go.
class Gate {
public:
    Gate(const Rig& rig, const char* function) : function_(function) {
        const auto observe = [](void* user, const pgfx_mock_call* call) {
            auto& gate = *static_cast<Gate*>(user);
            if (gate.function_ == call->function && !gate.used_.exchange(true)) {
                gate.reached_.set_value();
                gate.opened_.get_future().wait();
            }
        };
        rig.mock->set_observer(rig.mock->device, observe, this);
    }

    void wait_until_reached() { reached_.get_future().wait(); }
    void open() { opened_.set_value(); }

private:
    const std::string function_;
    std::atomic<bool> used_{false};
    std::promise<void> reached_;
    std::promise<void> opened_;
};

} // namespace

BOOST_AUTO_TEST_CASE(bundles_are_recorded_on_several_threads_while_another_makes_and_destroys_objects) {
    constexpr uint32_t frames = 40;
    constexpr uint32_t recorders = 4;
    constexpr uint32_t draws = 50;
    for (const bool native : {true, false}) {
        Rig rig({.backend = native ? "mock:log=off" : "mock-minimal:log=off"});
        rig.mock->set_pace(rig.mock->device, PGFX_MOCK_FINISH_WHEN_AWAITED);
        const pgfx_render_pipeline pipeline = rig.pipeline("mesh.vert");
        const pgfx_buffer shared = rig.buffer(36, PGFX_BUFFER_VERTEX);
        const pgfx_texture target = rig.target();
        const pgfx_bind_group_layout layout = rig.layout({{}});
        make_and_destroy(rig, layout, shared);
        ok(pgfx_wait_idle(rig.device));
        const uint64_t lasting = rig.live_objects();

        size_t executed = 0;
        rig.observe_frames([&](const pgfx_command_list& list) {
            executed +=
                find_commands<pgfx_command>(list, native ? PGFX_OP_EXECUTE_BUNDLE : PGFX_OP_SET_VERTEX_BUFFER).size();
        });
        for (uint32_t frame = 0; frame < frames; ++frame) {
            auto churn = start([&] {
                for (int round = 0; round < 20; ++round) {
                    make_and_destroy(rig, layout, shared);
                }
            });
            std::vector<std::future<pgfx_render_bundle>> bundles(recorders);
            for (auto& bundle : bundles) {
                bundle = start([&] { return record_bundle(rig, pipeline, shared, draws); });
            }
            rig.begin_pass(target);
            for (auto& recorded : bundles) {
                const pgfx_render_bundle bundle = recorded.get();
                ok(pgfx_execute_bundle(rig.pass, bundle));
                ok(pgfx_destroy_render_bundle(rig.device, bundle));
            }
            rig.end_frame();
            churn.get();
        }
        ok(pgfx_wait_idle(rig.device));
        BOOST_CHECK_EQUAL(executed, frames * recorders * (native ? 1 : draws));
        BOOST_CHECK_EQUAL(rig.live_objects(), lasting);
    }
}

BOOST_AUTO_TEST_CASE(other_threads_carry_on_through_switches_and_recoveries) {
    Rig rig({.backend = "mock:log=off"});
    const pgfx_render_pipeline pipeline = rig.pipeline("mesh.vert");
    const pgfx_buffer shared = rig.buffer(36, PGFX_BUFFER_VERTEX);
    const pgfx_bind_group_layout layout = rig.layout({{}});
    for (int round = 0; round < 60; ++round) {
        ok(rig.switch_to("mock:log=off,mock-minimal:log=off"));
        const bool loses = round % 2 == 0;
        if (loses) {
            rig.mock->lose_device(rig.mock->device);
        }
        rig.mock = nullptr;
        auto churn = start([&] { make_and_destroy(rig, layout, shared); });
        auto recorded = start([&] { return record_bundle(rig, pipeline, shared, 500); });
        if (!loses) {
            ok(rig.switch_to("mock-minimal:log=off"));
        }
        churn.get();
        const pgfx_render_bundle bundle = recorded.get();
        ok(pgfx_execute_bundle(rig.begin_pass(rig.target()), bundle));
        rig.end_frame();
        BOOST_CHECK_EQUAL(rig.statistics().degraded, loses);
    }
}

BOOST_AUTO_TEST_CASE(a_compile_holds_up_no_frame) {
    Rig rig;
    const pgfx_render_pipeline_desc desc = rig.pipeline_desc();
    Gate gate(rig, "create_render_pipeline");
    auto compile = start([&] { return rig.pipeline(desc); });
    gate.wait_until_reached();
    rig.begin_pass(rig.target());
    BOOST_CHECK_EQUAL(rig.end_frame(), 1U);
    gate.open();
    BOOST_CHECK(compile.get().id != 0);
}

BOOST_AUTO_TEST_CASE(a_read_that_waits_holds_up_no_frame) {
    Rig rig;
    const pgfx_buffer buffer = rig.buffer(4);
    rig.begin_frame();
    ok(rig.write(buffer, 0, 4));
    rig.end_frame();
    Gate gate(rig, "wait_frame");
    uint32_t value = 1;
    auto read = start([&] { return pgfx_read_buffer(rig.device, buffer, 0, &value, sizeof value); });
    gate.wait_until_reached();
    rig.begin_pass(rig.target());
    BOOST_CHECK_EQUAL(rig.end_frame(), 2U);
    gate.open();
    BOOST_CHECK(read.get() == PGFX_OK);
}

BOOST_AUTO_TEST_CASE(the_callback_that_hears_of_a_switch_may_wait_for_another_threads_call) {
    Rig rig;
    std::future<pgfx_result> call;
    bool returned = false;
    rig.events.listener = [&](const Event& event) {
        if (event.name == "backend_changed") {
            call = start([&] { return pgfx_wait_idle(rig.device); });
            returned = call.wait_for(std::chrono::seconds(10)) == std::future_status::ready;
        }
    };
    ok(rig.switch_to("mock"));
    BOOST_REQUIRE(returned);
    BOOST_CHECK(call.get() == PGFX_OK);
}

BOOST_AUTO_TEST_CASE(a_picture_is_dropped_if_another_thread_gives_up_its_texture_before_it_is_shown) {
    FakeWindow window;
    Rig rig;
    const pgfx_surface surface = rig.surface(window.desc());
    pgfx_texture image{};
    rig.begin_frame();
    ok(pgfx_acquire_surface_texture(rig.frame, surface, &image, nullptr, nullptr));
    Gate gate(rig, "wait_frame");
    auto end = start([frame = std::exchange(rig.frame, {})] { return pgfx_end_frame(frame, nullptr); });
    gate.wait_until_reached();
    window.width = 4;
    rig.mock->fail_call(rig.mock->device, "create_texture", 1, PGFX_ERROR_OUT_OF_MEMORY);
    rig.begin_frame();
    BOOST_CHECK_EQUAL(error_of(pgfx_acquire_surface_texture(rig.frame, surface, &image, nullptr, nullptr)),
                      "out_of_memory");
    ok(pgfx_wait_idle(rig.device));
    gate.open();
    BOOST_CHECK(end.get() == PGFX_OK);
    BOOST_CHECK_EQUAL(window.pictures, 0U);
}

BOOST_AUTO_TEST_CASE(closing_waits_for_the_calls_of_other_threads) {
    for (int round = 0; round < 20; ++round) {
        Rig rig({.backend = "mock:log=off", .log_level = PGFX_LOG_ERROR});
        std::promise<void> working;
        auto worker = start([&, device = rig.device] {
            const pgfx_buffer_desc desc{.size = 4};
            pgfx_buffer buffer{};
            pgfx_result result = pgfx_create_buffer(device, &desc, &buffer);
            working.set_value();
            while (result == PGFX_OK) {
                result = pgfx_destroy_buffer(device, buffer);
                result = result == PGFX_OK ? pgfx_create_buffer(device, &desc, &buffer) : result;
            }
            return error_of(result);
        });
        working.get_future().wait();
        rig.close();
        BOOST_CHECK_EQUAL(worker.get(), "stale_handle");
    }
}

} // namespace pgfx::test
