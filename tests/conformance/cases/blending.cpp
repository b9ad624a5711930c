// Blend factors and operations, and write masks.
#include "support/case.hpp"
#include "support/coverage.hpp"

namespace conformance {
namespace {

// A blend in 8 bits may round each of its two products.
constexpr Tolerance blended{.steps = 2};
constexpr Texel constant{0.2, 0.4, 0.6, 0.8};

Texel factor(pgfx_blend_factor which, const Texel& source, const Texel& destination) {
    if (which == PGFX_FACTOR_SOURCE_ALPHA_SATURATE) {
        const double least = std::min(source[3], 1 - destination[3]);
        return {least, least, least, 1};
    }
    // From ZERO on they come in pairs: a value, then one minus it.
    const Texel values[] = {blank, source, destination, white * source[3], white * destination[3], constant};
    const uint32_t index = which - PGFX_FACTOR_ZERO;
    return index % 2 == 0 ? values[index / 2] : white - values[index / 2];
}

double blend(const pgfx_blend_equation& equation, size_t channel, const Texel& source, const Texel& destination) {
    const double incoming = source[channel] * factor(equation.source, source, destination)[channel];
    const double stored = destination[channel] * factor(equation.destination, source, destination)[channel];
    switch (equation.op) {
    case PGFX_BLEND_SUBTRACT:
        return incoming - stored;
    case PGFX_BLEND_REVERSE_SUBTRACT:
        return stored - incoming;
    case PGFX_BLEND_MIN:
        return std::min(source[channel], destination[channel]);
    case PGFX_BLEND_MAX:
        return std::max(source[channel], destination[channel]);
    default:
        return incoming + stored;
    }
}

// Blends a random colour onto each of 64 others.
void check_blend(Test& test, pgfx_color_target target, pgfx_format format = PGFX_FORMAT_RGBA8_UNORM) {
    Canvas canvas(test, {.width = 8, .height = 8, .format = format});
    Random random;
    const Blob stored = random.bytes(256);
    const Image before = decode_image(format, 8, stored);
    const Image sources = make_image(8, 8, [&](int, int) { return random_color(random); });
    Points points;
    for (int index = 0; index < 64; ++index) {
        points =
            std::move(points) + rectangle({index % 8, index / 8, index % 8 + 1, index / 8 + 1}, sources.texels[index]);
    }
    canvas.color.write(stored);
    canvas.keep();
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_blend_constant(0.2F, 0.4F, 0.6F, 0.8F);
        pass.set_pipeline(canvas.pipeline({}, {.colors = {target}}));
        canvas.draw(pass, points);
    });
    canvas.expect(
        [&](int x, int y) {
            Texel result = before.at(x, y);
            for (size_t channel = 0; channel < 4; ++channel) {
                const double mixed = target.blend == 0 ? sources.at(x, y)[channel]
                                                       : blend(channel < 3 ? target.color : target.alpha, channel,
                                                               sources.at(x, y), before.at(x, y));
                result[channel] =
                    (target.unwritten_channels >> channel & 1) != 0 ? result[channel] : std::clamp(mixed, 0.0, 1.0);
            }
            return result;
        },
        target.blend != 0 ? blended : Tolerance{});
}

constexpr Named<pgfx_blend_factor> factors[] = {
    {"zero", PGFX_FACTOR_ZERO},
    {"one", PGFX_FACTOR_ONE},
    {"source", PGFX_FACTOR_SOURCE},
    {"one_minus_source", PGFX_FACTOR_ONE_MINUS_SOURCE},
    {"destination", PGFX_FACTOR_DESTINATION},
    {"one_minus_destination", PGFX_FACTOR_ONE_MINUS_DESTINATION},
    {"source_alpha", PGFX_FACTOR_SOURCE_ALPHA},
    {"one_minus_source_alpha", PGFX_FACTOR_ONE_MINUS_SOURCE_ALPHA},
    {"destination_alpha", PGFX_FACTOR_DESTINATION_ALPHA},
    {"one_minus_destination_alpha", PGFX_FACTOR_ONE_MINUS_DESTINATION_ALPHA},
    {"constant", PGFX_FACTOR_CONSTANT},
    {"one_minus_constant", PGFX_FACTOR_ONE_MINUS_CONSTANT},
    {"source_alpha_saturate", PGFX_FACTOR_SOURCE_ALPHA_SATURATE},
};

// The row's factor is the colour's source. Others fill the other three places, so the table has each in each.
TABLE(blend, factor, factors, draws) {
    const auto later = [&](ptrdiff_t rows) { return factors[(&row - factors + rows) % std::ssize(factors)].value; };
    check_blend(test, {.blend = true, .color = {row.value, later(5)}, .alpha = {later(3), later(9)}});
}

constexpr Named<pgfx_blend_op> operations[] = {{"add", PGFX_BLEND_ADD},
                                               {"subtract", PGFX_BLEND_SUBTRACT},
                                               {"reverse_subtract", PGFX_BLEND_REVERSE_SUBTRACT},
                                               {"min", PGFX_BLEND_MIN},
                                               {"max", PGFX_BLEND_MAX}};

