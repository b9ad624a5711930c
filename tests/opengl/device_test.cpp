// Where OpenGL needs a way round, and the conformance suite doesn't go.
#include <polygfx/glsl.hpp>
#include <polygfx/polygfx.hpp>

#include <boost/test/unit_test.hpp>

#include <atomic>
#include <tuple>

namespace {

std::atomic<uint64_t> allocations = 0;

using Texel = std::array<float, 4>;
using Texels = std::vector<Texel>;

constexpr const char* covering = R"(
    layout(location = 0) out vec4 place;
    void main() { place = gl_Position = vec4((gl_VertexIndex << 2 & 4) - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1); })";

// A device and a target of four floating-point pixels in a row.
struct Rig {
    explicit Rig(const char* backend) : device(pgfx::Device::open({.backend = backend, .driver_validation = true})) {}

    ~Rig() {
        for (const std::string& message : device.take_validation_messages()) {
            BOOST_ERROR(message);
        }
    }

    [[nodiscard]] pgfx::ShaderModule module(pgfx_stages stage, const std::string& source) const {
        const std::string whole = "#version 450\n" + source;
        return device.create_shader_module(pgfx::glsl::compile({.source = whole.c_str(), .stage = stage}).code);
    }

    [[nodiscard]] pgfx::RenderPipeline pipeline(const std::string& fragment, const char* vertex = covering) const {
        return device.create_render_pipeline(
            {.vertex = {module(PGFX_STAGE_VERTEX, vertex)},
             .fragment = {module(PGFX_STAGE_FRAGMENT, "layout(location = 0) out vec4 result;" + fragment)},
             .colors = {{.format = PGFX_FORMAT_RGBA32_FLOAT}}});
    }

    template <class Commands>
    void render(const pgfx::RenderPipeline& pipeline, Commands commands) const {
        pgfx::Frame frame = device.begin_frame();
        pgfx::RenderPass pass = frame.begin_render_pass({.colors = {{.texture = target}}});
        pass.set_pipeline(pipeline);
        commands(pass);
        pass.end();
        frame.end();
    }

    void fill(const pgfx::RenderPipeline& pipeline, const std::vector<pgfx_bind_entry>& entries) const {
        render(pipeline, [&](pgfx::RenderPass& pass) {
            pass.set_bind_group(0, device.create_bind_group(pipeline.layout(), entries));
            pass.draw(3);
        });
    }

    void expect(const Texels& expected) const {
        const Texels seen = target.read<Texel>();
        for (size_t index = 0; index < 16; ++index) {
            const float value = seen[index / 4][index % 4];
            const float wanted = expected[index / 4 % expected.size()][index % 4];
            BOOST_CHECK_MESSAGE(std::abs(value - wanted) < 1e-5,
                                "number " << index << " is " << value << ", not " << wanted);
        }
    }

    [[nodiscard]] uint64_t counter(std::string_view name) const {
        device.wait_idle();
        const auto counters = device.counters();
        return std::ranges::find(counters, name, &pgfx::Counter::name)->value;
    }

    pgfx::Device device;
    pgfx::Texture target =
        device.create_texture({.width = 4, .format = PGFX_FORMAT_RGBA32_FLOAT, .usage = PGFX_TEXTURE_ATTACHMENT});
};

struct Gl33 {
    static constexpr const char* backend = "opengl:version=3.3";
};
struct Gl45 {
    static constexpr const char* backend = "opengl:version=4.5";
};
using Levels = std::tuple<Gl33, Gl45>;

} // namespace

// The plugin's allocations come here too.
__attribute__((visibility("default"))) void* operator new(size_t size) {
    ++allocations;
    void* memory = std::malloc(std::max<size_t>(size, 1));
    return memory != nullptr ? memory : throw std::bad_alloc();
}
// A sanitizer has its own of this one, whose memory must not reach our delete.
__attribute__((visibility("default"))) void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
    ++allocations;
    return std::malloc(size + 1);
}
__attribute__((visibility("default"))) void operator delete(void* memory) noexcept {
    std::free(memory);
}
__attribute__((visibility("default"))) void operator delete(void* memory, size_t) noexcept {
    std::free(memory);
}

BOOST_AUTO_TEST_SUITE(device)

