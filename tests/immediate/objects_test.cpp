// Refusals and lifetimes, on the mock.
#include "studio.hpp"

#include <fake_window.hpp>
#include <rig.hpp>

#include <atomic>
#include <cmath>
#include <cstdlib>

namespace {

std::atomic<uint64_t> allocations;

struct MockStudio : Studio {
    MockStudio() : Studio("mock:log=off") {}

    uint64_t calls(const char* function) const { return mock.call_count(mock.device, function); }
    uint64_t live_objects() const {
        device.wait_idle();
        return mock.live_objects(mock.device);
    }

    const pgfx_mock& mock = *device.find_extension<pgfx_mock>(PGFX_MOCK_EXTENSION);
};

} // namespace

void* operator new(size_t size) {
    ++allocations;
    void* memory = std::malloc(size + 1);
    return memory != nullptr ? memory : throw std::bad_alloc();
}

// A sanitizer has its own of this one, whose memory must not reach our delete.
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
    ++allocations;
    return std::malloc(size + 1);
}

void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, size_t /*size*/) noexcept {
    std::free(memory);
}

BOOST_FIXTURE_TEST_SUITE(objects, MockStudio)

BOOST_AUTO_TEST_CASE(a_bad_mesh_is_refused_with_the_numbers) {
    const auto check_layout = [&](const MeshDesc& desc, const char* part) {
        check_refused([&] { const Mesh mesh(device, desc); }, "bad_layout", part);
    };
    check_layout({0, {}}, "stride is 0");
    check_layout({12, {{0, PGFX_FORMAT_RGB32_FLOAT, 4}}}, "12 bytes at offset 4, past the stride of 12");
    check_layout({12, {{0, PGFX_FORMAT_R32_FLOAT, UINT32_MAX - 3}}}, "past the stride");
    check_layout({12, {{0, PGFX_FORMAT_R32_FLOAT, 2}}}, "multiples of 4");
    check_layout({12, {{1, PGFX_FORMAT_R8_UINT, 0}, {1, PGFX_FORMAT_R8_UINT, 1}}}, "twice");
    check_layout({12, {{16, PGFX_FORMAT_R8_UINT, 0}}}, "location 16");
    check_layout({12, {{0, PGFX_FORMAT_D32_FLOAT, 0}}}, "D32_FLOAT");

    Mesh mesh(device, {4, {{0, PGFX_FORMAT_R32_FLOAT, 0}}});
    const std::array<float, 3> three{};
    check_refused([&] { mesh.upload({three.data(), 7}); }, "wrong_size", "7 bytes");
    check_refused([&] { mesh.upload({three.data(), 8}); }, "wrong_size", "2 corners");
    check_refused([&] { mesh.upload(three, std::array<uint16_t, 3>{0, 3, 1}); }, "index_out_of_range", "index 1 is 3");
    check_refused([&] { mesh.upload(three, std::array{0U, 1U, 65536U}); }, "index_out_of_range", "is 65536");
}

BOOST_AUTO_TEST_CASE(a_draw_that_does_not_fit_is_refused_and_the_frame_goes_on) {
    const auto check_mesh = [&](const std::vector<Attribute>& attributes, const char* part) {
        check_refused([&] { context.draw(Mesh(device, {16, attributes})); }, "vertex_input_mismatch", part);
    };
    check_refused([&] { context.draw(everything); }, "no_frame");
    check_refused([&] { context.clear(red); }, "no_frame");
    check_refused([&] { context.end(); }, "no_frame");
    context.begin(target);
    check_refused([&] { context.begin(target); }, "frame_open");
    check_mesh({{0, PGFX_FORMAT_RGB32_FLOAT, 0}}, "corner at location 2, where the mesh has no attribute");
    check_mesh({{0, PGFX_FORMAT_RG32_FLOAT, 0}}, "with 4 components");
    check_mesh({{0, PGFX_FORMAT_RGBA32_UINT, 0}}, "another kind of number");

    context.use(context.create_program(place_vertex, texture_fragment));
    check_refused([&] { context.draw(everything); }, "no_texture", "image reads unit 0");
    context.bind_texture(0, target.color_texture());
    check_refused([&] { context.draw(everything); }, "target_in_use");
    check_refused([&] { (void)target.read(); }, "target_in_use");
    check_refused([&] { target.resize(9, 9); }, "target_in_use");
    check_refused([&] { context.set_viewport({0, 0, 0, 1}); }, "bad_value");
    check_refused([&] { context.set_viewport({INT32_MIN, 0, 1, 1}); }, "bad_value");
    check_refused([&] { context.set_viewport({16384, 0, 16384, 1}); }, "bad_value");
    context.set_viewport({16383, -16383, 16384, 1});
    check_refused([&] { context.clear_depth(NAN); }, "bad_value");
    context.use(paint);
    context.draw(everything);
    context.end();
    BOOST_TEST(device.statistics().draws == 1U);
}