TABLE(blend, operation, operations, draws) {
    const pgfx_blend_op next = operations[(&row - operations + 1) % std::ssize(operations)].value;
    check_blend(test, {.blend = true,
                       .color = {PGFX_FACTOR_SOURCE_ALPHA, PGFX_FACTOR_CONSTANT, row.value},
                       .alpha = {PGFX_FACTOR_ONE, PGFX_FACTOR_CONSTANT, next}});
}

constexpr pgfx_blend_equation over{PGFX_FACTOR_SOURCE_ALPHA, PGFX_FACTOR_ONE_MINUS_SOURCE_ALPHA};

constexpr Named<pgfx_channels> masks[] = {{"red", PGFX_CHANNEL_RED},
                                          {"green", PGFX_CHANNEL_GREEN},
                                          {"blue", PGFX_CHANNEL_BLUE},
                                          {"alpha", PGFX_CHANNEL_ALPHA},
                                          {"all", PGFX_CHANNEL_ALL}};

TABLE(blend, unwritten, masks, draws) {
    check_blend(test, {.blend = true, .color = over, .alpha = over, .unwritten_channels = row.value});
    check_blend(test, {.unwritten_channels = row.value}, PGFX_FORMAT_BGRA8_UNORM);
    check_blend(test, {.unwritten_channels = row.value}, PGFX_FORMAT_RGB10A2_UNORM);
}

CASE(blend, srgb_blends_in_linear_light, draws) {
    check_blend(test, {.blend = true, .color = over, .alpha = over}, PGFX_FORMAT_RGBA8_SRGB);
}

CASE(blend, only_normalised_targets_clamp_the_source, draws) {
    const pgfx_blend_equation equation{PGFX_FACTOR_CONSTANT, PGFX_FACTOR_ONE};
    for (const auto& [format, expected] : {std::pair{PGFX_FORMAT_RGBA8_UNORM, Texel{0.6, 0.4, 0.6, 0.6}},
                                           {PGFX_FORMAT_RGBA16_FLOAT, Texel{1, -0.2, 0.8, 0.6}}}) {
        Canvas canvas(test, {.format = format});
        canvas.pass.colors[0].clear = {{0.4F, 0.4F, 0.4F, 0.4F}};
        canvas.render([&](pgfx::RenderPass& pass) {
            pass.set_pipeline(canvas.pipeline({}, {.colors = {{.blend = true, .color = equation, .alpha = equation}}}));
            pass.set_blend_constant(0.2F, 0.2F, 2, 0.2F);
            canvas.draw(pass, canvas.everything({3, -3, 0.2, 1}));
        });
        canvas.expect_all(expected, blended, info_of(format).name);
    }
}

CASE(blend, the_constant_starts_at_zero_and_changes_between_draws, draws) {
    Canvas canvas(test, {.width = 3, .height = 1});
    const pgfx_blend_equation equation{PGFX_FACTOR_CONSTANT};
    const pgfx::RenderPipeline pipeline =
        canvas.pipeline({}, {.colors = {{.blend = true, .color = equation, .alpha = equation}}});
    for (int round = 0; round < 2; ++round) {
        canvas.render([&](pgfx::RenderPass& pass) {
            pass.set_pipeline(pipeline);
            for (int x = 0; x < 3; ++x) {
                canvas.draw(pass, rectangle({x, 0, x + 1, 1}));
                const float next = 0.2F * static_cast<float>(x + 1);
                pass.set_blend_constant(next, next, next, next);
            }
        });
        canvas.expect([](int x, int) { return white * (0.2 * x); });
    }
}

CASE(blend, each_target_has_its_own_state, draws | PGFX_FEATURE_INDEPENDENT_BLEND) {
    Canvas canvas(test);
    const Canvas second(test);
    const Canvas third(test);
    const pgfx_clear_color grey{{0.4F, 0.4F, 0.4F, 0.4F}};
    canvas.pass = {.colors = {{.texture = canvas.color, .clear = grey},
                              {.texture = second.color, .clear = grey},
                              {.texture = third.color, .clear = grey}}};
    pgfx_render_pipeline_desc desc{
        .colors = {{.unwritten_channels = PGFX_CHANNEL_GREEN}, additive, {.blend = true, .color = over}}};
    desc.colors[1].format = desc.colors[2].format = PGFX_FORMAT_RGBA8_UNORM;
    canvas.paint(canvas.pipeline({.fragment = R"(
        layout(location = 0) in vec4 color;
        layout(location = 0) out vec4 results[3];
        void main() { results[0] = color; results[1] = color; results[2] = vec4(1, 1, 1, 0.6); })"},
                                 desc),
                 canvas.everything(white * 0.2));
    canvas.expect_all({0.2, 0.4, 0.2, 0.2}, {}, "the masked target");
    second.expect_all(white * 0.6, blended, "the additive target");
    third.expect_all({0.76, 0.76, 0.76, 0.6}, blended, "the target that blends by its own alpha");
}

} // namespace
} // namespace conformance
