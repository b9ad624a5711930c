// Every ability of every uncompressed format. Each table holds the formats for which the ability has a meaning.
#include "support/canvas.hpp"
#include "support/probe.hpp"
#include "support/texture_model.hpp"

namespace conformance {
namespace {

using Info = pgfx_format_info;

constexpr int count = 32; // Of the texels in a row.

bool is_integer(const Info& info) {
    return info.numeric == PGFX_NUMERIC_UINT || info.numeric == PGFX_NUMERIC_SINT;
}

bool is_vertex_only(const Info& info) {
    return info.layout == PGFX_LAYOUT_PLAIN && info.channels == 3;
}

bool is_color(const Info& info) {
    return info.layout <= PGFX_LAYOUT_PACKED && !is_vertex_only(info);
}

bool is_sampled(const Info& info) {
    return is_color(info) || info.layout == PGFX_LAYOUT_DEPTH;
}

const auto copied = formats_where([](const Info& info) { return is_sampled(info) || info.block_side > 1; });
const auto sampled = formats_where(is_sampled);
const auto filterable = formats_where([](const Info& info) { return is_sampled(info) && !is_integer(info); });
const auto colors = formats_where(is_color);
const auto blended = formats_where([](const Info& info) { return is_color(info) && !is_integer(info); });

const auto attributes = formats_where([](const Info& info) { return is_color(info) || is_vertex_only(info); });
// SPIR-V has no image format for sRGB or BGRA; storage.cpp writes those without declaring one.
const auto stored = formats_where([](const Info& info) {
    return is_color(info) && info.numeric != PGFX_NUMERIC_SRGB && info.layout != PGFX_LAYOUT_BGRA;
});

pgfx_format wide_format(pgfx_format format) {
    const pgfx_format formats[] = {PGFX_FORMAT_RGBA32_FLOAT, PGFX_FORMAT_RGBA32_UINT, PGFX_FORMAT_RGBA32_SINT};
    return formats[scalar_type_of(format) - PGFX_SCALAR_FLOAT];
}

const char* prefix(pgfx_format format) {
    return glsl_prefix(scalar_type_of(format));
}

// Random texels, with the extreme values first where the channels are whole bytes.
Blob texels_with_extremes(pgfx_format format) {
    Random random(format);
    Blob bytes = random_texels(format, count, random);
    const Info& info = info_of(format);
    if (info.numeric == PGFX_NUMERIC_FLOAT || info.numeric == PGFX_NUMERIC_UFLOAT) {
        return bytes;
    }
    constexpr uint8_t extremes[][2] = {{0x00, 0x00}, {0xFF, 0xFF}, {0x00, 0x80}, {0xFF, 0x7F}}; // Low bytes, top byte.
    const size_t channel_bytes = info.block_bytes / info.channels;
    for (size_t index = 0; index < 4 * info.block_bytes; ++index) {
        bytes[index] = std::byte{extremes[index / info.block_bytes][(index + 1) % channel_bytes == 0 ? 1 : 0]};
    }
    return bytes;
}

// A shader has read these bytes, and must have seen their values with 0, 0, 1 for missing channels.
void expect_read(Test& test, Image seen, pgfx_format format, const Blob& bytes) {
    const Image expected = decode_image(format, count, bytes);
    Tolerance tolerance = unfiltered;
    if (info_of(format).numeric == PGFX_NUMERIC_SRGB) { // Its decoding need only tell the 256 values apart.
        seen.format = format;
        tolerance = {.steps = 0.5};
    }
    test.expect_image(seen, [&](int x, int) { return expected.at(x, 0); }, "what the shader read", tolerance);
}

const Inputs indices = make_inputs(count, [](int index) { return Input{{index, (index + 0.5) / count}}; });

// Values for a shader to write: some that the format holds, some between those, and some beyond its range.
struct Writes {
    explicit Writes(pgfx_format format) : expected(decode_image(format, count, texels_with_extremes(format))) {
        const pgfx_numeric numeric = info_of(format).numeric;
        const bool is_float = numeric == PGFX_NUMERIC_FLOAT || numeric == PGFX_NUMERIC_UFLOAT;
        const bool is_signed = numeric == PGFX_NUMERIC_FLOAT || numeric == PGFX_NUMERIC_SNORM;
        const double most = is_float ? HUGE_VAL : 1;
        for (int x = 0; x < count; ++x) {
            Texel& texel = expected.at(x, 0);
            const bool is_changed = x >= count / 2 && scalar_type_of(format) == PGFX_SCALAR_FLOAT;
            texel = is_changed ? texel * (x % 4 == 0 ? -1.37 : 1.37) : texel;
            values.push_back(clear_color(format, texel));
            for (size_t channel = 0; channel < 4 && is_changed; ++channel) {
                texel[channel] = std::clamp<double>(values.back().f32[channel], is_signed ? -most : 0, most);
            }
        }
    }

