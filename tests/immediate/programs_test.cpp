#include "studio.hpp"

#include <scratch_folder.hpp>

#include <glm/ext/matrix_transform.hpp>

namespace {

// A fragment shader that is green if the condition holds, and red if not.
std::string verdict_fragment(const std::string& declarations, const std::string& condition) {
    return "#version 330\n" + declarations + "\nout vec4 result;\nvoid main() { result = " + condition +
           " ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1); }";
}

struct Workshop : Studio {
    bool is_green() {
        return frame([&] { context.draw(everything); }) == "GGGG GGGG ";
    }

    Program use_verdict(const std::string& declarations, const std::string& condition) {
        Program program = context.create_program(place_vertex, verdict_fragment(declarations, condition));
        BOOST_TEST(program.warnings() == "");
        context.use(program);
        return program;
    }
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(programs, Workshop, *boost::unit_test::disabled())

BOOST_AUTO_TEST_CASE(the_dialects_that_people_write_all_draw) {
    const char* old_vertex = R"(
        attribute vec3 position; attribute vec3 unused; attribute vec2 corner; varying float other; varying vec2 uv;
        void main() { gl_Position = vec4(position, 1.0); uv = corner; other = 0.0; })";
    const char* old_fragment = R"(
        #ifdef GL_ES
        precision mediump float;
        #endif
        varying vec2 uv; varying vec3 never_read; uniform sampler2D texture; uniform lowp float gain;
        void main() { gl_FragColor = texture2D(texture, uv) * gain; })";
    const char* new_vertex = R"(
        layout(location = 2) in vec2 corner; in vec3 position; out Corner { float other; vec2 uv; } outputs;
        void main() { gl_Position = vec4(position, 1 + gl_InstanceID); outputs.uv = corner; })";
    const char* new_fragment = R"(// Once this wrote gl_FragColor.
        in Corner { float other; vec2 uv; }; uniform sampler2D sampler; uniform float gain; out vec4 result;
        void main() { result = texture(sampler, uv) * gain; })";
    const char* embedded_vertex = R"(
        layout(location = 0) in vec4 position; layout(location = 2) in vec2 corner; out vec2 uv;
        void main() { gl_Position = position; uv = corner; })";
    const char* embedded_fragment = R"(
        precision highp float; in vec2 uv; uniform sampler2D image; uniform float gain; out vec4 result;
        void main() { result = texture(image, uv) * gain; })";
    const std::array<const char*, 3> cases[] = {
        {"", old_vertex, old_fragment},
        {"#version 100\n", old_vertex, old_fragment},
        {"/* A licence\n#version 7 */\n # version 120\r\n", old_vertex, old_fragment},
        {"#version 150\n", new_vertex, new_fragment},
        {"\xEF\xBB\xBF#version 330 core\n", new_vertex, new_fragment},
        {"#version 460 core\n", new_vertex, new_fragment},
        {"#version 300 es\n", embedded_vertex, embedded_fragment},
        {"#version 310 es\n", embedded_vertex, embedded_fragment},
    };
    const uint32_t texels[] = {0x0000FF, 0x00FF00, 0xFF0000, 0xFFFFFF};
    context.bind_texture(0, Texture(device, {.width = 2, .height = 2, .sampler = nearest}, texels));
    for (const auto& [version, vertex, fragment] : cases) {
        BOOST_TEST_CONTEXT(version) {
            context.use(context.create_program(std::string(version) + vertex, std::string(version) + fragment));
            context.set_uniform("gain", 1.0);
            BOOST_TEST(frame([&] { context.draw(everything); }) == "RRGG BBWW ");
        }
    }
}

