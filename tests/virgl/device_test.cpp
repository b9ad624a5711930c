// What is the VirGL backend's own, in process. The conformance suite covers what all backends share.
#include <polygfx/glsl.hpp>
#include <polygfx/polygfx.hpp>

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <numeric>

namespace {

struct Local : pgfx::Device {
    Local() : Device(open({.backend = "virgl:transport=local"})) {}

    [[nodiscard]] uint64_t counter(std::string_view name) const {
        const std::vector<pgfx::Counter> all = counters();
        const auto found = std::ranges::find(all, name, &pgfx::Counter::name);
        BOOST_REQUIRE(found != all.end());
        return found->value;
    }

    [[nodiscard]] pgfx::ShaderModule module(pgfx_stages stage, const char* source) const {
        return create_shader_module(pgfx::glsl::compile({.source = source, .stage = stage}).code);
    }

    // Runs the commands with a pipeline that draws each vertex's index to the one pixel of a new target.
    template <class Commands>
    uint32_t draw_points(const char* fragment, Commands commands) const {
        const char* vertex = R"(#version 450
            layout(location = 0) flat out uint index;
            void main() { index = gl_VertexIndex; gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1; })";
        const pgfx::RenderPipeline pipeline =
            create_render_pipeline({.vertex = {module(PGFX_STAGE_VERTEX, vertex)},
                                    .fragment = {module(PGFX_STAGE_FRAGMENT, fragment)},
                                    .primitive = {PGFX_TOPOLOGY_POINTS},
                                    .colors = {{.format = PGFX_FORMAT_R32_UINT}}});
        const pgfx::Texture target =
            create_texture({.width = 1, .format = PGFX_FORMAT_R32_UINT, .usage = PGFX_TEXTURE_ATTACHMENT});
        pgfx::Frame frame = begin_frame();
        pgfx::RenderPass pass = frame.begin_render_pass({.colors = {{.texture = target}}});
        pass.set_pipeline(pipeline);
        commands(pass);
        pass.end();
        frame.end();
        return target.read<uint32_t>()[0];
    }

    void compute(const char* source, const std::vector<pgfx_bind_entry>& entries) const {
        const pgfx::ComputePipeline pipeline =
            create_compute_pipeline({.compute = {module(PGFX_STAGE_COMPUTE, source)}});
        const pgfx::BindGroup group = create_bind_group(pipeline.layout(0), entries);
        pgfx::Frame frame = begin_frame();
        pgfx::ComputePass pass = frame.begin_compute_pass();
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, group);
        pass.dispatch(1);
        pass.end();
        frame.end();
    }
};

// Mesa is made more like other drivers, in this process and its servers, before it is loaded.
struct StricterMesa {
    StricterMesa() {
        setenv("force_gl_names_reuse", "true", 1);
        setenv("MESA_EXTENSION_OVERRIDE", "-GL_EXT_texture_shadow_lod", 1);
    }
};

} // namespace

BOOST_TEST_GLOBAL_FIXTURE(StricterMesa);

BOOST_AUTO_TEST_CASE(devices_in_one_process_keep_apart) {
    auto first = std::make_unique<Local>();
    const Local second;
    const pgfx::Buffer one = first->create_buffer({}, std::vector<uint32_t>{1});
    const pgfx::Buffer two = second.create_buffer({}, std::vector<uint32_t>{2});
    BOOST_TEST(one.read<uint32_t>()[0] == 1U);
    first.reset();
    BOOST_TEST(two.read<uint32_t>()[0] == 2U);
}

BOOST_FIXTURE_TEST_CASE(a_frame_rolls_over_and_wraps_the_staging_memory, Local) {
    constexpr uint32_t writes = 20000; // Of 15 command words and 1 KiB each.
    constexpr uint32_t words = 256;
    std::vector<uint32_t> values(size_t{writes} * words);
    std::iota(values.begin(), values.end(), 1U);
    const pgfx::Buffer buffer = create_buffer({.size = values.size() * 4});
    const uint64_t backing = counter("backing_bytes");
    pgfx::Frame frame = begin_frame();
    for (size_t index = writes; index-- > 0;) {
        buffer.write(std::span(values).subspan(index * words, words), index * words * 4);
    }
    frame.end();
    BOOST_CHECK(buffer.read<uint32_t>() == values);
    BOOST_TEST(counter("command_words") >= writes * 15U);
    BOOST_TEST(counter("submits") > writes * 15U / 65536);
    BOOST_TEST(counter("backing_bytes") == backing);
}