BOOST_AUTO_TEST_CASE(a_uniform_is_checked_by_name_type_and_length) {
    const Program program = context.create_program(
        place_vertex, "uniform vec3 tint; uniform int unused[2]; void main() { gl_FragColor = tint.xyzz; }");
    context.use(program);
    BOOST_TEST((program.has_uniform("unused") && !program.has_uniform("color")));
    context.set_uniform("unused[1]", 1);
    check_refused([&] { context.set_uniform("tnit", 1); }, "unknown_uniform", "model, projection, tint, unused, view");
    for (const char* name : {"", "unused[]", "unused[-1]", "unused[1x]", "unused[4294967296]", "]"}) {
        check_refused([&] { context.set_uniform(name, 1); }, "unknown_uniform");
    }
    check_refused([&] { context.set_uniform("tint", red); }, "uniform_type", "vec3, and the value is vec4");
    check_refused([&] { context.set_uniform("tint", std::array{1, 2, 3}); }, "uniform_type", "ivec3");
    check_refused([&] { context.set_uniform("unused", 1.0F); }, "uniform_type", "int, and the value is float");
    check_refused([&] { context.set_uniform("unused[2]", 1); }, "uniform_range");
    check_refused([&] { context.set_uniform("unused[1]", std::vector{1, 2}); }, "uniform_range", "overrun the 2");
    check_refused([&] { Context(device).set_uniform("tint", 1); }, "no_program");
}

BOOST_AUTO_TEST_CASE(other_bad_values_are_refused) {
    for (const Camera& camera : {Camera{.eye = {0, 0, 0}},
                                 {.eye = {0, 5, 0}},
                                 {.eye = {NAN, 0, 1}},
                                 {.eye = {0, 0, 1}, .fov_degrees = 180},
                                 {.eye = {0, 0, 1}, .near_plane = 0},
                                 {.eye = {0, 0, 1}, .far_plane = 0.05F}}) {
        check_refused([&] { context.camera(camera); }, "bad_camera");
    }
    check_refused([&] { (void)context.create_target({4, 0}); }, "bad_value", "4 x 0");
    check_refused([&] { (void)context.create_target({1, 1, PGFX_FORMAT_R8_UINT}); }, "bad_value", "R8_UINT");
    check_refused([&] { (void)context.create_target({.width = 1, .height = 1, .depth = false}).read_depth(); },
                  "no_depth");
    check_refused([&] { (void)target.read_pixel(4, 0); }, "bad_value", "4, 0");
    check_refused([&] { (void)target.read_pixel<uint16_t>(0, 0); }, "wrong_size");
    check_refused([&] { Texture(device, {2, 2}).upload(std::array<uint32_t, 5>{}); }, "wrong_size", "20 bytes");
    check_refused([&] { target.color_texture().upload(std::array<uint32_t, 8>{}); }, "target_in_use");
    check_refused([] { const Context none(pgfx::Device::open({.backend = "mock:without=draw"})); }, "cannot_draw");
}

BOOST_AUTO_TEST_CASE(a_failed_resize_leaves_the_target_whole_and_the_same_size_costs_nothing) {
    const uint64_t before = live_objects();
    for (const uint32_t nth : {1, 2}) {
        mock.fail_call(mock.device, "create_texture", nth, PGFX_ERROR_OUT_OF_MEMORY);
        BOOST_CHECK_THROW(target.resize(8, 8), pgfx::Error);
    }
    BOOST_CHECK_THROW(target.resize(16385, 1), pgfx::Error);
    BOOST_TEST((target.desc().width == 4 && target.read().size() == 32 && live_objects() == before));
    const uint64_t made = calls("create_texture");
    target.resize(4, 2);
    BOOST_TEST(calls("create_texture") == made);
    target.resize(16384, 16384);
    BOOST_TEST(live_objects() == before);
}