BOOST_AUTO_TEST_CASE(every_type_of_uniform_arrives) {
    use_verdict(R"(
        struct Light { float range; vec3 color; mat2 turn[2]; };
        uniform bool flag; uniform vec3 v; uniform int i; uniform uvec2 u; uniform bvec2 flags;
        uniform mat3 m; uniform mat2x3 narrow; uniform float weights[3]; uniform vec2 points[3]; uniform Light lights[2];
        layout(std140) uniform Open { float open; };
        layout(std140, row_major) uniform Named { float pad; mat2x3 rows; } instance;)",
                R"(flag && v == vec3(1, 2, 3) && i == -4 && u == uvec2(5, 4000000000u) && flags == bvec2(false, true) &&
        m == mat3(1, 2, 3, 4, 5, 6, 7, 8, 9) && narrow[1] == vec3(4, 5, 6) && weights[0] == 0.5 && weights[2] == 7 &&
        points[0] == vec2(0) && points[2] == vec2(3, 4) && lights[1].color == vec3(9, 8, 7) && lights[0].range == 0 &&
        lights[1].turn[1] == mat2(1, 2, 3, 4) && open == 2 && instance.rows[1] == vec3(4, 5, 6))");
    BOOST_TEST(!is_green());
    context.set_uniform("flag", true);
    context.set_uniform("v", {1, 2, 3});
    context.set_uniform("i", -4);
    context.set_uniform("u", std::array{5U, 4000000000U});
    context.set_uniform("flags", glm::ivec2(0, 1));
    context.set_uniform("m", glm::mat3(1, 2, 3, 4, 5, 6, 7, 8, 9));
    context.set_uniform("narrow", glm::mat2x3(1, 2, 3, 4, 5, 6));
    context.set_uniform("weights", {0.5F, 1, 2});
    context.set_uniform("weights[2]", 7.0F);
    context.set_uniform("points[1]", std::vector<glm::vec2>{{1, 2}, {3, 4}});
    context.set_uniform("lights[1].color", Vec3(9, 8, 7));
    context.set_uniform("lights[1].turn[1]", {1, 2, 3, 4});
    context.set_uniform("open", 2.0);
    context.set_uniform("Named.rows", {1, 2, 3, 4, 5, 6});
    BOOST_TEST(is_green());
}

BOOST_AUTO_TEST_CASE(a_uniform_starts_at_its_initialiser) {
    use_verdict(R"(struct S { int i; vec2 v; };
        uniform float f = 1.5; uniform bool b = true; uniform mat2 m = mat2(1, 2, 3, 4); uniform S s = S(-3, vec2(4, 5));
        uniform vec2 a[2] = vec2[](vec2(1, 2), vec2(3, 4)); uniform float zero;)",
                "f == 1.5 && b && m[1] == vec2(3, 4) && s.i == -3 && s.v.y == 5 && a[1] == vec2(3, 4) && zero == 0");
    BOOST_TEST(is_green());
}

BOOST_AUTO_TEST_CASE(samplers_may_lie_in_a_struct_or_name_their_unit) {
    use_verdict(R"(struct Material { sampler2D diffuse; float shine; sampler2D specular; };
        uniform Material material; layout(binding = 9) uniform sampler2D fixed_unit;)",
                R"(texture(material.diffuse, vec2(0)).r == 1 && texture(material . specular, vec2(0)).b == 1 &&
        material.shine == 32 && texture(fixed_unit, vec2(0)).g == 1)");
    context.bind_texture(0, Texture::solid(device, red));
    context.bind_texture(5, Texture::solid(device, blue));
    context.bind_texture(9, Texture::solid(device, green));
    context.set_uniform("material.specular", 5);
    context.set_uniform("material.shine", 32.0F);
    BOOST_TEST(is_green());
}

BOOST_AUTO_TEST_CASE(both_stages_see_a_uniform_and_a_texture_that_both_declare) {
    const char* vertex = R"(#version 330
        in vec4 position; uniform vec3 pad; uniform float shared_value; uniform sampler2D image; flat out float seen;
        void main() { gl_Position = position; seen = pad.x + shared_value + textureLod(image, vec2(0), 0).r; })";
    context.use(context.create_program(
        vertex, verdict_fragment("uniform sampler2D image; uniform float shared_value; flat in float seen;",
                                 "seen == 4 && shared_value == 3 && texture(image, vec2(0)).r == 1")));
    context.bind_texture(0, Texture::solid(device, red));
    context.set_uniform("shared_value", 3.0F);
    BOOST_TEST(is_green());
}

