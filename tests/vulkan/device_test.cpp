// What is the Vulkan backend's own, through the public API. The conformance suite covers what all backends share.
#include "validated.hpp"

#include <array>

#include "wild_indices.comp.h"

namespace {

pgfx_result open_result(const std::string& backend) {
    try {
        static_cast<void>(pgfx::Device::open({.backend = backend.c_str(), .log_level = PGFX_LOG_OFF}));
        return PGFX_OK;
    } catch (const pgfx::Error& error) {
        return error.code();
    }
}

} // namespace

BOOST_AUTO_TEST_CASE(an_adapter_is_chosen_by_position_or_by_part_of_its_name) {
    std::string part = std::string(pgfx::Device::open({.backend = "vulkan"}).info().adapter.name).substr(1, 4);
    std::transform(part.begin(), part.end(), part.begin(), [](unsigned char letter) { return std::toupper(letter); });
    BOOST_CHECK(open_result("vulkan:adapter=" + part) == PGFX_OK);
    BOOST_CHECK(open_result("vulkan:adapter=0") == PGFX_OK);
    BOOST_CHECK(open_result("vulkan:adapter=no such card") == PGFX_ERROR_UNAVAILABLE);
}

BOOST_AUTO_TEST_CASE(a_bad_option_is_an_invalid_argument) {
    BOOST_CHECK(open_result("vulkan:memory=fast") == PGFX_ERROR_INVALID_ARGUMENT);
    BOOST_CHECK(open_result("vulkan:staging_mib=0") == PGFX_ERROR_INVALID_ARGUMENT);
}

BOOST_AUTO_TEST_CASE(staged_memory_is_never_written_in_place) {
    const Validated device("vulkan:memory=staged");
    const std::vector<uint32_t> values = counting(64);
    const pgfx::Buffer buffer = device.create_buffer({.memory = PGFX_MEMORY_STREAM}, values);
    BOOST_CHECK(buffer.read<uint32_t>() == values);
    BOOST_CHECK_EQUAL(device.counter("direct_bytes"), 0);
    BOOST_CHECK_EQUAL(device.counter("staged_bytes"), 64);
}

BOOST_AUTO_TEST_CASE(transfers_larger_than_the_ring_go_in_pieces) {
    const Validated device("vulkan:memory=staged:staging_mib=1");
    const std::vector<uint32_t> values = counting(3 * mebibyte);
    const pgfx_texture_desc shapes[] = {
        {.width = 1024, .height = 768, .format = PGFX_FORMAT_R32_UINT},
        {.width = 128, .height = 128, .depth = 48, .format = PGFX_FORMAT_R32_UINT},
        {.width = 384, .height = 256, .layers = 8, .format = PGFX_FORMAT_R32_UINT},
        {.width = 2046, .height = 1534, .format = PGFX_FORMAT_BC7_UNORM},
    };
    BOOST_CHECK(device.create_buffer({}, values).read<uint32_t>() == values);
    for (const pgfx_texture_desc& shape : shapes) {
        BOOST_CHECK_MESSAGE(device.create_texture(shape, values).read<uint32_t>() == values, "width " << shape.width);
    }
    BOOST_CHECK(device.create_texture(shapes[3]).read<uint32_t>() == std::vector<uint32_t>(values.size()));
}

BOOST_AUTO_TEST_CASE(a_frame_that_overflows_the_ring_keeps_its_order_and_its_debug_groups) {
    const Validated device("vulkan:memory=staged:staging_mib=1");
    const std::vector<uint32_t> values = counting(4 * mebibyte);
    const pgfx::Buffer window = device.create_buffer({.size = mebibyte});
    const pgfx::Buffer whole = device.create_buffer({.size = 4 * mebibyte});
    pgfx::Frame frame = device.begin_frame();
    frame.push_debug_group("streaming");
    for (uint64_t offset = 0; offset < 4 * mebibyte; offset += mebibyte) {
        window.write({values.data() + offset / sizeof(uint32_t), mebibyte});
        frame.copy_buffer({.source = window, .destination = whole, .destination_offset = offset});
    }
    frame.pop_debug_group();
    frame.end();
    BOOST_CHECK_GE(device.counter("submits"), 4);
    BOOST_CHECK(whole.read<uint32_t>() == values);
}

BOOST_AUTO_TEST_CASE(small_resources_share_blocks_and_blocks_are_returned) {
    const Validated device("vulkan");
    const uint64_t before = device.counter("memory_used_bytes");
    std::vector<pgfx::Buffer> buffers(1000);
    for (pgfx::Buffer& buffer : buffers) {
        buffer = device.create_buffer({.size = 30000});
    }
    const uint64_t blocks = device.counter("memory_blocks");
    BOOST_CHECK_LE(blocks, 6);
    buffers.clear();
    BOOST_CHECK_EQUAL(device.counter("memory_used_bytes"), before);
    BOOST_CHECK_LT(device.counter("memory_blocks"), blocks);
}

