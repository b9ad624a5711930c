// How buffers, textures, samplers and constants reach shaders.
#include "support/canvas.hpp"
#include "support/probe.hpp"

namespace conformance {
namespace {

constexpr CanvasDesc four_pixels{.width = 4, .height = 1, .format = PGFX_FORMAT_RGBA32_FLOAT};

// The floats first, first + 1 and so on.
std::vector<float> counting(size_t count, size_t first = 0) {
    std::vector<float> values(count);
    for (size_t index = 0; index < count; ++index) {
        values[index] = static_cast<float>(first + index);
    }
    return values;
}

pgfx::Buffer uniforms(Test& test, size_t count, size_t first = 0) {
    return test.buffer(PGFX_BUFFER_UNIFORM, counting(count, first));
}

void draw_pixel(pgfx::RenderPass& pass, int x) {
    pass.set_scissor({x, 0, 1, 1});
    pass.draw(3);
}

TABLE(binding, uniform_blocks_follow_their_declared_layout, probe_stages, no_features) {
    test.require(row.value == PGFX_STAGE_COMPUTE ? computes : draws);
    const Probe probe{R"(
        struct Pair { float first; vec2 second; };
        layout(binding = 0) uniform Block {
            vec3 three;                        // Floats 0 to 2.
            float packed_after;                // 3
            float spaced[3];                   // 4, 8, 12
            mat3 columns;                      // From 16, 20, 24.
            layout(row_major) mat2x3 rows;     // From 28, 32, 36.
            Pair pairs[3];                     // From 40, 44, 48.
        };)",
                      "int i = int(a.x); return vec4(three[i] + 100.0 * packed_after, spaced[i] + 100.0 * "
                      "columns[i].y, rows[1][i], pairs[i].second.y);",
                      PGFX_SCALAR_FLOAT, row.value};
    expect_results(test, probe, {{.buffer = uniforms(test, 52)}}, {{0}, {1}, {2}, {1}}, [](const Input& input) {
        const double i = input.a[0];
        return Texel{i + 300, 4 + 4 * i + 100 * (17 + 4 * i), 29 + 4 * i, 43 + 4 * i};
    });
}

CASE(binding, a_uniform_buffer_may_reach_the_limit_from_an_offset, draws) {
    const uint32_t bytes = test.device.limits().uniform_buffer_bytes;
    const uint32_t count = bytes / 16;
    expect_results(
        test, {text("layout(binding = 0) uniform Block { vec4 values[", count, "]; };"), "return values[int(a.x)];"},
        {{.buffer = uniforms(test, 4 * count + 200), .offset = 512, .size = bytes}}, {{0}, {count / 2}, {count - 1}},
        [](const Input& input) { return Texel{128, 129, 130, 131} + white * (4 * input.a[0]); });
}

CASE(binding, dynamic_offsets_go_in_order_of_binding, draws) {
    Canvas canvas(test, four_pixels);
    const pgfx::BindGroupLayout layout = test.device.create_bind_group_layout(
        {{.binding = 9, .dynamic = true}, {.binding = 5}, {.binding = 2, .dynamic = true}});
    const pgfx::RenderPipeline pipeline = canvas.pipeline(cover("result = vec4(low, middle, high, 0);", R"(
        layout(binding = 2) uniform Low { float low; };
        layout(binding = 5) uniform Middle { float middle; };
        layout(binding = 9) uniform High { float high; };)"),
                                                          {.layouts = {layout}});
    const pgfx::Buffer buffer = uniforms(test, 1024);
    const pgfx::BindGroup group =
        test.device.create_bind_group(layout, {{.binding = 9, .buffer = buffer, .offset = 256, .size = 16},
                                               {.binding = 2, .buffer = buffer, .size = 16},
                                               {.binding = 5, .buffer = buffer, .offset = 512}});
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(pipeline);
        for (const uint32_t x : {0, 1, 2, 3}) {
            pass.set_bind_group(0, group, {256 * x, 768 * x});
            draw_pixel(pass, static_cast<int>(x));
        }
    });
    canvas.expect([](int x, int) { return Texel{64 * x, 128, 64 + 192 * x}; });
}