    std::vector<pgfx_clear_color> values;
    Image expected;
};

TABLE(format, write_read, copied, no_features) {
    test.require(row, PGFX_CAN_COPY);
    Random random(row);
    const uint32_t side = info_of(row).block_side;
    const pgfx_texture_desc desc{.width = 5 * side, .height = 3 * side, .format = row};
    const Blob data = random_texels(row, 15, random);
    const pgfx::Texture first = test.device.create_texture(desc);
    const pgfx::Texture second = test.device.create_texture(desc);
    const pgfx::Buffer buffer = test.device.create_buffer({.size = data.size()});
    test.expect_bytes(first.read(), Blob(data.size()), "the new texture");
    first.write(data);
    test.frame([&](pgfx::Frame& frame) {
        frame.copy_texture({.source = first, .destination = second});
        frame.copy_texture_to_buffer({.buffer = buffer, .texture = second});
    });
    test.expect_bytes(first.read(), data, "the texture");
    test.expect_bytes(buffer.read(), data, "its copy's copy in a buffer");
}

TABLE(format, sample, sampled, draws) {
    test.require(row, PGFX_CAN_SAMPLE);
    const Blob data = texels_with_extremes(row);
    const pgfx::Texture texture = test.device.create_texture({.width = count, .format = row}, data);
    const Probe probe{text("layout(binding = 0) uniform ", prefix(row), "sampler2D source;"),
                      "return textureLod(source, vec2(a.y, 0.5), 0.0);", scalar_type_of(row)};
    expect_read(test,
                evaluate(test, probe, {{.texture = texture, .sampler = test.device.create_sampler(nearest)}}, indices),
                row, data);
}

TABLE(format, filter, filterable, draws) {
    test.require(row, PGFX_CAN_FILTER);
    const TextureModel model(test, {.width = 4, .height = 2, .format = row}, row);
    const bool is_float = info_of(row).numeric == PGFX_NUMERIC_FLOAT || info_of(row).numeric == PGFX_NUMERIC_UFLOAT;
    const double largest = is_float && is_color(info_of(row)) ? 255 : 1;
    expect_results(test, {"layout(binding = 0) uniform sampler2D source;", "return textureLod(source, a.xy, 0.0);"},
                   {{.texture = model.texture, .sampler = test.device.create_sampler()}},
                   make_inputs(128, [](int index) { return Input{{index % 16 / 16.0, (index >> 4) / 8.0}}; }),
                   [&](const Input& input) { return model.sample({}, input.a); },
                   {.absolute = 2 * step_of(row, 0, largest)});
}

// Draws the values into row 0, as far down as `bottom`, over a clear to one of them.
void draw_values(Test& test, Canvas& canvas, pgfx_format format, const Writes& writes, double bottom) {
    const pgfx::Texture values =
        test.device.create_texture({.width = count, .format = wide_format(format)}, writes.values);
    const pgfx::RenderPipeline pipeline = canvas.pipeline(
        {.fragment =
             text("layout(binding = 0) uniform ", prefix(format),
                  "sampler2D values; layout(location = 0) in vec4 color;", "layout(location = 0) out ", prefix(format),
                  "vec4 result;", "void main() { result = texelFetch(values, ivec2(gl_FragCoord.x, 0), 0); }")});
    canvas.paint(pipeline, {{0, bottom}, {0, -8}, {8 * count, bottom}},
                 {{.texture = values, .sampler = test.device.create_sampler(nearest)}});
}

TABLE(format, attach, colors, draws) {
    Canvas canvas(test, {.width = count, .height = 2, .format = row});
    const Writes writes(row);
    for (const int index : {1, 2, 3, 9, 20, 21}) {
        canvas.pass.colors[0].clear = writes.values[index];
        canvas.render([](pgfx::RenderPass&) {});
        canvas.expect_all(writes.expected.at(index, 0), {}, "the clear");
    }
    draw_values(test, canvas, row, writes, 1);
    canvas.expect([&](int x, int y) { return writes.expected.at(y == 0 ? x : 21, 0); });
}

TABLE(format, multisample, colors, draws) {
    Canvas canvas(test, {.width = count, .height = 1, .format = row, .samples = 4});
    const Writes writes(row);
    canvas.pass.colors[0].clear = writes.values[9];
    draw_values(test, canvas, row, writes, 0.5); // Samples 0 and 1 lie in the upper half of a pixel.
    const Image samples = canvas.read_samples();
    test.expect_image(samples, [&](int x, int) { return writes.expected.at(x % 4 < 2 ? x / 4 : 9, 0); }, "the samples",
                      {.steps = info_of(row).numeric == PGFX_NUMERIC_SRGB ? 1.5 : 1}); // Half a step is the decoding's.
    if (canvas.resolved) {
        // A mean of 32-bit floats rounds as its largest term does, however small the result.
        const double cancellation = info_of(row).block_bytes == 4 * info_of(row).channels ? step_of(row, 0, 512) : 0;
        canvas.expect([&](int x, int) { return mix(samples.at(4 * x, 0), samples.at(4 * x + 2, 0), 0.5); },
                      {.steps = 2, .absolute = cancellation}, "the resolve");
    }
}

TABLE(format, blend, blended, draws) {
    Canvas canvas(test, {.width = 2, .height = 1, .format = row});
    const pgfx_blend_equation equation{PGFX_FACTOR_SOURCE_ALPHA, PGFX_FACTOR_DESTINATION_ALPHA};
    const pgfx::RenderPipeline pipeline =
        canvas.pipeline({}, {.colors = {{.blend = true, .color = equation, .alpha = equation}}});
    canvas.pass.colors[0].clear = {{0.2F, 0.5F, 0.7F, 2 / 3.0F}};
    canvas.render([](pgfx::RenderPass&) {});
    const Texel before = canvas.read().at(0, 0); // Its alpha is 1 if the format has none.
    const Texel source{0.9, 0.3, 0.6, 1 / 3.0};
    canvas.keep();
    canvas.paint(pipeline, rectangle({0, 0, 1, 1}, source));
    canvas.expect([&](int x, int) { return x == 0 ? source * source[3] + before * before[3] : before; }, {.steps = 2});
}

std::string layout_qualifier(pgfx_format format) {
    if (format == PGFX_FORMAT_RG11B10_UFLOAT) {
        return "r11f_g11f_b10f";
    }
    const std::string name = row_name(format);
    const char* suffixes[] = {"", "", "_snorm", "ui", "i", "f"}; // By pgfx_numeric.
    return text(info_of(format).layout == PGFX_LAYOUT_PACKED ? "rgb10_a2" : name.substr(0, name.find('_')),
                suffixes[info_of(format).numeric]);
}

// Loads each texel of binding 0, and stores a value in each of binding 1.
void load_and_store(Test& test, pgfx_format format, const char* type, const char* place, pgfx_bind_entry source,
                    pgfx_bind_entry destination, const Writes& writes) {
    const pgfx::Buffer values = test.buffer(PGFX_BUFFER_STORAGE, writes.values);
    const std::string image = text("layout(", layout_qualifier(format), ") uniform ", prefix(format), type);
    destination.binding = 1;
    test.dispatch(text("layout(local_size_x = ", count, ") in;\n", "layout(binding = 0) readonly ", image, " source;\n",
                       "layout(binding = 1) writeonly ", image, " destination;\n",
                       "layout(binding = 2) buffer Values { ", prefix(format), "vec4 values[]; };\n",
                       "void main() { int i = int(gl_LocalInvocationID.x);\n", "imageStore(destination, ", place,
                       ", values[i]); values[i] = imageLoad(source, ", place, "); }"),
                  {source, destination, {.binding = 2, .buffer = values}});
    expect_read(test, decode_image(wide_format(format), count, values.read()), format, texels_with_extremes(format));
}

TABLE(format, store, stored, computes | PGFX_FEATURE_STORAGE_TEXTURES) {
    test.require(row, PGFX_CAN_STORE);
    const pgfx_texture_desc desc{.width = count, .format = row, .usage = PGFX_TEXTURE_STORAGE};
    const pgfx::Texture source = test.device.create_texture(desc, texels_with_extremes(row));
    const pgfx::Texture destination = test.device.create_texture(desc);
    const Writes writes(row);
    load_and_store(test, row, "image2D", "ivec2(i, 0)", {.texture = source}, {.texture = destination}, writes);
    test.expect_image(read_image(destination), [&](int x, int) { return writes.expected.at(x, 0); }, "the stores");
}

TABLE(format, storage_texel_buffer, stored, computes | PGFX_FEATURE_STORAGE_TEXTURES) {
    test.require(row, PGFX_CAN_STORAGE_TEXEL_BUFFER);
    const pgfx::Buffer source = test.buffer(PGFX_BUFFER_STORAGE_TEXEL, texels_with_extremes(row));
    const pgfx::Buffer destination =
        test.device.create_buffer({.size = source.size(), .usage = PGFX_BUFFER_STORAGE_TEXEL});
    const Writes writes(row);
    load_and_store(test, row, "imageBuffer", "i", {.buffer = source, .format = row},
                   {.buffer = destination, .format = row}, writes);
    test.expect_image(
        decode_image(row, count, destination.read()), [&](int x, int) { return writes.expected.at(x, 0); },
        "the stores");
}

TABLE(format, texel_buffer, colors, draws) {
    test.require(row, PGFX_CAN_TEXEL_BUFFER);
    const Blob data = texels_with_extremes(row);
    const Probe probe{text("layout(binding = 0) uniform ", prefix(row), "samplerBuffer source;"),
                      "return texelFetch(source, int(a.x));", scalar_type_of(row)};
    expect_read(test, evaluate(test, probe, {{.buffer = test.buffer(PGFX_BUFFER_TEXEL, data), .format = row}}, indices),
                row, data);
}

TABLE(format, vertex, attributes, draws) {
    test.require(row, PGFX_CAN_VERTEX);
    Canvas canvas(test, {.width = count, .height = 1, .format = wide_format(row)});
    const std::string type = text("#define Value ", prefix(row), "vec4\n");
    const pgfx::RenderPipeline pipeline =
        canvas.pipeline({.vertex = text(type, R"(
            layout(location = 0) in Value attribute_value;
            layout(location = 0) flat out Value value;
            void main() {
                value = attribute_value;
                gl_Position = vec4(float(2 * gl_VertexIndex + 1) / )",
                                        count, R"(.0 - 1.0, 0, 0, 1);
                gl_PointSize = 1.0;
            })"),
                         .fragment = type + R"(
            layout(location = 0) flat in Value value;
            layout(location = 0) out Value result;
            void main() { result = value; })"},
                        {.attributes = {{.format = row}}, .primitive = {.topology = PGFX_TOPOLOGY_POINTS}});
    const Blob data = texels_with_extremes(row);
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(0, test.buffer(PGFX_BUFFER_VERTEX, data));
        pass.draw(count);
    });
    expect_read(test, canvas.read(), row, data);
}

CASE(format, half_floats_keep_their_extremes, draws) {
    const std::vector<uint16_t> bits = {0x7BFF, 0xFBFF, 0x0400, 0x8400, 0x7C00, 0xFC00, 0x3C01, 0x0000};
    const pgfx::Texture texture = test.device.create_texture({.width = 8, .format = PGFX_FORMAT_R16_FLOAT}, bits);
    Canvas canvas(test, {.width = 8, .height = 1, .format = PGFX_FORMAT_R16_FLOAT});
    canvas.fill(cover("result = texelFetch(source, ivec2(gl_FragCoord.xy), 0);",
                      "layout(binding = 0) uniform sampler2D source;"),
                {{.texture = texture, .sampler = test.device.create_sampler(nearest)}});
    test.expect_bytes(canvas.color.read(), bits, "the largest, the least normal and the infinite values");
}

} // namespace
} // namespace conformance