BOOST_AUTO_TEST_CASE(a_context_takes_its_targets_and_programs_but_not_meshes_or_textures) {
    const uint64_t before = live_objects();
    auto other = std::make_unique<Context>(device);
    Target its_target = other->create_target({1, 1});
    Program its_program = other->create_program(place_vertex, paint_fragment);
    check_refused([&] { context.begin(its_target); }, "foreign_object");
    check_refused([&] { context.use(its_program); }, "foreign_object");
    other->use(its_program);
    other->begin(its_target);
    other->draw(everything);
    other.reset();
    BOOST_TEST(live_objects() == before);
    check_refused([&] { its_target.resize(2, 2); }, "stale_object");
    check_refused([&] { its_program.relink(place_vertex, paint_fragment); }, "stale_object");
    frame([&] { context.draw(everything); });
    BOOST_TEST(device.statistics().draws == 1U);
}

BOOST_AUTO_TEST_CASE(owners_keep_their_objects_apart_and_take_them_when_dropped) {
    const uint64_t before = live_objects();
    pgfx::Device owner = device.create_owner("script");
    Context script(owner);
    script.use(script.create_program(place_vertex, texture_fragment));
    const Target canvas = script.create_target({1, 1});
    check_refused([&] { context.bind_texture(0, Texture::solid(owner, red)); }, "foreign_object");
    uint64_t settled = 0;
    for (int cycle = 0; cycle < 1000; ++cycle) {
        MeshBuilder builder;
        builder.triangle(builder.vertex({}), 0, 0);
        script.begin(canvas);
        script.bind_texture(0, Texture::solid(owner, red));
        script.draw(builder.finish(owner));
        script.end();
        settled = cycle == 2 ? live_objects() : settled;
    }
    BOOST_TEST(live_objects() == settled);
    script.begin(canvas);
    check_refused([&] { script.draw(everything); }, "foreign_object");
    owner.reset();
    BOOST_TEST(live_objects() == before);
    BOOST_CHECK_THROW(script.end(), pgfx::Error);
}

BOOST_AUTO_TEST_CASE(a_steady_frame_makes_no_object_and_allocates_nothing) {
    Mesh stream(device, {12, {{0, PGFX_FORMAT_RGB32_FLOAT, 0}, {2, PGFX_FORMAT_RG32_FLOAT, 0}}, PGFX_MEMORY_STREAM});
    const Program textured = context.create_program(place_vertex, texture_fragment);
    const Texture texture = Texture::solid(device, red);
    const auto run_frames = [&] {
        for (int index = 0; index < 8 * 100; ++index) {
            if (index % 100 == 0) {
                context.begin(target);
                context.clear(black);
            }
            context.camera({.eye = {index, 0, 1}});
            context.use(paint);
            fill(everything, {index, 0, 0, 1});
            stream.upload(std::array<Vec3, 3>{});
            context.use(textured);
            context.bind_texture(0, texture);
            context.draw(stream);
            if (index % 100 == 99) {
                context.end();
            }
        }
    };
    run_frames();
    const uint64_t objects = live_objects();
    const uint64_t before = allocations;
    run_frames();
    const uint64_t after = allocations;
    BOOST_TEST((before > 0 && after == before), after - before << " allocations");
    BOOST_TEST(live_objects() == objects);
    BOOST_TEST(calls("create_render_pipeline") == 2U);
}

BOOST_AUTO_TEST_CASE(a_steady_present_allocates_nothing) {
    pgfx::test::FakeWindow window;
    const pgfx::test::Rig rig({.backend = "mock:log=off"});
    const pgfx_surface surface = rig.surface(window.desc());
    Context presenting(rig.device);
    const Target shown = presenting.create_target({4, 2});
    uint64_t made = 0;
    for (int round = 0; round < 5; ++round) {
        const uint64_t before = allocations;
        presenting.present(shown, surface);
        made = allocations - before;
    }
    BOOST_TEST(made == 0U);
    BOOST_TEST(window.pictures == 5U);
}

BOOST_AUTO_TEST_CASE(a_loss_fails_one_frame_and_the_next_is_drawn_on_the_next_backend) {
    Studio spare("mock,software");
    const pgfx_mock& first = *spare.device.find_extension<pgfx_mock>(PGFX_MOCK_EXTENSION);
    spare.context.use(spare.context.create_program(place_vertex, texture_fragment));
    spare.context.bind_texture(0, Texture::solid(spare.device, green));
    const auto draws = [&] { spare.context.draw(spare.everything); };
    first.fail_call(first.device, "end_frame", 1, PGFX_ERROR_DEVICE_LOST);
    BOOST_CHECK_THROW(spare.frame(draws), pgfx::Error);
    BOOST_TEST(spare.frame(draws) == "GGGG GGGG ");
}

BOOST_AUTO_TEST_SUITE_END()
