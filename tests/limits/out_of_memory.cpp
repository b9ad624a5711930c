// Every call of the API with its first allocation failing, then its second, and so on until it works.
#include "fake_window.hpp"
#include "heap.hpp"
#include "rig.hpp"

#include <polygfx/immediate.hpp>

#include <boost/test/unit_test.hpp>

#include <cstring>

namespace pgfx::test {
namespace {

using Call = std::function<pgfx_result()>;

// Gives the number of refusals, after each of which it calls `refused`. A call keeps some of the memory that it got,
// which moves its later allocations up, so a place is tried until the same allocation fails there twice.
uint32_t starve(Famine::Rules rules, const Call& call, const std::function<void()>& refused = {}) {
    size_t last_victim = 0;
    for (uint32_t refusals = 0;; ++refusals) {
        pgfx_result result = PGFX_OK;
        {
            const Famine famine(rules);
            result = call();
        }
        if (result != PGFX_ERROR_OUT_OF_MEMORY || Famine::first_victim() == 0) {
            ok(result);
            return refusals;
        }
        if (refused) {
            refused();
        }
        if (std::exchange(last_victim, Famine::first_victim()) == Famine::first_victim()) {
            ++rules.first;
            last_victim = 0;
        }
    }
}

std::string holdings(const Rig& rig) {
    const pgfx_statistics now = rig.statistics();
    std::string text = std::string(now.backend) + " " + std::to_string(now.memory_bytes);
    for (const uint32_t count : std::bit_cast<std::array<uint32_t, 16>>(now.live)) {
        text += " " + std::to_string(count);
    }
    return text;
}

// Makes and uses every kind of object, each call in a famine of its own.
class Tour : FakeWindow, public Rig {
public:
    Tour(const char* backend, Famine::Rules its_rules)
        : Rig({.backend = backend, .log_level = PGFX_LOG_ERROR}), rules(its_rules) {
        mock = nullptr;
        ok(pgfx_destroy_surface(device, surface(desc()))); // It loads the present module.
        spirv("corner.vert");                              // The table is made at its first use.
    }

    void step(const Call& call, bool compiles = false) {
        const std::string before = holdings(*this);
        Famine::Rules now = rules;
        now.spares_compilers = compiles;
        refusals += starve(now, call, [&] { BOOST_REQUIRE_EQUAL(holdings(*this), before); });
    }

    template <class Desc, class Handle>
    Handle make(pgfx_result (*create)(pgfx_device, const Desc*, Handle*), const std::type_identity_t<Desc>& desc,
                bool compiles = false) {
        Handle handle{};
        step([&] { return create(device, &desc, &handle); }, compiles);
        return handle;
    }

    void make_resources() {
        const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
        const std::vector<uint32_t> texels(16, texel);
        constexpr pgfx_buffer_usage usage = PGFX_BUFFER_STORAGE | PGFX_BUFFER_UNIFORM;
        source_ = make(pgfx_create_buffer, {.size = 64, .usage = usage, .data = identity, .label = label});
        tint_ = make(pgfx_create_buffer, {.size = 1 << 19, .usage = usage});
        results_ = make(pgfx_create_buffer, {.size = 64, .memory = PGFX_MEMORY_READBACK});
        picture_ = make(pgfx_create_texture, {.width = 4, .height = 4, .levels = 3, .usage = PGFX_TEXTURE_MIPMAPS});
        target_ = make(pgfx_create_texture, {.width = side, .height = side, .usage = PGFX_TEXTURE_ATTACHMENT});
        sampler_ = make(pgfx_create_sampler, {.label = label});
        queries_ = make(pgfx_create_query_set, {.count = 4});
        window_ = make(pgfx_create_surface, desc());
        const pgfx_texture_region corner{.width = 1, .height = 1};
        step([&] { return pgfx_write_texture(device, picture_, &corner, nullptr, texels.data(), 4); });
        step([&] { return pgfx_write_texture(device, picture_, nullptr, nullptr, texels.data(), 64); });
        step([&] { return pgfx_write_buffer(device, tint_, 256, identity, 4); });
    }

