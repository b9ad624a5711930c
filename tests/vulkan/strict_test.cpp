// What lavapipe forgives and a GPU may not. CTest runs this suite on strict_driver.cpp, which explains each trait.
#include "validated.hpp"

#include <cstdlib>

#include "points.tesc.h"
#include "points.tese.h"
#include "random.frag.h"
#include "random.vert.h"

namespace {

void make_driver(const char* traits) {
    setenv("POLYGFX_STRICT_DRIVER", traits, 1);
}

Validated open_on(const char* traits) {
    make_driver(traits);
    return Validated("vulkan");
}

template <class Call>
void check_fails(const Call& call, pgfx_result code, std::string_view part) {
    try {
        static_cast<void>(call());
        BOOST_ERROR("no failure that says " << part);
    } catch (const pgfx::Error& error) {
        BOOST_TEST((error.code() == code && error.message().find(part) != std::string::npos), error.message());
    }
}

} // namespace

BOOST_AUTO_TEST_SUITE(strict, *boost::unit_test::disabled())

BOOST_AUTO_TEST_CASE(a_readback_buffer_shows_each_frame_through_memory_that_is_not_coherent) {
    const Validated device = open_on("discrete");
    BOOST_REQUIRE(device.info().adapter.kind == PGFX_ADAPTER_DISCRETE);
    for (const uint64_t size : {uint64_t{1001}, 32 * mebibyte + 1}) {
        const pgfx::Buffer source = device.create_buffer({.size = 3});
        const pgfx::Buffer readback = device.create_buffer({.size = size, .memory = PGFX_MEMORY_READBACK});
        for (const uint8_t value : {1, 2}) {
            const std::vector<uint8_t> bytes(3, value);
            source.write(bytes);
            pgfx::Frame frame = device.begin_frame();
            frame.copy_buffer({.source = source, .destination = readback, .destination_offset = size - 3});
            frame.end();
            device.wait_idle();
            BOOST_CHECK(readback.read<uint8_t>(size - 3) == bytes);
        }
    }
}

BOOST_AUTO_TEST_CASE(buffers_move_out_of_the_window_for_the_host_when_it_is_full) {
    const Validated device = open_on("discrete");
    const std::vector<uint32_t> values = counting(4 * mebibyte);
    std::vector<pgfx::Buffer> buffers(6);
    for (pgfx::Buffer& buffer : buffers) {
        buffer = device.create_buffer({.memory = PGFX_MEMORY_STREAM}, values);
    }
    BOOST_CHECK_EQUAL(device.counter("direct_bytes"), 16 * mebibyte);
    BOOST_CHECK_EQUAL(device.counter("staged_bytes"), 8 * mebibyte);
    BOOST_CHECK(buffers.front().read<uint32_t>() == values && buffers.back().read<uint32_t>() == values);
}

BOOST_AUTO_TEST_CASE(textures_share_blocks_when_allocations_grow_scarce) {
    const Validated device = open_on("scarce");
    std::vector<pgfx::Texture> textures(100);
    for (pgfx::Texture& texture : textures) {
        texture = device.create_texture({.width = 4, .usage = PGFX_TEXTURE_ATTACHMENT});
    }
    BOOST_CHECK_EQUAL(device.counter("memory_blocks"), 9);
    std::vector<pgfx::Buffer> buffers(7);
    for (pgfx::Buffer& buffer : buffers) {
        buffer = device.create_buffer({.size = 129 * mebibyte});
    }
    check_fails([&] { return device.create_buffer({.size = 129 * mebibyte}); }, PGFX_ERROR_OUT_OF_MEMORY, "no room");
    buffers.pop_back();
    BOOST_CHECK_NO_THROW(static_cast<void>(device.create_buffer({.size = 130 * mebibyte})));
}

BOOST_AUTO_TEST_CASE(equal_samplers_are_one_to_the_driver) {
    const Validated device = open_on("scarce");
    std::vector<pgfx::Sampler> samplers(70);
    for (size_t index = 0; index < samplers.size(); ++index) {
        samplers[index] = device.create_sampler({.min_lod = static_cast<float>(index % 7)});
    }
    check_fails([&] { return device.create_sampler({.min_lod = 7}); }, PGFX_ERROR_OUT_OF_MEMORY,
                "7 different samplers");
    samplers.resize(6);
    BOOST_CHECK_NO_THROW(static_cast<void>(device.create_sampler({.min_lod = 7})));
}

