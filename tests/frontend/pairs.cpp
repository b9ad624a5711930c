// Switches between every two real backends that were built, and recoveries onto each.
#include "fake_window.hpp"
#include "rig.hpp"
#include "scripted_backend.hpp"

#include <polygfx/polygfx.hpp>

#include <boost/test/unit_test.hpp>

#include <malloc.h>

#include <algorithm>
#include <filesystem>
#include <random>

#ifdef POLYGFX_SANITIZED
#include <sanitizer/allocator_interface.h>
#endif

namespace pgfx::test {
namespace {

using Contents = std::map<std::string, std::vector<std::byte>>;

// By name, since VirGL lists no adapter where it runs in process.
const Lines& real_backends() {
    static const Lines names = [] {
        Lines found;
        const auto add = [](void* user, const pgfx_backend_info* info) {
            constexpr std::string_view ours[] = {"software", "opengl", "vulkan", "virgl"};
            if (std::ranges::count(ours, info->name) != 0) {
                static_cast<Lines*>(user)->emplace_back(info->name);
            }
        };
        ok(pgfx_list_backends(nullptr, add, &found));
        return found;
    }();
    return names;
}

boost::test_tools::assertion_result has_software(boost::unit_test::test_unit_id /*test*/) {
    boost::test_tools::assertion_result result(std::ranges::count(real_backends(), "software") != 0);
    result.message() << "the software backend was not built";
    return result;
}

std::vector<std::byte> noise(size_t size, uint32_t seed) {
    std::mt19937 random(seed);
    std::vector<std::byte> bytes(size);
    std::ranges::generate(bytes, [&] { return static_cast<std::byte>(random()); });
    return bytes;
}

// Every kind of object but a window, with contents that are uploaded, drawn, computed and copied.
class Scene {
public:
    explicit Scene(const std::string& backend)
        : device(Device::open({.backend = backend.c_str(), .driver_validation = 1, .log_level = PGFX_LOG_OFF})) {
        picture_.generate_mipmaps();
        textures_
            .emplace("cube", device.create_texture({.width = 5,
                                                    .height = 5,
                                                    .levels = 2,
                                                    .dimension = PGFX_DIMENSION_CUBE,
                                                    .format = PGFX_FORMAT_R8_UINT}))
            .first->second.write(noise(12, 1), {.x = 1, .y = 2, .z = 3, .width = 3, .height = 2, .depth = 2});
        textures_.emplace("volume",
                          device.create_texture({.width = 3, .height = 2, .depth = 4, .format = PGFX_FORMAT_RG16_UINT},
                                                noise(96, 2)));
        textures_.emplace("blocks", device.create_texture({.width = 12, .height = 8, .format = PGFX_FORMAT_BC1_UNORM}))
            .first->second.write(noise(16, 3), {.x = 4, .y = 4});
        RenderBundleEncoder encoder =
            device.begin_render_bundle({.colors = {PGFX_FORMAT_RGBA8_UNORM}, .depth = depth_format});
        ok(pgfx_set_render_pipeline(encoder, pipeline_));
        ok(pgfx_set_bind_group(encoder, 0, group_, nullptr, 0));
        encoder.draw(3);
        bundle_ = encoder.end();
    }

    void draw() {
        Frame frame = device.begin_frame();
        ComputePass compute = frame.begin_compute_pass();
        compute.set_pipeline(copy_);
        ok(pgfx_set_bind_group(compute, 0, copy_group_, nullptr, 0));
        ok(pgfx_dispatch(compute, 16, 1, 1));
        compute.end();
        RenderPass pass = frame.begin_render_pass({.colors = {{.texture = color_, .clear = {{0, 0, 1, 1}}}},
                                                   .depth = {.texture = depth_, .stencil_clear = 77}});
        ok(pgfx_begin_query(pass, queries_, 0));
        ok(pgfx_execute_bundle(pass, bundle_));
        ok(pgfx_end_query(pass));
        pass.end();
        frame.resolve_queries(queries_, 0, 1, results_);
        frame.end();
    }

    // What needs no frame.
    Contents uploaded() const {
        Contents contents{
            {"source", source_.read()}, {"picture", picture_.read()}, {"mipmap", picture_.read({.level = 1})}};
        for (const auto& [name, texture] : textures_) {
            contents[name] = texture.read();
        }
        return contents;
    }

    Contents drawn() const {
        return {{"color", color_.read()},
                {"depth", depth_.read()},
                {"stencil", depth_.read({.aspect = PGFX_ASPECT_STENCIL})},
                {"computed", computed_.read()},
                {"results", results_.read()}};
    }