    void make_pipelines(bool backend_compiles) {
        const auto module = [&](const char* name) {
            return make(pgfx_create_shader_module, {spirv(name).data(), spirv(name).size_bytes()}, true);
        };
        const pgfx_layout_entry layout_entries[] = {{0}, {1, PGFX_BINDING_TEXTURE_SAMPLER}};
        pgfx_bind_group_layout layout = make(pgfx_create_bind_group_layout, {layout_entries, 2});
        pipeline_ = make(pgfx_create_render_pipeline,
                         {.vertex = {module("corner.vert")},
                          .fragment = {module("fetch.frag")},
                          .layouts = {layout},
                          .colors = {{color_format}}},
                         backend_compiles);
        const pgfx_bind_entry drawn[] = {{.buffer = tint_, .size = 64},
                                         {.binding = 1, .texture = picture_, .sampler = sampler_}};
        group_ = make(pgfx_create_bind_group, {layout, drawn, 2});
        copy_ = make(pgfx_create_compute_pipeline, {.compute = {module("copy.comp")}}, backend_compiles);
        step([&] { return pgfx_get_compute_pipeline_layout(device, copy_, 0, &layout); });
        const pgfx_bind_entry copied[] = {{.buffer = tint_}, {.binding = 1, .buffer = source_}};
        copy_group_ = make(pgfx_create_bind_group, {layout, copied, 2});

        const pgfx_encoder encoder = make(pgfx_begin_render_bundle, {.colors = {color_format}, .label = label});
        step([&] { return pgfx_set_render_pipeline(encoder, pipeline_); });
        step([&] { return pgfx_set_bind_group(encoder, 0, group_, nullptr, 0); });
        step([&] { return pgfx_draw(encoder, 3, 1, 0, 0); });
        step([&] { return pgfx_end_render_bundle(encoder, &bundle_); });
    }

    // All that needs no pipeline. Most of it reads what was never written, which the frontend must clear first.
    void record_transfers() {
        const pgfx_buffer_copy buffers{.source = tint_, .source_offset = 1024, .destination = results_, .size = 16};
        const pgfx_buffer_texture_copy mixed{.buffer = tint_, .offset = 4096, .texture = target_};
        pgfx_texture image{};
        step([&] { return pgfx_begin_frame(device, &frame); });
        step([&] { return pgfx_acquire_surface_texture(frame, window_, &image, nullptr, nullptr); });
        step([&] { return pgfx_copy_buffer(frame, &buffers); });
        step([&] { return pgfx_copy_texture_to_buffer(frame, &mixed); });
        step([&] { return pgfx_write_buffer(device, tint_, 8193, &texel, 2); });
        step([&] { return pgfx_resolve_queries(frame, queries_, 0, 4, results_, 0); });
    }

    void record_passes() {
        const pgfx_render_pass_desc desc{.colors = {{target_}}, .label = label};
        step([&] { return pgfx_begin_compute_pass(frame, nullptr, &pass); });
        step([&] { return pgfx_set_compute_pipeline(pass, copy_); });
        step([&] { return pgfx_set_bind_group(pass, 0, copy_group_, nullptr, 0); });
        step([&] { return pgfx_dispatch(pass, 16, 1, 1); });
        step([&] { return pgfx_end_pass(pass); });
        step([&] { return pgfx_begin_render_pass(frame, &desc, &pass); });
        step([&] { return pgfx_begin_query(pass, queries_, 1); });
        step([&] { return pgfx_execute_bundle(pass, bundle_); });
        step([&] { return pgfx_end_query(pass); });
        step([&] { return pgfx_end_pass(pass); });
        step([&] { return pgfx_resolve_queries(frame, queries_, 0, 4, results_, 32); });
        pass = {};
    }

    void generate_mipmaps(bool compiles) {
        step([&] { return pgfx_generate_mipmaps(device, picture_); }, compiles);
    }

    void submit() {
        step([&] { return pgfx_end_frame(frame, nullptr); });
        frame = {};
    }

    uint32_t first_texel(bool drawn) {
        const pgfx_texture_region corner{.width = 1, .height = 1};
        uint32_t word = 0;
        step([&] { return pgfx_read_texture(device, drawn ? target_ : picture_, &corner, nullptr, &word, 4); });
        return word;
    }

    static constexpr uint32_t texel = 0xFF336699;
    static constexpr const char* label = "a label too long for a small string";