BOOST_AUTO_TEST_CASE(resources_destroyed_with_a_write_pending_do_not_pile_up) {
    const Validated device("vulkan:memory=staged");
    for (int round = 0; round < 40; ++round) {
        device.create_buffer({.size = 16 * mebibyte}).write(counting(4));
    }
    BOOST_CHECK_LE(device.counter("memory_used_bytes"), 128 * mebibyte);
}

BOOST_AUTO_TEST_CASE(an_index_past_an_array_means_its_last_element) {
    const Validated device("vulkan");
    const pgfx::ShaderModule module = device.create_shader_module(wild_indices_comp);
    const pgfx_constant shared_length{0, {5}};
    const pgfx::ComputePipeline pipeline = device.create_compute_pipeline(
        {.compute = {.module = module, .constants = &shared_length, .constant_count = 1}});
    const auto run = [&](uint32_t index) {
        const pgfx::Buffer data = device.create_buffer({.usage = PGFX_BUFFER_STORAGE}, std::array<uint32_t, 6>{index});
        const pgfx::BindGroup group = device.create_bind_group(pipeline.layout(), {{.buffer = data}});
        pgfx::Frame frame = device.begin_frame();
        pgfx::ComputePass pass = frame.begin_compute_pass();
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, group);
        pass.set_push_constants(pgfx::Bytes(std::array{30, 31, 32, 33}));
        pass.dispatch(1);
        pass.end();
        frame.end();
        return data.read<uint32_t>(sizeof index);
    };
    BOOST_CHECK(run(0) == (std::vector<uint32_t>{10, 14, 20, 30, 40}));
    for (const uint32_t index : {5U, 0x10000000U, 0xFFFFFFFFU}) {
        BOOST_CHECK_MESSAGE(run(index) == (std::vector<uint32_t>{14, 99, 22, 33, 43}), "index " << index);
    }
}

BOOST_AUTO_TEST_CASE(a_resolve_between_layers_goes_through_srgb_twins) {
    const Validated device("vulkan");
    constexpr pgfx_texture_usage usage = PGFX_TEXTURE_ATTACHMENT | PGFX_TEXTURE_SRGB_VIEWS;
    const pgfx::Texture samples = device.create_texture({.width = 1, .layers = 2, .samples = 4, .usage = usage});
    const pgfx::Texture target =
        device.create_texture({.width = 2, .layers = 3, .levels = 2, .format = PGFX_FORMAT_RGBA8_SRGB, .usage = usage});
    pgfx::Frame frame = device.begin_frame();
    frame
        .begin_render_pass({.colors = {{.texture = samples,
                                        .layer = 1,
                                        .format = PGFX_FORMAT_RGBA8_UNORM,
                                        .clear = {{0.2F, 0.4F, 0.6F, 0.8F}},
                                        .resolve = target,
                                        .resolve_level = 1,
                                        .resolve_layer = 2}}})
        .end();
    frame.end();
    BOOST_CHECK(target.read<uint8_t>({.level = 1}) ==
                (std::vector<uint8_t>{0, 0, 0, 0, 0, 0, 0, 0, 51, 102, 153, 204}));
}

BOOST_AUTO_TEST_CASE(a_copy_of_one_aspect_leaves_the_other_alone) {
    const Validated device("vulkan");
    const pgfx_texture_desc desc{.width = 1, .format = PGFX_FORMAT_D32_FLOAT_S8_UINT};
    const auto copied = [&](pgfx_aspect aspect) {
        const pgfx::Texture source = device.create_texture(desc, std::array{0.25F});
        const pgfx::Texture destination = device.create_texture(desc, std::array{0.75F});
        source.write(std::array<uint8_t, 1>{1}, {.aspect = PGFX_ASPECT_STENCIL});
        destination.write(std::array<uint8_t, 1>{2}, {.aspect = PGFX_ASPECT_STENCIL});
        pgfx::Frame frame = device.begin_frame();
        frame.copy_texture({.source = source, .region = {.aspect = aspect}, .destination = destination});
        frame.end();
        return std::pair<float, int>(destination.read<float>()[0],
                                     destination.read<uint8_t>({.aspect = PGFX_ASPECT_STENCIL})[0]);
    };
    BOOST_CHECK(copied(PGFX_ASPECT_DEPTH) == std::pair(0.25F, 2));
    BOOST_CHECK(copied(PGFX_ASPECT_STENCIL) == std::pair(0.75F, 1));
}
