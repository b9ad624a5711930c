// What the generated text must not depend on. The conformance suite checks what it computes.
#include "comma_locale.hpp"
#include "glsl/translate.hpp"

#include <polygfx/glsl.hpp>
#include <polygfx/sdk/error.hpp>

#include <boost/test/unit_test.hpp>

namespace {

namespace glsl = pgfx::opengl::glsl;

// Every name that an author chose holds "mine".
constexpr const char* vertex = R"(#version 450
    layout(location = 0) in vec4 mine_position;
    layout(location = 0) out MineLink { vec2 mine_uv; flat int mine_number; } mine_link;
    layout(push_constant) uniform MineConstants { layout(offset = 4) float mine_scales[3]; };
    void main() {
        gl_Position = mine_position * mine_scales[gl_InstanceIndex] * 0.375;
        mine_link.mine_uv = unpackHalf2x16(gl_VertexIndex);
        mine_link.mine_number = findMSB(gl_VertexIndex);
    })";

constexpr const char* fragment = R"(#version 450
    struct MinePair { float mine_first; vec3 mine_second; };
    layout(constant_id = 0) const float mine_constant = 1.5;
    layout(location = 0) in vec2 mine_uv;
    layout(location = 0) out vec4 mine_result;
    layout(binding = 0) uniform MineBlock { layout(offset = 64) MinePair mine_pairs[2]; } mine_block;
    layout(binding = 1) uniform texture2D mine_texture;
    layout(binding = 2) uniform sampler mine_sampler;
    float mine_function(MinePair mine_pair) { return mine_pair.mine_first * mine_constant; }
    void main() {
        vec4 mine_local = texture(sampler2D(mine_texture, mine_sampler), mine_uv);
        mine_result = mine_local * mine_function(mine_block.mine_pairs[1]);
    })";

std::string translate(uint32_t version, const char* fragment_source = fragment) {
    const auto first = pgfx::glsl::compile({.source = vertex, .stage = PGFX_STAGE_VERTEX}).code;
    const auto second = pgfx::glsl::compile({.source = fragment_source, .stage = PGFX_STAGE_FRAGMENT}).code;
    const std::string_view bytes(reinterpret_cast<const char*>(first.data()), first.size() * 4);
    BOOST_REQUIRE(bytes.find("mine_position") != std::string::npos);
    const glsl::Stage stages[] = {{PGFX_STAGE_VERTEX, first, "main"}, {PGFX_STAGE_FRAGMENT, second, "main"}};
    std::string text;
    for (const glsl::Source& source : glsl::translate({.version = version}, stages, 1).sources) {
        text += source.text;
    }
    return text;
}

} // namespace

BOOST_AUTO_TEST_SUITE(generated_glsl)

BOOST_AUTO_TEST_CASE(holds_none_of_the_authors_names) {
    for (const uint32_t version : {330, 450}) {
        const std::string text = translate(version);
        BOOST_CHECK_MESSAGE(text.find("mine") == std::string::npos && text.find("Mine") == std::string::npos, text);
    }
}

BOOST_AUTO_TEST_CASE(at_330_uses_no_extension_and_refuses_what_needs_one) {
    const std::string text = translate(330);
    BOOST_CHECK_MESSAGE(text.starts_with("#version 330\n") && text.find("GL_") == std::string::npos, text);
    const char* early = "#version 450\nlayout(early_fragment_tests) in; void main() { discard; }";
    const auto is_unsupported = [](const pgfx::sdk::Error& error) { return error.result() == PGFX_ERROR_UNSUPPORTED; };
    BOOST_CHECK_EXCEPTION(translate(330, early), pgfx::sdk::Error, is_unsupported);
}

BOOST_AUTO_TEST_CASE(has_a_fragment_shader_even_if_the_pipeline_has_none) {
    const auto code = pgfx::glsl::compile({.source = vertex, .stage = PGFX_STAGE_VERTEX}).code;
    const glsl::Stage stages[] = {{PGFX_STAGE_VERTEX, code, "main"}};
    const std::vector<glsl::Source> sources = glsl::translate({}, stages, 1).sources;
    BOOST_CHECK_EQUAL(std::ranges::count(sources, PGFX_STAGE_FRAGMENT, &glsl::Source::stage), 1);
}

BOOST_AUTO_TEST_CASE(is_the_same_with_a_decimal_comma) {
    const std::string plain = translate(450);
    const pgfx::test::CommaLocale locale;
    BOOST_CHECK_EQUAL(pgfx::test::CommaLocale::decimal_point(), ",");
    const std::string german = translate(450);
    BOOST_CHECK_EQUAL(german, plain);
    BOOST_CHECK(german.find("0.375") != std::string::npos);
}

BOOST_AUTO_TEST_SUITE_END()