    Famine::Rules rules;
    uint32_t refusals = 0;

private:
    pgfx_buffer source_{}, tint_{}, results_{};
    pgfx_texture picture_{}, target_{};
    pgfx_sampler sampler_{};
    pgfx_query_set queries_{};
    pgfx_surface window_{};
    pgfx_render_pipeline pipeline_{};
    pgfx_compute_pipeline copy_{};
    pgfx_bind_group group_{}, copy_group_{};
    pgfx_render_bundle bundle_{};
};

constexpr Famine::Rules famines[] = {{.lasts = false}, {.lasts = true}};

// For the C++ layers, which throw.
template <class Body>
Call caught(Body body) {
    return [body] {
        try {
            body();
            return PGFX_OK;
        } catch (const Error& error) {
            return error.code();
        } catch (const std::bad_alloc&) {
            return PGFX_ERROR_OUT_OF_MEMORY;
        }
    };
}

} // namespace

BOOST_AUTO_TEST_SUITE(out_of_memory)

BOOST_AUTO_TEST_CASE(opening_fails_cleanly) {
    for (const char* backend : {"mock", "software:threads=3"}) {
        Rig({.backend = backend}).close(); // The dynamic linker's allocations are not ours.
        for (const Famine::Rules& rules : famines) {
            const pgfx_device_desc desc{.backend = backend, .log_level = PGFX_LOG_OFF};
            pgfx_device device{};
            // A file that can't be opened for lack of memory is passed over, so an open may succeed in spite of a
            // famine.
            uint32_t refusals = 0;
            Famine::Rules now = rules;
            do {
                pgfx_result result = PGFX_OK;
                {
                    const Famine famine(now);
                    result = pgfx_open_device(&desc, &device);
                }
                BOOST_REQUIRE_MESSAGE(result == PGFX_OK || result == PGFX_ERROR_OUT_OF_MEMORY,
                                      "at " << now.first << ": " << pgfx_last_error()->message);
                result == PGFX_OK ? ok(pgfx_close_device(device)) : void(++refusals);
                ++now.first;
            } while (Famine::first_victim() != 0);
            BOOST_CHECK_GT(refusals, 20U);
        }
    }
}

BOOST_AUTO_TEST_CASE(no_call_changes_anything_and_the_picture_is_right_in_the_end) {
    for (const std::string backend : {"mock:log=off,mock", "mock-minimal:log=off", "software"}) {
        for (const Famine::Rules& rules : famines) {
            BOOST_TEST_INFO_SCOPE(backend << (rules.lasts ? ", for good" : ", once"));
            Tour tour(backend.c_str(), rules);
            tour.make_resources();
            tour.make_pipelines(backend == "software");
            tour.generate_mipmaps(true);
            for (int frame = 0; frame < 2; ++frame) {
                tour.record_transfers();
                tour.generate_mipmaps(false);
                tour.record_passes();
                tour.submit();
            }
            BOOST_CHECK_EQUAL(tour.first_texel(true), backend == "software" ? Tour::texel : 0);
            BOOST_CHECK_GT(tour.refusals, 300U);
        }
    }
}

// What a destructor calls can't be tried again.
BOOST_AUTO_TEST_CASE(ending_cancelling_dropping_and_closing_need_no_memory) {
    for (const auto finish : {pgfx_cancel_frame, +[](pgfx_frame frame) { return pgfx_end_frame(frame, nullptr); }}) {
        Tour tour("mock:log=off", {});
        tour.make_resources();
        tour.make_pipelines(false);
        pgfx_device owner{};
        pgfx_device inner{};
        tour.step([&] { return pgfx_create_owner(tour.device, Tour::label, &owner); });
        tour.step([&] { return pgfx_create_owner(owner, nullptr, &inner); });
        const pgfx_buffer_desc desc{.size = 4};
        pgfx_buffer buffer{};
        ok(pgfx_create_buffer(inner, &desc, &buffer));
        const pgfx_buffer own = tour.buffer(4);
        const uint32_t buffers = tour.statistics().live.buffers;
        tour.record_transfers();
        tour.record_passes();

        std::array<pgfx_result, 5> results{};
        pgfx_statistics after{};
        {
            const Famine famine({.lasts = true});
            results = {finish(tour.frame), pgfx_close_device(owner), pgfx_destroy_buffer(tour.device, own),
                       pgfx_get_statistics(tour.device, &after), pgfx_close_device(std::exchange(tour.device, {}))};
        }
        BOOST_CHECK(results == decltype(results){});
        BOOST_CHECK_EQUAL(after.live.buffers, buffers - 2);
    }
}

BOOST_AUTO_TEST_CASE(a_switch_leaves_the_old_backend_working) {
    Rig({.backend = "mock-minimal"}).close();
    Tour drawing("mock:log=off", {.lasts = true});
    drawing.make_resources();
    drawing.make_pipelines(false);
    drawing.refusals = 0;
    drawing.step([&] { return pgfx_switch_backend(drawing.device, "mock-minimal:log=off,mock"); });
    BOOST_CHECK_GT(drawing.refusals, 100U);
    drawing.record_transfers();
    drawing.record_passes();
    drawing.submit();

    Tour holding("software:threads=1", {.lasts = true});
    holding.make_resources();
    holding.step([&] { return pgfx_switch_backend(holding.device, "software:threads=2"); });
    BOOST_CHECK_EQUAL(holding.first_texel(false), Tour::texel);

    uint32_t changes = 0;
    const auto count = [](void* user, const pgfx_backend_change*) { ++*static_cast<uint32_t*>(user); };
    holding.step([&] { return pgfx_take_backend_changes(holding.device, count, &changes); });
    BOOST_CHECK_EQUAL(changes, 1U);
}

BOOST_AUTO_TEST_CASE(a_recovery_is_taken_up_again_by_the_next_call) {
    Rig({.backend = "software"}).close();
    Tour tour("mock:log=off,software:threads=1", {.lasts = true});
    tour.make_resources();
    const pgfx_mock* mock = tour.find_mock();
    mock->lose_device(mock->device);
    const uint32_t refusals = starve(tour.rules, [&] { return pgfx_begin_frame(tour.device, &tour.frame); });
    BOOST_CHECK_GT(refusals, 100U);
    tour.end_frame();
    BOOST_CHECK_EQUAL(tour.first_texel(false), Tour::texel);
}

BOOST_AUTO_TEST_CASE(a_software_frame_that_runs_out_loses_the_device_with_that_cause) {
    Tour tour("software:threads=2", {});
    tour.make_resources();
    tour.make_pipelines(true);
    uint32_t losses = 0;
    for (Famine::Rules rules{.lasts = true, .other_threads = true, .spares_compilers = true};; ++rules.first) {
        tour.record_transfers();
        tour.record_passes();
        pgfx_result result = PGFX_OK;
        {
            const Famine famine(rules);
            result = pgfx_end_frame(tour.frame, nullptr);
            result = result == PGFX_OK ? pgfx_wait_idle(tour.device) : result;
        }
        if (result == PGFX_OK) {
            break;
        }
        ++losses;
        BOOST_REQUIRE_EQUAL(error_of(result), "device_lost");
        BOOST_REQUIRE_MESSAGE(std::strstr(pgfx_last_error()->message, "memory"), pgfx_last_error()->message);
        ok(pgfx_switch_backend(tour.device, nullptr));
    }
    BOOST_CHECK_GT(losses, 3U);
}

BOOST_AUTO_TEST_CASE(the_immediate_layer_throws_and_draws_the_next_frame) {
    using namespace immediate;
    for (const Famine::Rules& rules : famines) {
        const Device device = Device::open({.backend = "software"});
        std::optional<Context> context;
        std::optional<Target> target;
        std::optional<Program> program;
        uint32_t refusals = starve(rules, caught([&] { target = context.emplace(device).create_target({2, 2}); }));
        const char* vertex = "#version 330\nlayout(location = 0) in vec4 at; void main() { gl_Position = at; }";
        const char* fragment = R"(#version 330
            uniform sampler2D image; uniform vec4 tint; out vec4 result;
            void main() { result = tint * texture(image, vec2(0)); })";
        starve({.lasts = rules.lasts, .spares_compilers = true},
               caught([&] { program = context->create_program(vertex, fragment); }));

        float green = 0;
        const auto draw = [&] {
            MeshBuilder builder;
            builder.triangle(builder.vertex({-1, -1, 0}), builder.vertex({3, -1, 0}), builder.vertex({-1, 3, 0}));
            const Mesh mesh = builder.finish(device);
            context->use(*program);
            context->bind_texture(0, immediate::Texture::solid(device, {1, green, 0, 1}));
            context->set_uniform("tint", Vec4{0, 1, 1, 1});
            context->begin(*target);
            context->clear({1, 1, 1, 1});
            context->draw(mesh);
            context->end();
        };
        draw(); // It compiles.
        green = 1;
        refusals += starve(rules, caught(draw), caught([&] { context->end(); }));
        BOOST_CHECK(target->read_pixel(1, 1) == (std::array<uint8_t, 4>{0, 255, 0, 255}));
        BOOST_CHECK_GT(refusals, 50U);
    }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::test