    Device device;

private:
    static constexpr pgfx_format depth_format = PGFX_FORMAT_D32_FLOAT_S8_UINT;
    static constexpr float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

    Texture target(pgfx_format format) const {
        return device.create_texture({.width = 16, .height = 16, .format = format, .usage = PGFX_TEXTURE_ATTACHMENT});
    }

    Texture color_ = target(PGFX_FORMAT_RGBA8_UNORM);
    Texture depth_ = target(depth_format);
    Texture picture_ =
        device.create_texture({.width = 8, .height = 8, .levels = 2, .usage = PGFX_TEXTURE_MIPMAPS}, noise(256, 4));
    std::map<std::string, Texture> textures_;
    Buffer source_ = device.create_buffer({.usage = PGFX_BUFFER_STORAGE | PGFX_BUFFER_UNIFORM}, identity);
    Buffer computed_ = device.create_buffer({.size = 64, .usage = PGFX_BUFFER_STORAGE | PGFX_BUFFER_UNIFORM});
    Buffer results_ = device.create_buffer({.size = 8, .memory = PGFX_MEMORY_READBACK});
    QuerySet queries_ = device.create_query_set({.count = 1});
    RenderPipeline pipeline_ =
        device.create_render_pipeline({.vertex = {device.create_shader_module(spirv("corner.vert"))},
                                       .fragment = {device.create_shader_module(spirv("fetch.frag"))},
                                       .colors = {{PGFX_FORMAT_RGBA8_UNORM}},
                                       .depth = {depth_format}});
    BindGroup group_ = device.create_bind_group(
        pipeline_.layout(),
        {{.buffer = computed_}, {.binding = 1, .texture = picture_, .sampler = device.create_sampler()}});
    ComputePipeline copy_ =
        device.create_compute_pipeline({.compute = {device.create_shader_module(spirv("copy.comp"))}});
    BindGroup copy_group_ =
        device.create_bind_group(copy_.layout(), {{.buffer = computed_}, {.binding = 1, .buffer = source_}});
    RenderBundle bundle_;
};

void expect_same(const Contents& actual, const Contents& expected) {
    for (const auto& [name, bytes] : expected) {
        BOOST_CHECK_MESSAGE(actual.at(name) == bytes, name << " differs");
    }
}

Contents drawn_afresh(const std::string& backend) {
    Scene scene(backend);
    scene.draw();
    return scene.drawn();
}

size_t heap_in_use() {
#ifdef POLYGFX_SANITIZED
    return __sanitizer_get_current_allocated_bytes();
#else
    const auto heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
#endif
}

std::ptrdiff_t entries_in(const char* folder) {
    return std::distance(std::filesystem::directory_iterator(folder), {});
}

} // namespace

BOOST_AUTO_TEST_SUITE(pairs, *boost::unit_test::precondition(has_software))

BOOST_AUTO_TEST_CASE(contents_come_across_byte_for_byte_and_the_next_frame_matches_a_fresh_devices) {
    for (const std::string& to : real_backends()) {
        const Contents fresh = drawn_afresh(to);
        BOOST_CHECK(fresh.at("results")[0] != std::byte{0});
        for (const std::string& from : real_backends()) {
            BOOST_TEST_INFO_SCOPE("from " << from << " to " << to);
            Scene scene(from);
            scene.draw();
            const Contents uploaded = scene.uploaded();
            const Contents drawn = scene.drawn();
            scene.draw(); // It is still in flight.
            scene.device.switch_backend(to.c_str());
            BOOST_CHECK_EQUAL(scene.device.info().backend, to);
            expect_same(scene.uploaded(), uploaded);
            expect_same(scene.drawn(), drawn);
            scene.draw();
            expect_same(scene.drawn(), fresh);
            expect_lines(scene.device.take_validation_messages(), {});
        }
    }
}

// Drivers keep a little heap memory of their own, so the exact count is checked on the mock, in tests/limits.
BOOST_AUTO_TEST_CASE(two_hundred_switches_leave_no_thread_file_or_memory_behind) {
    Scene scene("software");
    const auto go_round = [&] {
        for (const std::string& to : real_backends()) {
            scene.draw();
            scene.device.switch_backend(to.c_str());
        }
        scene.drawn();
    };
    go_round();
    const std::ptrdiff_t threads = entries_in("/proc/self/task");
    const std::ptrdiff_t files = entries_in("/proc/self/fd");
    const size_t heap = heap_in_use();
    for (size_t count = 0; count < 200; count += real_backends().size()) {
        go_round();
    }
    // A thread that has been joined may be listed for a moment longer. One leaked in each round would be 50.
    BOOST_CHECK_LT(entries_in("/proc/self/task"), threads + 25);
    BOOST_CHECK_LE(entries_in("/proc/self/fd"), files);
    // One compiled shader left in each round would be more than 10 MiB.
    BOOST_TEST_MESSAGE("the heap went from " << heap << " to " << heap_in_use() << " bytes");
    BOOST_CHECK_LT(heap_in_use(), heap + (size_t{5} << 20));
}

BOOST_AUTO_TEST_CASE(after_a_loss_the_next_frame_is_right_on_the_same_handles) {
    for (const std::string& to : real_backends()) {
        BOOST_TEST_INFO_SCOPE("onto " << to);
        Script& script = script_backend("software");
        Scene scene("scripted," + to);
        scene.draw();
        script.loses_next_frame = true;
        BOOST_CHECK_THROW(scene.draw(), Error);

        expect_same(scene.uploaded(), Scene(to).uploaded());
        BOOST_CHECK_EXCEPTION(scene.drawn(), Error, [](const Error& error) { return error.id() == "contents_lost"; });
        BOOST_CHECK_EQUAL(scene.device.take_backend_changes().at(0).lost.size(), 5U);
        scene.draw();
        expect_same(scene.drawn(), drawn_afresh(to));
        BOOST_CHECK(scene.device.info().degraded != 0);
    }
}

BOOST_AUTO_TEST_CASE(what_a_switch_to_a_list_has_moved_survives_a_loss) {
    for (const char* first : {"software", "software,software"}) {
        BOOST_TEST_INFO_SCOPE("from " << first);
        Script& script = script_backend("software");
        Scene scene(first);
        scene.draw();
        const Contents uploaded = scene.uploaded();
        const Contents drawn = scene.drawn();
        scene.device.switch_backend("scripted,software");
        script.loses_next_frame = true;
        BOOST_CHECK_THROW(scene.device.begin_frame().end(), Error);
        expect_same(scene.uploaded(), uploaded);
        expect_same(scene.drawn(), drawn);
        BOOST_CHECK(scene.device.info().degraded != 0);
    }
}

// Every value is a multiple of 4, so that the mean of each 2 x 2 block is exact.
BOOST_AUTO_TEST_CASE(drawn_mipmaps_are_the_means_of_each_layer) {
    script_backend("software");
    const Device device = Device::open({.backend = "scripted"});
    const std::pair<pgfx_dimension, uint32_t> shapes[] = {{PGFX_DIMENSION_2D, 1},
                                                          {PGFX_DIMENSION_2D_ARRAY, 3},
                                                          {PGFX_DIMENSION_CUBE, 6},
                                                          {PGFX_DIMENSION_CUBE_ARRAY, 12}};
    for (const auto& [dimension, layers] : shapes) {
        std::vector<std::byte> texels = noise(size_t{16} * layers, layers);
        std::vector<uint8_t> means(size_t{4} * layers);
        for (size_t index = 0; index < texels.size(); ++index) {
            texels[index] &= std::byte{0xFC};
            means[index / 8 * 2 + index % 4 / 2] += static_cast<uint8_t>(texels[index]) / 4;
        }
        const Texture texture = device.create_texture({.width = 4,
                                                       .height = 4,
                                                       .layers = layers,
                                                       .levels = 2,
                                                       .dimension = dimension,
                                                       .format = PGFX_FORMAT_R8_UNORM,
                                                       .usage = PGFX_TEXTURE_MIPMAPS},
                                                      texels);
        texture.generate_mipmaps();
        BOOST_CHECK_MESSAGE(texture.read<uint8_t>({.level = 1}) == means, "with " << layers << " layers");
    }
}

BOOST_AUTO_TEST_CASE(the_stand_in_shows_red_as_red_in_either_format) {
    for (const bool red_first : {false, true}) {
        FakeWindow window;
        Rig rig({.backend = red_first ? "mock:without_formats=BGRA8_UNORM" : "mock"});
        const pgfx_surface surface = rig.surface(window.desc());
        ok(rig.switch_to("software"));
        pgfx_texture image{};
        rig.begin_frame();
        ok(pgfx_acquire_surface_texture(rig.frame, surface, &image, nullptr, nullptr));
        rig.begin_pass({.colors = {{.texture = image, .clear = {{1, 0.2F, 0, 1}}}}});
        rig.end_frame();
        BOOST_CHECK(window.pixels[0][0] == 0xFFFF3300 && window.pixels[7][7] == 0xFFFF3300 && window.pixels[7][8] == 0);
    }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::test