BOOST_FIXTURE_TEST_CASE(equal_states_share_an_object_that_goes_with_the_last, Local) {
    const uint64_t before = counter("live_host_objects");
    {
        const pgfx::Sampler first = create_sampler({});
        const pgfx::Sampler same = create_sampler({});
        const pgfx::Sampler other = create_sampler({.address_u = PGFX_ADDRESS_CLAMP});
        BOOST_TEST(counter("live_host_objects") == before + 2);
    }
    BOOST_TEST(counter("live_host_objects") == before);
    BOOST_TEST(counter("peak_host_objects") == before + 2);
}

BOOST_FIXTURE_TEST_CASE(a_readback_buffer_is_read_without_the_host, Local) {
    const pgfx::Buffer buffer = create_buffer({.size = 8, .memory = PGFX_MEMORY_READBACK});
    pgfx::Frame frame = begin_frame();
    frame.fill_buffer(buffer, 7);
    wait_frame(frame.end());
    const uint64_t submits = counter("submits");
    BOOST_TEST(buffer.read<uint32_t>() == std::vector<uint32_t>(2, 7));
    BOOST_TEST(counter("submits") == submits);
}

BOOST_FIXTURE_TEST_CASE(a_long_shader_is_split_across_commands, Local) {
    std::string source = "#version 450\nlayout(binding = 0) buffer Data { uint value; };\n"
                         "void main() { uint x = value;\n";
    uint32_t expected = 1;
    for (uint32_t step = 0; step < 800; ++step) {
        source += "x = (x ^ (x >> 7)) + " + std::to_string(step) + "u;\n";
        expected = (expected ^ (expected >> 7U)) + step;
    }
    source += "value = x; }";
    const pgfx::Buffer buffer = create_buffer({.usage = PGFX_BUFFER_STORAGE}, std::vector<uint32_t>{1});
    compute(source.c_str(), {{.buffer = buffer}});
    BOOST_TEST(buffer.read<uint32_t>()[0] == expected);
    BOOST_TEST(counter("command_words") > 16384U); // The most in one command.
}

BOOST_FIXTURE_TEST_CASE(texel_views_of_one_buffer_keep_apart, Local) {
    std::vector<uint32_t> values(128);
    std::iota(values.begin(), values.end(), 1U);
    const pgfx::Buffer source = create_buffer({.usage = PGFX_BUFFER_TEXEL}, values);
    const pgfx::Buffer target = create_buffer({.size = 512, .usage = PGFX_BUFFER_STORAGE_TEXEL});
    const auto half = [](uint32_t binding, const pgfx::Buffer& buffer) {
        const uint64_t offset = uint64_t{binding % 2} * 256;
        return pgfx_bind_entry{binding, 0, buffer, offset, 256, PGFX_FORMAT_R32_UINT};
    };
    compute(R"(#version 450
        layout(binding = 0) uniform utextureBuffer low;
        layout(binding = 1) uniform utextureBuffer high;
        layout(binding = 2, r32ui) uniform uimageBuffer first;
        layout(binding = 3, r32ui) uniform uimageBuffer second;
        void main() { imageStore(first, 0, texelFetch(high, 2)); imageStore(second, 1, texelFetch(low, 4)); })",
            {half(0, source), half(1, source), half(2, target), half(3, target)});
    std::vector<uint32_t> expected(128);
    expected[0] = 67;
    expected[65] = 5;
    BOOST_TEST(target.read<uint32_t>() == expected);
}

BOOST_FIXTURE_TEST_CASE(a_later_layer_is_attached_as_the_srgb_twin, Local) {
    const pgfx::Texture texture =
        create_texture({.width = 1, .layers = 3, .usage = PGFX_TEXTURE_ATTACHMENT | PGFX_TEXTURE_SRGB_VIEWS});
    pgfx::Frame frame = begin_frame();
    pgfx_color_attachment color{.texture = texture, .layer = 1, .format = PGFX_FORMAT_RGBA8_SRGB, .clear = {0.216F}};
    frame.begin_render_pass({.colors = {color}}).end();
    frame.end();
    BOOST_TEST(texture.read<uint32_t>() == (std::vector<uint32_t>{0, 128, 0})); // 0.216 encodes as 128 / 255.
}