CASE(binding, four_groups_stay_set_across_unlike_pipelines, draws) {
    Canvas canvas(test, four_pixels);
    const std::string blocks = R"(
        layout(set = 0, binding = 0) uniform A { float a; };
        layout(set = 1, binding = 1023) uniform B { float b; };
        layout(set = 2, binding = 7) uniform C { float c; };
        layout(set = 3, binding = 0) uniform D { float d; };)";
    const pgfx::RenderPipeline all = canvas.pipeline(cover("result = vec4(a, b, c, d);", blocks));
    const pgfx::RenderPipeline last_only =
        canvas.pipeline(cover("result = vec4(d);", blocks), {.layouts = {{}, {}, {}, all.layout(3)}});
    const auto set = [&](pgfx::RenderPass& pass, uint32_t index, size_t value) {
        constexpr uint32_t bindings[] = {0, 1023, 7, 0};
        pass.set_bind_group(
            index, test.device.create_bind_group(all.layout(index),
                                                 {{.binding = bindings[index], .buffer = uniforms(test, 4, value)}}));
    };
    canvas.render([&](pgfx::RenderPass& pass) {
        for (const uint32_t index : {3, 1, 0, 2}) {
            set(pass, index, index + 1);
        }
        for (int x = 0; x < 4; ++x) {
            pass.set_pipeline(x == 1 ? last_only : all);
            if (x == 3) {
                set(pass, 1, 9);
            }
            draw_pixel(pass, x);
        }
    });
    canvas.expect([](int x, int) { return x == 1 ? white * 4.0 : Texel{1, x == 3 ? 9 : 2, 3, 4}; });
}

CASE(binding, equal_layouts_are_interchangeable_and_may_exceed_the_shaders, draws) {
    Canvas canvas(test, four_pixels);
    const auto make_layout = [&] {
        return test.device.create_bind_group_layout({{.binding = 0, .kind = PGFX_BINDING_SAMPLER},
                                                     {.binding = 1, .stages = PGFX_STAGE_VERTEX},
                                                     {.binding = 2, .stages = PGFX_STAGE_FRAGMENT}});
    };
    const Shaders shaders{
        .vertex = R"(
        layout(binding = 1) uniform Block { vec4 value; };
        layout(location = 0) in vec4 position;
        layout(location = 0) out vec4 color;
        void main() { gl_Position = position; color = value; })",
        .fragment = fragment("result = color + value;", "layout(binding = 2) uniform Block { vec4 value; };")};
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(canvas.pipeline(shaders, {.layouts = {make_layout()}}));
        pass.set_bind_group(
            0, test.device.create_bind_group(make_layout(), {{.sampler = test.device.create_sampler()},
                                                             {.binding = 1, .buffer = uniforms(test, 4)},
                                                             {.binding = 2, .buffer = uniforms(test, 4, 10)}}));
        canvas.draw(pass, canvas.everything());
    });
    canvas.expect_all({10, 12, 14, 16});
}

CASE(binding, textures_and_samplers_combine_in_the_shader, draws) {
    const pgfx::Texture first = test.device.create_texture({.width = 2}, Words{0, 0xFF});
    const pgfx::Texture second = test.device.create_texture({.width = 2}, Words{0x33, 0x66});
    expect_results(
        test,
        {R"(
        layout(binding = 0) uniform texture2D first;
        layout(binding = 1) uniform texture2D second;
        layout(binding = 2) uniform sampler repeating;
        layout(binding = 3) uniform sampler clamping;
        float at(texture2D image, sampler how) { return textureLod(sampler2D(image, how), vec2(1.25, 0.5), 0.0).r; })",
         "return vec4(at(first, repeating), at(first, clamping), at(second, repeating), at(second, clamping));"},
        {{.texture = first},
         {.binding = 1, .texture = second},
         {.binding = 2, .sampler = test.device.create_sampler()},
         {.binding = 3, .sampler = test.device.create_sampler({.address_u = PGFX_ADDRESS_CLAMP})}},
        {{}}, [](const Input&) { return Texel{0, 1, 0.2, 0.4}; }, {.absolute = 1e-6});
}

struct ArrayKind {
    const char* name;
    const char* declaration; // Of `items`, whose length follows.
    const char* value;       // Of ITEM, as a float.
    pgfx_features features;
    uint32_t pgfx_limits::* limit;
};

constexpr ArrayKind array_kinds[] = {
    {"uniform_buffers", "uniform Block { float value; }", "ITEM.value", no_features, &pgfx_limits::uniform_buffers},
    {"textures", "uniform sampler2D", "textureLod(ITEM, vec2(0), 0.0).r", no_features, &pgfx_limits::samplers},
    {"storage_buffers", "readonly buffer Block { float value; }", "ITEM.value",
     PGFX_FEATURE_STORAGE_BUFFERS | PGFX_FEATURE_FRAGMENT_STORAGE, &pgfx_limits::storage_buffers},
    {"storage_textures", "layout(r32f) readonly uniform image2D", "imageLoad(ITEM, ivec2(0)).r",
     PGFX_FEATURE_STORAGE_TEXTURES | PGFX_FEATURE_FRAGMENT_STORAGE, &pgfx_limits::storage_textures},
};