BOOST_AUTO_TEST_CASE(targets_and_storage_count_together_in_the_fragment_stage) {
    const Validated device = open_on("scarce");
    const pgfx::ShaderModule vertex = device.create_shader_module(random_vert);
    const pgfx::ShaderModule fragment = device.create_shader_module(random_frag);
    const pgfx::BindGroupLayout textures = device.create_bind_group_layout({{.kind = PGFX_BINDING_TEXTURE_SAMPLER}});
    const pgfx::BindGroupLayout uniforms = device.create_bind_group_layout({{.kind = PGFX_BINDING_UNIFORM_BUFFER}});
    const auto with_buffers = [&](uint32_t count) {
        const pgfx::BindGroupLayout storage =
            device.create_bind_group_layout({{.kind = PGFX_BINDING_STORAGE_BUFFER, .count = count}});
        return device.create_render_pipeline({.vertex = {vertex},
                                              .fragment = {fragment},
                                              .layouts = {textures, storage, uniforms},
                                              .attributes = {{PGFX_FORMAT_RGBA8_UNORM}},
                                              .colors = {{.format = PGFX_FORMAT_RGBA8_UNORM}}});
    };
    BOOST_CHECK_NO_THROW(static_cast<void>(with_buffers(3)));
    check_fails([&] { return with_buffers(4); }, PGFX_ERROR_UNSUPPORTED, "allows 4 in all");
}

BOOST_AUTO_TEST_CASE(tessellated_points_need_no_size_where_none_can_be_given) {
    const Validated device = open_on("small_points");
    const pgfx::ShaderModule vertex = device.create_shader_module(random_vert);
    const pgfx::ShaderModule control = device.create_shader_module(points_tesc);
    const pgfx::ShaderModule evaluation = device.create_shader_module(points_tese);
    const pgfx_render_pipeline_desc desc{.vertex = {vertex},
                                         .tess_control = {control},
                                         .tess_evaluation = {evaluation},
                                         .attributes = {{PGFX_FORMAT_RGBA8_UNORM}},
                                         .primitive = {.patch_control_points = 1},
                                         .depth = {.format = PGFX_FORMAT_D16_UNORM}};
    BOOST_CHECK_NO_THROW(static_cast<void>(device.create_render_pipeline(desc)));
}

BOOST_AUTO_TEST_CASE(a_lack_of_memory_leaves_the_device_usable) {
    const Validated device = open_on("");
    const pgfx::BindGroupLayout layout = device.create_bind_group_layout({{.kind = PGFX_BINDING_SAMPLER}});
    const pgfx::Sampler sampler = device.create_sampler();
    const auto make_buffer = [&] { return device.create_buffer({.size = 32 * mebibyte}); };
    const auto make_group = [&] { return device.create_bind_group(layout, {{.sampler = sampler}}); };
    const uint64_t blocks = device.counter("memory_blocks");
    make_driver("full");
    check_fails(make_buffer, PGFX_ERROR_OUT_OF_MEMORY, "no room");
    make_driver("unmappable");
    check_fails(make_buffer, PGFX_ERROR_OUT_OF_MEMORY, "VK_ERROR_MEMORY_MAP_FAILED");
    BOOST_CHECK_EQUAL(device.counter("memory_blocks"), blocks);
    make_driver("fragmented");
    check_fails(make_group, PGFX_ERROR_OUT_OF_MEMORY, "VK_ERROR_FRAGMENTED_POOL");
    make_driver("");
    BOOST_CHECK_NO_THROW(static_cast<void>(make_group()));
    BOOST_CHECK(device.create_buffer({}, counting(8)).read<uint32_t>() == counting(8));
}

BOOST_AUTO_TEST_CASE(a_read_outlasts_a_wait_that_the_driver_cuts_short) {
    const Validated device = open_on("discrete,impatient");
    const std::vector<uint32_t> values = counting(8 * mebibyte);
    BOOST_CHECK(device.create_buffer({}, values).read<uint32_t>() == values);
}

BOOST_AUTO_TEST_CASE(a_lost_device_says_so_and_closes) {
    make_driver("");
    const pgfx::Device device = pgfx::Device::open({.backend = "vulkan", .log_level = PGFX_LOG_OFF});
    const pgfx::Texture texture = device.create_texture({.width = 2}, counting(8));
    make_driver("lost");
    check_fails([&] { device.begin_frame().end(); }, PGFX_ERROR_DEVICE_LOST, "VK_ERROR_DEVICE_LOST");
    check_fails([&] { return texture.read(); }, PGFX_ERROR_DEVICE_LOST, "VK_ERROR_DEVICE_LOST");
}

BOOST_AUTO_TEST_CASE(a_driver_for_a_subset_of_vulkan_is_passed_over) {
    make_driver("subset");
    check_fails([] { return pgfx::Device::open({.backend = "vulkan", .log_level = PGFX_LOG_OFF}); },
                PGFX_ERROR_UNAVAILABLE, "VK_KHR_portability_subset");
}

BOOST_AUTO_TEST_SUITE_END()
