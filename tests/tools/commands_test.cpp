// `polygfx shader` and `backends`, the help, and what every command does with its output file.
#include "comma_locale.hpp"
#include "harness.hpp"

#include <filesystem>
#include <map>

namespace pgfx::tools::test {
namespace {

// Each has an interface that takes some care to match: integers, matrices, blocks, shared locations, patches.
const std::map<std::string, std::string> shaders = {
    {"a.vert", R"(#version 450
        layout(location = 0) in mat4 transform;
        layout(location = 5) in uvec2 ids;
        layout(location = 0) out vec2 uv;
        layout(location = 0, component = 2) out float fog;
        layout(location = 3) out uint id;
        struct Light { ivec2 cells[2]; mat2x3 frame; };
        out Block { layout(location = 9) float late; layout(location = 4) Light light; };
        void main() { gl_Position = transform[3]; uv = transform[0].xy; fog = 1.0; id = ids.y; })"},
    {"a.tesc", R"(#version 450
        layout(vertices = 3) out;
        layout(location = 1) in vec3 point[];
        layout(location = 0) out vec3 moved[];
        layout(location = 3) out Corner { vec2 edges[2]; } corners[];
        layout(location = 2) patch out int material;
        void main() { moved[gl_InvocationID] = point[gl_InvocationID]; material = 7; gl_TessLevelOuter[0] = 2.0; })"},
    {"a.tese", R"(#version 450
        layout(triangles) in;
        layout(location = 0) in vec3 moved[];
        layout(location = 2) patch in int material;
        layout(location = 3) patch in mat2 turns[2];
        layout(location = 1) out vec4 tint;
        void main() { gl_Position = vec4(moved[2] * gl_TessCoord, 1.0); tint = vec4(material); })"},
    {"a.frag", R"(#version 450
        layout(constant_id = 4) const int bias = -3;
        layout(set = 1, binding = 2) uniform samplerCube sky;
        layout(push_constant) uniform Push { vec4 first; float second; };
        layout(location = 0) in vec3 direction;
        layout(location = 1) flat in ivec2 cell;
        layout(location = 2) in Layer { vec2 uv; flat uint number; } layers[2];
        layout(location = 0) out vec3 color;
        layout(location = 2) out int id;
        void main() { color = texture(sky, direction).rgb * second; id = cell.x + bias; })"},
    {"a.comp", R"(#version 450
        layout(local_size_x = 8, local_size_y = 4) in;
        layout(binding = 0) buffer Totals { uint total; };
        void main() { atomicAdd(total, 1u); })"},
};

JsonNode entry_point_of(const Words& arguments) {
    Words words = {"shader", "--json"};
    words.insert(words.end(), arguments.begin(), arguments.end());
    return polygfx(words).json()["entry_points"].at(0);
}

void check_every_stage_compiles(const std::string& backend) {
    Words stages;
    for (const auto& [file, source] : shaders) {
        write_text(file, source);
        stages.emplace_back(entry_point_of({file, "--backend", backend})["stage"].text());
    }
    BOOST_CHECK(stages == Words({"compute", "fragment", "tess_control", "tess_evaluation", "vertex"}));
}

Outcome run_shader(const std::string& file, const std::string& contents) {
    write_text(file, contents);
    return polygfx({"shader", file, "--backend", "mock", "-o", "out.spv"});
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(commands, Scratch)

BOOST_AUTO_TEST_CASE(shader_compiles_every_stage_on_software, *needs("software")) {
    check_every_stage_compiles("software");
}

BOOST_AUTO_TEST_CASE(shader_compiles_every_stage_on_vulkan, *needs("vulkan")) {
    check_every_stage_compiles("vulkan");
}

BOOST_AUTO_TEST_CASE(shader_gives_the_interface_of_glsl_and_of_its_spirv) {
    BOOST_REQUIRE_EQUAL(run_shader("a.frag", shaders.at("a.frag")).status, 0);
    for (const char* file : {"a.frag", "out.spv"}) {
        const JsonNode entry = entry_point_of({file, "--backend", "mock"});
        const JsonNode sky = entry["bindings"].at(0);
        BOOST_CHECK_EQUAL(entry["inputs"].at(1)["type"].text(), "ivec2");
        BOOST_CHECK_EQUAL(entry["outputs"].at(1)["location"].integer(), 2);
        BOOST_CHECK_EQUAL(entry["constants"].at(0)["default"].number(), -3);
        BOOST_CHECK_EQUAL(entry["push_constant_bytes"].integer(), 20);
        BOOST_CHECK(sky["name"].text() == "sky" && sky["group"].integer() == 1 && sky["binding"].integer() == 2);
        BOOST_CHECK(sky["kind"].text() == "texture_sampler" && sky["dimension"].text() == "cube");
    }
}

BOOST_AUTO_TEST_CASE(shader_takes_a_stage_macros_and_include_folders) {
    write_text("include/size.glsl", "layout(local_size_x = WIDTH, local_size_y = HEIGHT) in;\n");
    write_text("kernel.txt", "#version 450\n#include <size.glsl>\nvoid main() {}\n");
    const JsonNode size = entry_point_of({"-D", "WIDTH=12", "-DHEIGHT", "-I", "include", "kernel.txt", "--stage",
                                          "comp", "--backend", "mock"})["workgroup_size"];
    BOOST_CHECK(size.at(0).integer() == 12 && size.at(1).integer() == 1);
}

BOOST_AUTO_TEST_CASE(shader_names_the_file_and_the_cause) {
    BOOST_REQUIRE_EQUAL(run_shader("a.comp", shaders.at("a.comp")).status, 0);
    const std::string module = read_text("out.spv");
    std::filesystem::remove("out.spv");
    check_refusal(run_shader("cut.spv", module.substr(0, module.size() - 8)), 1, {"cut.spv: "});
    check_refusal(run_shader("odd.spv", module.substr(0, 21)), 1, {"odd.spv: "});
    check_refusal(run_shader("empty.spv", ""), 1, {"empty.spv: "});
    check_refusal(run_shader("typo.frag", "#version 450\n\nvoid main() { dicsard; }\n"), 1, {"typo.frag:3", "dicsard"});
    check_refusal(
        run_shader("wide.comp", "#version 450\nlayout(binding = 0) buffer B { double x; };\nvoid main() { x *= x; }\n"),
        1, {"wide.comp: unsupported", "Float64"});
    check_refusal(polygfx({"shader", "gone.vert"}), 1, {"gone.vert: ", "No such file"});
    BOOST_CHECK(!std::filesystem::exists("out.spv"));
}

BOOST_AUTO_TEST_CASE(backends_describes_a_plugin_by_name_or_by_path) {
    write_text("plugins/polygfx-backend-mock.so", read_text(POLYGFX_MOCK_PLUGIN));
    for (const std::string backend : {"mock", "./plugins/polygfx-backend-mock.so"}) {
        const JsonNode list = polygfx({"backends", "--backend", backend, "--json"}).json();
        BOOST_REQUIRE_EQUAL(list.size(), 1);
        const JsonNode mock = list.at(0);
        BOOST_CHECK(mock["name"].text() == "mock" && mock["usable"].boolean_or(false) && mock["reason"].text().empty());
        BOOST_CHECK(
            std::filesystem::equivalent(mock["path"].text(), backend == "mock" ? POLYGFX_MOCK_PLUGIN : backend));
        BOOST_CHECK_EQUAL(mock["adapters"].at(0)["kind"].text(), "test");
        BOOST_CHECK_EQUAL(mock["features"].at(0).text(), "draw");
    }
    BOOST_CHECK(polygfx({"backends"}).output.find("polygfx-backend-mock.so") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(no_command_writes_over_its_input) {
    write_text("a.comp", shaders.at("a.comp"));
    save_png("a.png", Image({1, 1}));
    save_png("b.png", Image({1, 1}));
    check_refusal(polygfx({"shader", "a.comp", "--backend", "mock", "-o", "./a.comp"}), 2,
                  {"replace the input, a.comp"});
    check_refusal(polygfx({"compare", "a.png", "b.png", "-o", "a.png"}), 2, {"replace the input, a.png"});
    check_refusal(polygfx({"compare", "a.png", "b.png", "-o", "b.png"}), 2, {"replace the input, b.png"});
    BOOST_CHECK_EQUAL(read_text("a.comp"), shaders.at("a.comp"));
}

// The shell has the file open, so what it writes before and after must stay.
BOOST_AUTO_TEST_CASE(standard_output_gets_the_file_in_place_and_no_report) {
    write_text("a.comp", shaders.at("a.comp"));
    save_png("a.png", Image({1, 1}));
    for (Words command : {Words{"render", "--backend", "mock", "--size", "8x8"},
                          Words{"shader", "a.comp", "--backend", "mock"}, Words{"compare", "a.png", "a.png"}}) {
        command.insert(command.end(), {"-o", "out"});
        BOOST_REQUIRE_EQUAL(polygfx(command).status, 0);
        for (const char* path : {"/dev/stdout", "/dev/fd/1"}) {
            command.back() = path;
            Words words = polygfx_words(command);
            words.insert(words.begin(), {"sh", "-c", R"(echo before && "$@" && echo after)", "sh"});
            BOOST_CHECK_MESSAGE(Process(words).finish().output == "before\n" + read_text("out") + "after\n",
                                command[0] << " -o " << path);
        }
    }
}

BOOST_AUTO_TEST_CASE(an_output_that_is_a_link_is_followed_even_to_a_new_file) {
    std::filesystem::create_directory("links");
    std::filesystem::create_symlink("../new.txt", "links/out");
    for (const char* contents : {"first", "second"}) {
        write_text("links/out", contents);
        BOOST_CHECK(std::filesystem::is_symlink("links/out"));
        BOOST_CHECK_EQUAL(read_text("new.txt"), contents);
    }
    std::filesystem::create_symlink("loop", "loop");
    BOOST_CHECK_THROW(write_text("loop", ""), std::runtime_error);
}

BOOST_AUTO_TEST_CASE(a_decimal_comma_changes_no_json) {
    const pgfx::test::CommaLocale locale;
    BOOST_CHECK_EQUAL(pgfx::test::CommaLocale::decimal_point(), ",");
    BOOST_CHECK_EQUAL(JsonNode::parse("1234.5").number(), 1234.5);
    const std::string written = Json(std::vector{Json(1234.5), Json::exact(0.1), Json(65536)}).line();
    BOOST_CHECK_EQUAL(written, "[1234.5, 0.1, 65536]");
}

BOOST_AUTO_TEST_CASE(every_command_has_help) {
    const std::string overview = polygfx({"--help"}).output;
    for (const char* command : {"render", "backends", "shader", "compare", "bench", "replay", "conformance"}) {
        const Outcome outcome = polygfx({command, "--help"});
        BOOST_CHECK_MESSAGE(outcome.status == 0 && outcome.output.find("--json") != std::string::npos, command);
        BOOST_CHECK(overview.find(command) != std::string::npos);
    }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::tools::test