// Element i holds the value i + 1. The body sees VALUE(index), and the uniform `chosen`, which is the pixel's column.
void draw_with_array(Test& test, Canvas& canvas, const ArrayKind& kind, uint32_t count, const std::string& body) {
    test.require(kind.features);
    const bool is_storage = kind.features != no_features;
    const bool is_buffer = std::string_view(kind.name).ends_with("buffers");
    const pgfx::Sampler sampler = is_buffer || is_storage ? pgfx::Sampler() : test.device.create_sampler(nearest);
    std::vector<pgfx::Buffer> buffers(count);
    std::vector<pgfx::Texture> textures(count);
    std::vector<pgfx_bind_entry> entries;
    for (uint32_t element = 0; element < count; ++element) {
        if (is_buffer) {
            buffers[element] =
                test.buffer(is_storage ? PGFX_BUFFER_STORAGE : PGFX_BUFFER_UNIFORM, counting(4, element + 1));
        } else {
            textures[element] = test.device.create_texture(
                {.width = 1, .format = PGFX_FORMAT_R32_FLOAT, .usage = is_storage ? PGFX_TEXTURE_STORAGE : 0},
                counting(1, element + 1));
        }
        entries.push_back(
            {.element = element, .buffer = buffers[element], .texture = textures[element], .sampler = sampler});
    }
    std::string value = kind.value;
    value.replace(value.find("ITEM"), 4, "items[index]");
    const pgfx::RenderPipeline pipeline = canvas.pipeline(
        cover(body, text("layout(binding = 0) ", kind.declaration, " items[", count, "];\n#define VALUE(index) ", value,
                         "\nlayout(push_constant) uniform Constants { int chosen; };")));
    canvas.render([&](pgfx::RenderPass& pass) {
        canvas.use(pass, pipeline, entries);
        for (int x = 0; x < 4; ++x) {
            pass.set_push_constants(x);
            draw_pixel(pass, x);
        }
    });
}

TABLE(binding, an_array_may_reach_the_limit, array_kinds, draws) {
    Canvas canvas(test, four_pixels);
    const uint32_t count = test.device.limits().*row.limit;
    std::string sum = "0.0";
    for (uint32_t element = 0; element < count; ++element) {
        sum += text(" + ", element + 1, ".0 * VALUE(", element, ")");
    }
    draw_with_array(test, canvas, row, count, text("result = vec4(", sum, ");"));
    canvas.expect_all(white * (count * (count + 1) * (2 * count + 1) / 6.0)); // Any other order gives less.
}

TABLE(binding, an_array_takes_a_uniform_index, array_kinds, draws | PGFX_FEATURE_DYNAMIC_BINDING_INDEX) {
    Canvas canvas(test, four_pixels);
    draw_with_array(test, canvas, row, 4, "result = vec4(VALUE(chosen), VALUE(3 - chosen), 0, 0);");
    canvas.expect([](int x, int) { return Texel{x + 1, 4 - x}; });
}

TABLE(robustness, an_index_past_an_array_of_bindings, array_kinds, draws | PGFX_FEATURE_DYNAMIC_BINDING_INDEX) {
    Canvas canvas(test, four_pixels);
    draw_with_array(test, canvas, row, 2,
                    "const int indices[] = {1, 2, -1, 50000000}; result = vec4(VALUE(indices[chosen]));");
    for (const Texel& texel : canvas.read().texels) {
        test.expect(texel[0] == 0 || texel[0] == 1 || texel[0] == 2,
                    text(texel[0], " is zero or one of the array's values"));
    }
}

CASE(push_constants, start_at_zero_change_in_part_and_outlive_a_pipeline, draws) {
    Canvas canvas(test, four_pixels);
    const std::string block = "layout(push_constant) uniform Constants { float values[32]; };";
    const Shaders both{.vertex = block + R"(
        layout(location = 0) out vec4 color;
        void main() {
            gl_Position = vec4((gl_VertexIndex << 2 & 4) - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1);
            color = vec4(values[0], values[31], 0, 0);
        })",
                       .fragment =
                           fragment("result = vec4(color.xy, values[int(gl_FragCoord.x) + 14], values[31]);", block)};
    const pgfx::RenderPipeline first = canvas.pipeline(both);
    const pgfx::RenderPipeline second = canvas.pipeline(
        cover("result = vec4(value);", "layout(push_constant) uniform Part { layout(offset = 64) float value; };"));
    for (int round = 0; round < 2; ++round) {
        canvas.render([&](pgfx::RenderPass& pass) {
            pass.set_pipeline(first);
            draw_pixel(pass, 0);
            pass.set_push_constants(counting(32, 100));
            draw_pixel(pass, 1);
            pass.set_pipeline(second);
            draw_pixel(pass, 2);
            pass.set_push_constants(7.0F, 124);
            pass.set_pipeline(first);
            draw_pixel(pass, 3);
        });
        const Texel expected[] = {blank, {100, 131, 115, 131}, white * 116.0, {100, 7, 117, 7}};
        canvas.expect([&](int x, int) { return expected[x]; });
    }
}

} // namespace
} // namespace conformance
