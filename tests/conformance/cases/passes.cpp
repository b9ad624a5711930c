// Attachments, with their loads, stores, levels and layers; viewports and scissors.
#include "support/canvas.hpp"
#include "support/probe.hpp"
#include "support/texture_model.hpp"

namespace conformance {
namespace {

constexpr pgfx_texture_usage attached_and_sampled = PGFX_TEXTURE_ATTACHMENT | PGFX_TEXTURE_SAMPLED;
const char* const source_2d = "layout(binding = 0) uniform sampler2D source;";

void nothing(const Canvas& canvas) {
    canvas.render([](pgfx::RenderPass&) {});
}

CASE(pass, row_zero_is_the_top_at_every_step, draws) {
    Canvas first(test, {.width = 8, .height = 6});
    Canvas second(test, {.width = 8, .height = 6});
    first.paint(first.pipeline(), rectangle({0, 0, 3, 2}, red));
    second.fill(cover("result = texture(source, color.xy);", source_2d),
                {{.texture = first.color, .sampler = test.device.create_sampler(nearest)}});
    const auto expected = [](int x, int y) { return x < 3 && y < 2 ? red : blank; };
    first.expect(expected, {}, "the drawn picture");
    second.expect(expected, {}, "the sampled picture");
}

CASE(pass, keeps_or_clears_as_asked, draws) {
    Canvas canvas(test);
    const pgfx::RenderPipeline pipeline = canvas.pipeline();
    const Box box{2, 3, 9, 7};
    canvas.keep();
    canvas.paint(pipeline, rectangle(box, red));
    canvas.expect([&](int x, int y) { return box.has(x, y) ? red : blank; }, {}, "a new target that is kept");
    const Blob written = Random().bytes(16 * 16 * 4);
    const Image before = decode_image(PGFX_FORMAT_RGBA8_UNORM, 16, written);
    canvas.color.write(written);
    canvas.paint(pipeline, rectangle(box, red));
    canvas.expect([&](int x, int y) { return box.has(x, y) ? red : before.at(x, y); }, {}, "a written target");
    canvas.pass.colors[0] = {.texture = canvas.color, .load = PGFX_LOAD_CLEAR, .clear = {{0, 0, 1, 1}}};
    canvas.paint(pipeline, rectangle(box, red));
    canvas.expect([&](int x, int y) { return box.has(x, y) ? red : blue; }, {}, "a cleared target");
}

CASE(pass, discarded_contents_read_as_zero, draws) {
    Canvas canvas(test, {.depth = PGFX_FORMAT_D32_FLOAT_S8_UINT});
    const pgfx::RenderPipeline pipeline = canvas.pipeline();
    canvas.pass.colors[0].store = PGFX_STORE_DISCARD;
    canvas.pass.depth = {.texture = canvas.depth, .store = PGFX_STORE_DISCARD, .stencil_clear = 9};
    canvas.paint(pipeline, canvas.everything(red, 0.5));
    canvas.expect_all(blank);
    canvas.expect_depth([](int, int) { return 0; });
    canvas.expect_stencil([](int, int) { return 9; });
    canvas.pass.depth = {.texture = canvas.depth, .stencil_store = PGFX_STORE_DISCARD, .stencil_clear = 9};
    canvas.paint(pipeline, canvas.everything(red, 0.5));
    canvas.expect_depth([](int, int) { return 0.5; });
    canvas.expect_stencil([](int, int) { return 0; });
}

CASE(pass, depth_and_stencil_clear_apart, draws) {
    Canvas canvas(test, {.format = PGFX_FORMAT_NONE, .depth = PGFX_FORMAT_D32_FLOAT_S8_UINT});
    const auto clear = [&](pgfx_depth_attachment attachment, double depth, int stencil) {
        attachment.texture = canvas.depth;
        canvas.pass.depth = attachment;
        nothing(canvas);
        canvas.expect_depth([&](int, int) { return depth; });
        canvas.expect_stencil([&](int, int) { return stencil; });
    };
    clear({.stencil_clear = 255}, 1, 255);
    clear({.has_clear = true, .clear = 0.25F, .stencil_load = PGFX_LOAD_KEEP}, 0.25, 255);
    clear({.load = PGFX_LOAD_KEEP, .stencil_clear = 3}, 0.25, 3);
    clear({.has_clear = true, .clear = 0}, 0, 0);
}

CASE(pass, integer_clears_are_exact, draws) {
    for (const auto& [format, value] :
         {std::pair{PGFX_FORMAT_RGBA32_UINT, Texel{0xFFFFFFFF, 0x80000001, 0x01000001, 0}},
          {PGFX_FORMAT_RGBA32_SINT, Texel{-1, INT32_MIN + 1, INT32_MAX, -16777217}}}) {
        Canvas canvas(test, {.format = format});
        canvas.pass.colors[0].clear = clear_color(format, value);
        nothing(canvas);
        canvas.expect_all(value);
    }
}

CASE(pass, no_state_leaks_into_the_next, draws) {
    Canvas canvas(test, {.depth = PGFX_FORMAT_D32_FLOAT_S8_UINT});
    const pgfx::RenderPipeline plain = canvas.pipeline();
    const pgfx::RenderPipeline masked = canvas.pipeline({}, {.colors = {{.unwritten_channels = PGFX_CHANNEL_ALL}},
                                                             .depth = {.read_only = true},
                                                             .stencil = {.enabled = true, .unwritten_bits = 0xFF}});
    test.frame([&](pgfx::Frame& frame) {
        canvas.record(frame, [&](pgfx::RenderPass& pass) {
            pass.set_pipeline(masked);
            pass.set_viewport({1, 1, 3, 3, true, 0.5F, 0.6F});
            pass.set_scissor({1, 1, 2, 2});
            canvas.draw(pass, canvas.everything());
        });
        canvas.pass.colors[0].clear = {{0, 0, 1, 1}};
        canvas.pass.depth = {.texture = canvas.depth, .has_clear = true, .clear = 0.75F, .stencil_clear = 7};
        canvas.record(frame, [&](pgfx::RenderPass& pass) {
            pass.set_pipeline(plain);
            canvas.draw(pass, rectangle({8, 0, 16, 16}, green, 0.25));
        });
    });
    canvas.expect([](int x, int) { return x < 8 ? blue : green; });
    canvas.expect_depth([](int x, int) { return x < 8 ? 0.75 : 0.25; });
    canvas.expect_stencil([](int, int) { return 7; });
}

constexpr Named<pgfx_dimension> layered[] = {{"array", PGFX_DIMENSION_2D_ARRAY}, {"cube", PGFX_DIMENSION_CUBE}};

TABLE(pass, draws_into_one_level_and_layer, layered, draws) {
    pgfx_texture_desc desc{
        .width = 16, .height = 16, .layers = 6, .levels = 3, .dimension = row.value, .usage = PGFX_TEXTURE_ATTACHMENT};
    const TextureModel color(test, desc);
    Canvas canvas(test, {.width = 8, .height = 8, .depth = PGFX_FORMAT_D32_FLOAT});
    desc.format = PGFX_FORMAT_D32_FLOAT;
    const TextureModel depth(test, desc);
    canvas.pass.colors[0] = {.texture = color.texture, .level = 1, .layer = 4};
    canvas.pass.depth = {.texture = depth.texture, .level = 1, .layer = 2};
    const Box box{1, 0, 6, 3};
    canvas.paint(canvas.pipeline(), rectangle(box, green, 0.5));
    const auto check = [&](const TextureModel& model, int layer, const Texel& drawn, const Texel& cleared) {
        for (const int level : {0, 1, 2}) {
            const int side = 16 >> level;
            test.expect_image(
                read_image(model.texture, {.level = static_cast<uint32_t>(level)}),
                [&](int x, int y) {
                    const Texel attached = box.has(x, y % side) ? drawn : cleared;
                    return level == 1 && y / side == layer ? attached : model.fetch(x, y % side, y / side, level);
                },
                text(info_of(model.desc.format).name, " level ", level));
        }
    };
    check(color, 4, green, blank);
    check(depth, 2, 0.5, 1);
}

CASE(pass, samples_one_level_while_drawing_another, draws) {
    const TextureModel model(test, {.width = 8, .height = 8, .levels = 3, .usage = attached_and_sampled});
    Canvas canvas(test);
    for (const uint32_t level : {1, 2}) {
        canvas.pass.colors[0] = {.texture = model.texture, .level = level};
        canvas.fill(cover("result = texelFetch(source, 2 * ivec2(gl_FragCoord.xy) + 1, 0);", source_2d),
                    {{.texture = model.texture,
                      .view = {.first_level = level - 1, .level_count = 1},
                      .sampler = test.device.create_sampler(nearest)}});
    }
    test.expect_image(
        read_image(model.texture, {.level = 2}), [&](int x, int y) { return model.fetch(4 * x + 3, 4 * y + 3); },
        "level 2");
}

CASE(pass, has_eight_targets_of_mixed_formats, draws) {
    constexpr pgfx_format formats[8] = {PGFX_FORMAT_RGBA8_UNORM,   PGFX_FORMAT_R32_UINT,  PGFX_FORMAT_RGBA16_FLOAT,
                                        PGFX_FORMAT_RG16_SINT,     PGFX_FORMAT_R8_UNORM,  PGFX_FORMAT_RGBA32_FLOAT,
                                        PGFX_FORMAT_RGB10A2_UNORM, PGFX_FORMAT_RGBA8_SRGB};
    const auto value = [&](int index) {
        return Texel{index + 1, index + 2, index + 3, index + 4} *
               (scalar_type_of(formats[index]) == PGFX_SCALAR_FLOAT ? 0.0625 : 1);
    };
    Canvas canvas(test);
    pgfx_render_pipeline_desc desc{};
    std::vector<pgfx::Texture> targets;
    std::string outputs = "layout(location = 0) in vec4 color;\n";
    std::string body;
    for (int index = 0; index < 8; ++index) {
        const std::string type = text(glsl_prefix(scalar_type_of(formats[index])), "vec4");
        targets.push_back(Canvas(test, {.format = formats[index]}).color);
        canvas.pass.colors[index] = {.texture = targets.back(), .clear = clear_color(formats[index], value(index) * 2)};
        desc.colors[index].format = formats[index];
        outputs += text("layout(location = ", index, ") out ", type, " result", index, ";\n");
        body += text("result", index, " = ", type, describe(value(index)), ";\n");
    }
    canvas.paint(test.pipeline({.fragment = text(outputs, "void main() {", body, "}")}, desc),
                 rectangle({0, 0, 5, 16}));
    for (int index = 0; index < 8; ++index) {
        test.expect_image(
            read_image(targets[index]),
            [&](int x, int) {
                Texel expected = value(index) * (x < 5 ? 1 : 2);
                for (double& channel : expected.channels) {
                    channel = index >= 6 ? std::min(channel, 1.0) : channel; // The last two are normalised.
                }
                return expected;
            },
            text("target ", index));
    }
}

CASE(pass, targets_may_have_gaps, draws) {
    Canvas canvas(test);
    const Canvas other(test);
    canvas.pass = {.colors = {{}, {.texture = canvas.color}, {}, {.texture = other.color}}};
    const pgfx_color_target target{.format = PGFX_FORMAT_RGBA8_UNORM};
    const Shaders shaders{.fragment = R"(
        layout(location = 0) in vec4 color;
        layout(location = 1) out vec4 first;
        layout(location = 3) out vec4 second;
        void main() { first = color; second = color.bgra; })"};
    canvas.paint(test.pipeline(shaders, {.colors = {{}, target, {}, target}}), canvas.everything(red));
    canvas.expect_all(red);
    other.expect_all(blue);
}

CASE(pass, draws_through_the_srgb_twin, draws | PGFX_FEATURE_TEXTURE_VIEWS) {
    Canvas canvas(test, {.format = PGFX_FORMAT_RGBA8_SRGB});
    const pgfx::Texture plain = test.device.create_texture(
        {.width = 16, .height = 16, .usage = PGFX_TEXTURE_ATTACHMENT | PGFX_TEXTURE_SRGB_VIEWS});
    canvas.pass.colors[0] = {.texture = plain, .format = PGFX_FORMAT_RGBA8_SRGB, .clear = {{0.5F, 0.5F, 0.5F, 0.5F}}};
    canvas.paint(canvas.pipeline(), rectangle({0, 0, 8, 16}, white * 0.2));
    test.expect_image(
        read_image(plain),
        [](int x, int) {
            const double linear = x < 8 ? 0.2 : 0.5;
            return Texel{linear_to_srgb(linear), linear_to_srgb(linear), linear_to_srgb(linear), linear};
        },
        "the stored values");
}

struct Scissor {
    const char* name;
    pgfx_rect rect;
    Box drawn;
};

constexpr Scissor scissors[] = {
    {"inside", {3, 5, 7, 2}, {3, 5, 10, 7}},
    {"one_pixel", {15, 0, 1, 1}, {15, 0, 16, 1}},
    {"empty", {4, 4, 0, 5}, {}},
    {"past_the_target", {11, 13, 1000, UINT32_MAX}, {11, 13, 16, 16}},
    {"before_the_target", {-5, -3, 8, 8}, {0, 0, 3, 5}},
    {"outside", {16, 0, 4, 4}, {}},
};

TABLE(scissor, limits_a_draw, scissors, draws) {
    Canvas canvas(test);
    canvas.pass.colors[0].clear = {{0, 0, 1, 1}};
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(test.shared_pipeline({}, PGFX_FORMAT_RGBA8_UNORM, PGFX_TOPOLOGY_TRIANGLES));
        pass.set_scissor(row.rect);
        canvas.draw(pass, canvas.everything(green));
    });
    canvas.expect([&](int x, int y) { return row.drawn.has(x, y) ? green : blue; });
}