// A shear that adds 2 y to x, and doubles z.
BOOST_AUTO_TEST_CASE(the_normal_matrix_is_the_inverse_transpose_of_the_model) {
    context.model({1, 0, 0, 0, 2, 1, 0, 0, 0, 0, 2, 0, 7, 7, 7, 1});
    for (const std::string type : {"mat3", "mat4"}) {
        context.use(
            context.create_program("in vec4 position; void main() { gl_Position = position; }",
                                   verdict_fragment("uniform " + type + " normalMatrix;",
                                                    "mat3(normalMatrix) == mat3(1, -2, 0, 0, 1, 0, 0, 0, 0.5)")));
        BOOST_TEST(is_green(), type);
    }
}

BOOST_AUTO_TEST_CASE(the_later_of_a_fed_matrix_and_one_set_by_name_holds) {
    const glm::mat4 to_the_right = glm::translate(glm::mat4(1), {1, 0, 0});
    const auto draws = [&] { fill(everything, red); };
    context.model(glm::inverse(to_the_right));
    context.set_uniform("model", to_the_right);
    BOOST_TEST(frame(draws) == "..RR ..RR ");
    paint.relink(place_vertex, paint_fragment);
    BOOST_TEST(frame(draws) == "..RR ..RR ");
    context.model(identity);
    paint.relink(place_vertex, paint_fragment);
    BOOST_TEST(frame(draws) == "RRRR RRRR ");
}

BOOST_AUTO_TEST_CASE(a_relink_takes_effect_on_the_next_draw_and_keeps_the_values) {
    BOOST_TEST(frame([&] {
                   fill(band(-1, 0), red);
                   paint.relink(place_vertex, "uniform float first; uniform vec4 color;"
                                              "void main() { gl_FragColor = color.gbra + first; }");
                   context.draw(band(0, 1));
               }) == "RRBB RRBB ");
    // Another type is another uniform, and one that was never set follows its new initialiser.
    paint.relink(place_vertex,
                 verdict_fragment("uniform ivec4 color; uniform float first = 2;", "color.r == 0 && first == 2"));
    BOOST_TEST(is_green());
}

BOOST_AUTO_TEST_CASE(a_failed_relink_gives_the_line_and_leaves_the_old_program) {
    context.set_uniform("color", green);
    const auto check = [&](const char* fragment, const char* part) {
        check_refused([&] { paint.relink(place_vertex, fragment); }, "link_failed", part);
    };
    check("// One\n#version 120\nvoid main() {\n    gl_FragColor = oops;\n}", "<fragment>:4: error: 'oops'");
    check("\nbad", "<fragment>:2: error");
    check("varying vec2 other; void main() { gl_FragColor = other.xyxy; }", "no output for the input other");
    check("varying vec3 uv; void main() { gl_FragColor = uv.xyzz; }", "the input uv has another type");
    check("uniform vec4 model; void main() { gl_FragColor = model; }", "the uniform model has another type");
    check("uniform vec4 many[5000]; void main() { gl_FragColor = many[0]; }", "65536 bytes");
    check("#version 430\nbuffer B { vec4 v; }; out vec4 o; void main() { o = v; }", "storage buffers");
    check("#version 430\nwriteonly uniform image2D i; void main() {}", "the uniform i is not supported");
    // This one compiles, and only a pipeline shows that it can't draw.
    BOOST_TEST(refusal([&] {
                   paint.relink(place_vertex, "#version 330\nout ivec4 o; void main() { o = ivec4(1); }");
               }) != "accepted");
    BOOST_TEST(is_green());
}

BOOST_AUTO_TEST_CASE(a_program_comes_from_files_with_includes_and_defines) {
    const ScratchFolder folder;
    folder.write("part.glsl", "uniform vec4 color = vec4(0, GREEN, 0, 1);");
    const std::string path =
        folder.write("a.fs", "#version 120\n#include \"part.glsl\"\nvoid main() { gl_FragColor = color; }");
    const pgfx_field define{"GREEN", "1"};
    context.use(
        context.create_program(place_vertex, Source({.path = path.c_str(), .defines = &define, .define_count = 1})));
    BOOST_TEST(is_green());
}

BOOST_AUTO_TEST_SUITE_END()