BOOST_AUTO_TEST_CASE_TEMPLATE(a_steady_frame_allocates_nothing_and_repeats_no_state, Level, Levels) {
    const Rig rig(Level::backend);
    const pgfx::RenderPipeline pipeline = rig.pipeline(R"(
        layout(binding = 0) uniform Block { vec4 color; };
        void main() { result = color; })");
    const pgfx::Buffer buffer = rig.device.create_buffer({.size = 16, .usage = PGFX_BUFFER_UNIFORM});
    const pgfx::BindGroup group = rig.device.create_bind_group(pipeline.layout(), {{.buffer = buffer}});
    const auto run = [&](int frames, int draws) {
        for (int frame = 0; frame < frames; ++frame) {
            buffer.write(Texel{1, 2, 3, static_cast<float>(frame)});
            rig.render(pipeline, [&](pgfx::RenderPass& pass) {
                for (int draw = 0; draw < draws; ++draw) {
                    pass.set_pipeline(pipeline);
                    pass.set_bind_group(0, group);
                    pass.draw(3);
                }
            });
        }
        rig.device.wait_idle();
    };
    run(10, 50);
    const uint64_t allocated = allocations;
    run(20, 50);
    BOOST_CHECK_EQUAL(allocations - allocated, 0U);
    const auto calls_for = [&](int draws) {
        const uint64_t before = rig.counter("state_calls");
        run(1, draws);
        return rig.counter("state_calls") - before;
    };
    BOOST_CHECK_EQUAL(calls_for(50), calls_for(1));
    rig.expect({{1, 2, 3, 0}});
}

BOOST_AUTO_TEST_CASE_TEMPLATE(one_draw_sees_two_ranges_of_a_textures_levels, Level, Levels) {
    const Rig rig(Level::backend);
    const pgfx::RenderPipeline pipeline = rig.pipeline(R"(
        layout(binding = 0) uniform sampler2D all;
        layout(binding = 1) uniform sampler2D last;
        void main() {
            result = vec4(texelFetch(all, ivec2(1, 0), 0).r, texelFetch(last, ivec2(0), 0).r,
                          textureQueryLevels(all), textureQueryLevels(last));
        })");
    const pgfx::Texture texture = rig.device.create_texture({.width = 2, .levels = 2, .format = PGFX_FORMAT_R32_FLOAT});
    const pgfx::Sampler sampler = rig.device.create_sampler();
    const pgfx::BindGroup group = rig.device.create_bind_group(
        pipeline.layout(), {{.texture = texture, .sampler = sampler},
                            {.binding = 1, .texture = texture, .view = {.first_level = 1}, .sampler = sampler}});
    for (const float value : {5.0F, 8.0F}) {
        texture.write(std::array{0.0F, value});
        texture.write(std::array{-value}, {.level = 1});
        rig.render(pipeline, [&](pgfx::RenderPass& pass) {
            pass.set_bind_group(0, group);
            pass.draw(3);
        });
        rig.expect({{value, -value, 2, 1}});
    }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(arrays_of_textures_and_of_samplers_combine, Level, Levels) {
    const Rig rig(Level::backend);
    const pgfx_texture_desc desc{.width = 2, .format = PGFX_FORMAT_R32_FLOAT};
    const pgfx::Texture first = rig.device.create_texture(desc, std::array{1.0F, 2.0F});
    const pgfx::Texture second = rig.device.create_texture(desc, std::array{3.0F, 4.0F});
    const pgfx::Sampler repeating = rig.device.create_sampler();
    const pgfx::Sampler clamping = rig.device.create_sampler({.address_u = PGFX_ADDRESS_CLAMP});
    rig.fill(rig.pipeline(R"(
        layout(binding = 0) uniform texture2D textures[2];
        layout(binding = 1) uniform sampler samplers[2];
        #define AT(t, s) texture(sampler2D(textures[t], samplers[s]), vec2(1.25, 0.5)).r
        void main() { result = vec4(AT(0, 0), AT(0, 1), AT(1, 0), AT(1, 1)); })"),
             {{.texture = first},
              {.element = 1, .texture = second},
              {.binding = 1, .sampler = repeating},
              {.binding = 1, .element = 1, .sampler = clamping}});
    rig.expect({{1, 2, 3, 4}});
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_wild_index_reads_only_its_own_block_or_texture, Level, Levels) {
    const Rig rig(Level::backend);
    std::vector<float> floats(256, 99);
    std::fill_n(floats.begin() + 64, 8, 7);
    const pgfx::Buffer buffer = rig.device.create_buffer({.usage = PGFX_BUFFER_UNIFORM}, floats);
    const pgfx::Texture texture = rig.device.create_texture({.width = 2, .levels = 2, .format = PGFX_FORMAT_R32_FLOAT});
    texture.write(std::array{99.0F, 99.0F});
    texture.write(std::array{7.0F}, {.level = 1});
    const pgfx::Sampler sampler = rig.device.create_sampler();
    rig.fill(rig.pipeline(R"(
        layout(binding = 0) uniform Block { vec4 values[2]; };
        layout(binding = 1) uniform sampler2D last;
        void main() {
            int i = int[](2, -1, 20, 1 << 30)[int(gl_FragCoord.x)];
            vec3 seen = vec3(values[i].x, texelFetch(last, ivec2(i, 0), 0).r, texelFetch(last, ivec2(0), i).r);
            result = vec4(mod(seen, 7.0), 1);
        })"),
             {{.buffer = buffer, .offset = 256, .size = 32},
              {.binding = 1, .texture = texture, .view = {.first_level = 1}, .sampler = sampler}});
    rig.expect({{0, 0, 0, 1}});
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_viewport_may_end_within_a_pixel, Level, Levels) {
    const Rig rig(Level::backend);
    rig.render(rig.pipeline("layout(location = 0) in vec4 place; void main() { result = vec4(place.x, 0, 0, 1); }"),
               [](pgfx::RenderPass& pass) {
                   pass.set_viewport({0.75F, 0, 2.5F, 1});
                   pass.draw(3);
               });
    rig.expect({{}, {-0.4F, 0, 0, 1}, {0.4F, 0, 0, 1}, {}}); // (x + 0.5 - 2) / 1.25
}

BOOST_AUTO_TEST_CASE_TEMPLATE(stages_link_by_location_whatever_their_names_and_widths, Level, Levels) {
    const Rig rig(Level::backend);
    const char* vertex = R"(
        layout(location = 0) out vec4 wide;
        layout(location = 1) out Block { float first; mat2 columns; };
        void main() {
            gl_Position = vec4((gl_VertexIndex << 2 & 4) - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1);
            wide = vec4(1, 2, 3, 4);
            columns = mat2(5, 6, 7, 8);
        })";
    rig.render(rig.pipeline(R"(
        layout(location = 0) flat in vec2 narrow;
        layout(location = 1) in Other { float unread; mat2 list; };
        void main() { result = vec4(narrow, list[1]); })",
                            vertex),
               [](pgfx::RenderPass& pass) { pass.draw(3); });
    rig.expect({{1, 2, 7, 8}});
}