constexpr Named<pgfx_viewport> viewports[] = {
    {"offset", {3, 5, 8, 4}},      {"past_the_target", {10, 6, 32, 64}},   {"before_the_target", {-6, -10, 16, 16}},
    {"flipped", {0, 16, 16, -16}}, {"flipped_and_offset", {2, 11, 8, -8}},
};

TABLE(viewport, maps_and_clips, viewports, draws) {
    Canvas canvas(test);
    const pgfx_viewport& viewport = row.value;
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(
            test.shared_pipeline(cover("result = color;"), PGFX_FORMAT_RGBA8_UNORM, PGFX_TOPOLOGY_TRIANGLES));
        pass.set_viewport(viewport);
        pass.draw(3);
    });
    canvas.expect([&](int x, int y) {
        const double u = (x + 0.5 - viewport.x) / viewport.width;
        const double v = (y + 0.5 - viewport.y) / viewport.height;
        return u > 0 && u < 1 && v > 0 && v < 1 ? Texel{u, v, 0, 1} : blank;
    });
}

CASE(viewport, maps_depth_to_its_range, draws) {
    Canvas canvas(test, {.width = 3, .height = 1, .depth = PGFX_FORMAT_D32_FLOAT});
    const pgfx::RenderPipeline pipeline = canvas.pipeline();
    constexpr float ranges[3][2] = {{0.25F, 0.75F}, {1, 0}, {0.5F, 0.5F}};
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(pipeline);
        for (int index = 0; index < 3; ++index) {
            pass.set_viewport({static_cast<float>(index), 0, 1, 1, true, ranges[index][0], ranges[index][1]});
            canvas.draw(pass, canvas.everything(white, 0.25));
        }
    });
    canvas.expect_depth([&](int x, int) { return ranges[x][0] + 0.25 * (ranges[x][1] - ranges[x][0]); });
}

CASE(viewport, and_scissor_outlive_a_change_of_pipeline, draws) {
    Canvas canvas(test);
    const pgfx::RenderPipeline swapped = canvas.pipeline({.fragment = fragment("result = color.bgra;")});
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_viewport({4, 0, 8, 16});
        pass.set_scissor({0, 2, 16, 3});
        pass.set_pipeline(canvas.pipeline());
        canvas.draw(pass, rectangle({0, 0, 8, 16}, red));
        pass.set_pipeline(swapped);
        canvas.draw(pass, rectangle({8, 0, 16, 16}, red));
    });
    canvas.expect([](int x, int y) { return Box{4, 2, 12, 5}.has(x, y) ? (x < 8 ? red : blue) : blank; });
}

} // namespace
} // namespace conformance