// llvmpipe itself would give zeros.
BOOST_FIXTURE_TEST_CASE(a_fetch_from_outside_a_texture_is_clamped_to_it, Local) {
    const pgfx::Texture texture =
        create_texture({.width = 2, .height = 1, .layers = 2, .levels = 2, .format = PGFX_FORMAT_R32_UINT});
    texture.write(std::vector<uint32_t>{1, 2, 3, 4});
    texture.write(std::vector<uint32_t>{5, 6}, {.level = 1});
    const pgfx::Buffer texels = create_buffer({.usage = PGFX_BUFFER_TEXEL}, std::vector<uint32_t>{7, 8});
    const pgfx::Buffer seen = create_buffer({.usage = PGFX_BUFFER_STORAGE}, std::vector<uint32_t>(5, 1000));
    compute(R"(#version 450
        #extension GL_EXT_samplerless_texture_functions : enable
        layout(binding = 0) uniform utexture2DArray layers;
        layout(binding = 1) uniform utextureBuffer texels;
        layout(binding = 2) buffer Data { uint seen[]; };
        void main() {
            int far = int(seen[0]);
            seen[0] = texelFetch(layers, ivec3(far, far, 0), 0).x;
            seen[1] = texelFetch(layers, ivec3(0, 0, far), 0).x;
            seen[2] = texelFetch(layers, ivec3(0), far).x;
            seen[3] = texelFetch(layers, ivec3(1, 0, 1), far).x;
            seen[4] = texelFetch(texels, far).x;
        })",
            {{.texture = texture},
             {.binding = 1, .buffer = texels, .format = PGFX_FORMAT_R32_UINT},
             {.binding = 2, .buffer = seen}});
    BOOST_TEST(seen.read<uint32_t>() == (std::vector<uint32_t>{2, 3, 5, 6, 8}));
}

BOOST_FIXTURE_TEST_CASE(only_the_last_mask_of_a_lone_sample_counts, Local) {
    const char* fragment = R"(#version 450
        layout(location = 0) flat in uint index;
        layout(location = 0) out uint result;
        void main() { result = index; gl_SampleMask[0] = 0; if (index == 1) gl_SampleMask[0] = 1; })";
    BOOST_TEST(draw_points(fragment, [](pgfx::RenderPass& pass) { pass.draw(3); }) == 1U);
}

// The driver gives each buffer the name of the one before.
BOOST_FIXTURE_TEST_CASE(indirect_arguments_come_from_a_new_buffer_and_not_a_destroyed_one, Local) {
    const char* fragment = R"(#version 450
        layout(location = 0) flat in uint index;
        layout(location = 0) out uint result;
        void main() { result = index; })";
    for (uint32_t first = 1; first < 5; ++first) {
        {
            const pgfx::Buffer arguments =
                create_buffer({.usage = PGFX_BUFFER_INDIRECT}, std::vector<uint32_t>{1, 1, first, 0});
            BOOST_TEST(draw_points(fragment, [&](pgfx::RenderPass& pass) { pass.draw_indirect(arguments); }) == first);
        }
        wait_frame(begin_frame().end());
    }
}

BOOST_FIXTURE_TEST_CASE(a_large_readback_buffer_is_read_across_the_pieces_of_its_mirror, Local) {
    constexpr uint64_t seam = 32U << 20U;
    const std::vector<uint32_t> values = {1, 2, 3, 4};
    const pgfx::Buffer source = create_buffer({}, values);
    const pgfx::Buffer buffer = create_buffer({.size = seam + 8, .memory = PGFX_MEMORY_READBACK});
    pgfx::Frame frame = begin_frame();
    frame.copy_buffer({.source = source, .destination = buffer, .destination_offset = seam - 8});
    wait_frame(frame.end());
    BOOST_TEST(buffer.read<uint32_t>(seam - 8) == values);
}

BOOST_FIXTURE_TEST_CASE(a_thin_volume_gets_the_levels_that_the_host_allows_and_no_more, Local) {
    const pgfx::Texture most = create_texture({.width = 3, .height = 2, .depth = 16, .levels = 3});
    const std::vector<uint32_t> texels = {1, 2, 3, 4};
    most.write(texels, {.level = 2});
    BOOST_TEST(most.read<uint32_t>({.level = 2}) == texels);
    const pgfx_texture_desc more{.width = 3, .height = 2, .depth = 16, .levels = 4};
    BOOST_CHECK_EXCEPTION(static_cast<void>(create_texture(more)), pgfx::Error, [](const pgfx::Error& error) {
        return error.code() == PGFX_ERROR_UNSUPPORTED && error.message().find("at most 3 levels") != std::string::npos;
    });
}

// llvmpipe gives no texture 4 GiB.
BOOST_FIXTURE_TEST_CASE(a_texture_that_the_driver_has_no_memory_for_fails_and_the_device_lives, Local) {
    const pgfx_texture_desc huge{.width = 16384, .height = 16384, .format = PGFX_FORMAT_RGBA32_FLOAT};
    BOOST_CHECK_EXCEPTION(static_cast<void>(create_texture(huge)), pgfx::Error, [](const pgfx::Error& error) {
        return error.code() == PGFX_ERROR_OUT_OF_MEMORY &&
               error.message().find("libvirglrenderer") != std::string::npos;
    });
    BOOST_TEST(create_buffer({}, std::vector<uint32_t>{7}).read<uint32_t>()[0] == 7U);
}