BOOST_AUTO_TEST_CASE(an_indirect_draw_counts_indices_from_the_bound_offset) {
    const Rig rig(Gl45::backend);
    const pgfx::Buffer indices = rig.device.create_buffer({.usage = PGFX_BUFFER_INDEX}, std::array{0, 0, 0, 0, 1, 2});
    const pgfx::Buffer arguments = rig.device.create_buffer({.usage = PGFX_BUFFER_INDIRECT}, std::array{3, 1, 1, 0, 0});
    rig.render(rig.pipeline("void main() { result = vec4(1); }"), [&](pgfx::RenderPass& pass) {
        pass.set_index_buffer(indices, PGFX_INDEX_UINT32, 8);
        pass.draw_indexed_indirect(arguments);
    });
    rig.expect({{1, 1, 1, 1}});
}

BOOST_AUTO_TEST_CASE(at_3_3_an_attachment_of_the_srgb_twin_is_refused_and_the_device_lives) {
    const Rig rig(Gl33::backend);
    const pgfx::Texture texture =
        rig.device.create_texture({.width = 1, .usage = PGFX_TEXTURE_ATTACHMENT | PGFX_TEXTURE_SRGB_VIEWS});
    pgfx::Frame frame = rig.device.begin_frame();
    const auto begin = [&] {
        frame.begin_render_pass({.colors = {{.texture = texture, .format = PGFX_FORMAT_RGBA8_SRGB}}}).end();
    };
    BOOST_CHECK_EXCEPTION(begin(), pgfx::Error,
                          [](const pgfx::Error& error) { return error.code() == PGFX_ERROR_UNSUPPORTED; });
    frame.end();
    rig.expect({{}});
}

BOOST_AUTO_TEST_SUITE_END()
