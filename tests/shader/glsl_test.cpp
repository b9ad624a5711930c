#include "modules.hpp"

#include <scratch_folder.hpp>

#include <boost/test/unit_test.hpp>

#include <future>

namespace glsl = pgfx::glsl;

namespace {

std::string errors_of(const pgfx_glsl_desc& desc) {
    try {
        glsl::compile(desc);
        return "compiled";
    } catch (const glsl::Error& error) {
        return error.what();
    }
}

void check_error(const pgfx_glsl_desc& desc, const std::string& start, std::string_view part) {
    const std::string text = errors_of(desc);
    BOOST_TEST((text.starts_with(start) && text.find(part) != std::string::npos),
               text << " is not " << start << "..." << part);
}

// The shaders below compute their workgroup's width, which makes a macro's value visible.
uint32_t width_of(const pgfx_glsl_desc& desc) {
    return load(glsl::compile(desc).code).entry_points()[0]->info.workgroup_size[0];
}

const std::string use_width = "layout(local_size_x = WIDTH) in;\nvoid main() {}\n";
constexpr const char* empty_shader = "#version 450\nvoid main() {}";

} // namespace

BOOST_FIXTURE_TEST_SUITE(glsl_compiler, ScratchFolder)

BOOST_AUTO_TEST_CASE(the_library_gives_its_abi_version) {
    BOOST_CHECK_EQUAL(pgfx_glsl_abi_version(), PGFX_ABI_VERSION);
}

BOOST_AUTO_TEST_CASE(the_stage_follows_the_file_name) {
    const struct {
        const char* path;
        const char* layout;
        pgfx_stages stage;
    } cases[] = {{"a.vert", "", PGFX_STAGE_VERTEX},
                 {"a.tesc", "layout(vertices = 3) out;", PGFX_STAGE_TESS_CONTROL},
                 {"a.tese.glsl", "layout(triangles) in;", PGFX_STAGE_TESS_EVALUATION},
                 {"a.vert.FRAG", "", PGFX_STAGE_FRAGMENT},
                 {"a.comp", "", PGFX_STAGE_COMPUTE}};
    for (const auto& [path, layout, stage] : cases) {
        const std::string source = std::string("#version 450\n") + layout + "void main() {}";
        const glsl::Output output = glsl::compile({.source = source.c_str(), .path = path});
        BOOST_TEST(output.stage == stage);
        BOOST_TEST(output.warnings == "");
        BOOST_TEST(load(output.code).entry_points()[0]->info.stage == stage);
    }
    check_error({.source = empty_shader, .path = "a.glsl"}, "a.glsl: error: ", ".vert");
}

BOOST_AUTO_TEST_CASE(the_entry_point_takes_the_given_name) {
    const Words code = glsl::compile({.source = empty_shader, .stage = PGFX_STAGE_VERTEX, .entry_point = "place"}).code;
    BOOST_TEST(load(code).entry_points()[0]->info.name == std::string("place"));
}

BOOST_AUTO_TEST_CASE(defines_are_macros_and_leave_the_line_numbers_alone) {
    const pgfx_field defines[] = {{"WIDTH", "(6 + FLAG)"}, {"FLAG", nullptr}};
    std::string source = "#version 450\n" + use_width;
    pgfx_glsl_desc desc{.source = source.c_str(), .path = "a.comp", .defines = defines, .define_count = 2};
    BOOST_TEST(width_of(desc) == 7U);
    source += "float x = missing;\n";
    desc.source = source.c_str();
    BOOST_TEST(errors_of(desc) == "a.comp:4: error: 'missing' : undeclared identifier");
}

BOOST_AUTO_TEST_CASE(a_define_stays_one_macro) {
    for (const pgfx_field& define :
         {pgfx_field{"A B", "1"}, {"", "1"}, {"1A", "1"}, {"A", "1\nint x;"}, {"A", "1\\"}, {nullptr, "1"}}) {
        check_error({.source = empty_shader, .path = "a.vert", .defines = &define, .define_count = 1},
                    "a.vert: error: ", "define");
    }
}

BOOST_AUTO_TEST_CASE(an_include_is_found_beside_its_includer_then_in_the_folders) {
    const std::string main = write("my shaders/main.comp", "#version 450\n#include \"parts/a.glsl\"\n" + use_width);
    write("my shaders/parts/a.glsl",
          "#include \"b.glsl\"\n#include <c.glsl>\n#include \"d.glsl\"\n#define WIDTH B + C + D");
    write("my shaders/parts/b.glsl", "#define B 1");
    write("my shaders/parts/c.glsl", "#error <> must not look here");
    write("my shaders/b.glsl", "#error not beside the includer");
    write("library/b.glsl", "#error the folders come second");
    write("library/c.glsl", "#define C 10");
    write("library/d.glsl", "#define D 100");
    const std::string library = path("library");
    const char* folders[] = {library.c_str()};
    BOOST_TEST(width_of({.path = main.c_str(), .include_folders = folders, .include_folder_count = 1}) == 111U);
}

BOOST_AUTO_TEST_CASE(byte_order_marks_and_windows_line_ends_are_accepted) {
    const std::string main = write("größe.comp", "\xEF\xBB\xBF#version 450\r\n#include \"width.glsl\"\r\n" + use_width);
    write("width.glsl", "\xEF\xBB\xBF// Größe\r\n#define WIDTH 2 + \\\r\n 3\r\n");
    BOOST_TEST(width_of({.path = main.c_str()}) == 5U);
    check_error({.source = "\xEF\xBB\xBF#version 450\r\n\r\nbad\r\n;", .path = "a.vert"}, "a.vert:3: error: ", "");
}

BOOST_AUTO_TEST_CASE(the_way_a_file_is_saved_changes_no_byte_of_the_code_and_no_line_number) {
    struct Style {
        std::string folder, start, line_end, space;
    };
    const Style styles[] = {
        {"clean", "", "\n", " "},   {"mark", "\xEF\xBB\xBF", "\n", " "}, {"windows", "", "\r\n", " "},
        {"old mac", "", "\r", " "}, {"tabs", " \t", "\n\t", " \t\f\v "}, {"größe 日本", "", "\n", " "}};
    std::vector<std::vector<Words>> results;
    for (const Style& style : styles) {
        const auto save = [&](const std::string& name, std::string_view clean) {
            std::string text = style.start;
            for (const char character : clean) {
                text += character == '\n' ? style.line_end : (character == ' ' ? style.space : std::string{character});
            }
            return write(style.folder + "/" + name, text);
        };
        save("part.glsl", "// One.\n#define ONE 0.5 + \\\n0.5\n");
        const std::string modern = save("a.vert", "#version 450\n#include \"part.glsl\"\nvoid main() {\n"
                                                  "gl_Position = vec4(ONE, __LINE__, 0, 1); // Done.\n}");
        const std::string old = save("a.frag", "// Old.\n# version 120\nuniform vec4 tint; // Lit.\n"
                                               "void main() { gl_FragColor = tint * float(__LINE__); }\n");
        const pgfx_glsl_desc stages[] = {{.path = modern.c_str()}, {.path = old.c_str()}};
        const pgfx_glsl_program* program = nullptr;
        const pgfx_result result = pgfx_glsl_link(&stages[0], &stages[1], &program);
        BOOST_TEST_REQUIRE(result == PGFX_OK, style.folder << ": " << program->messages);
        results.push_back({glsl::compile(stages[0]).code, {program->code[1], program->code[1] + program->size[1] / 4}});
        pgfx_glsl_free_program(program);
        BOOST_TEST((results.back() == results.front()), style.folder);
    }
}

BOOST_AUTO_TEST_CASE(includes_are_limited_in_number_and_in_size) {
    write("empty.glsl", "");
    write("large.glsl", "//" + std::string(6 << 20, 'x') + "\n");
    const auto check = [&](const std::string& file, int count, const char* part) {
        std::string text = "#version 450\n";
        while (count-- > 0) {
            text += "#include \"" + file + "\"\n";
        }
        check_error({.path = write("a.vert", text).c_str()}, path("a.vert"), part);
    };
    check("empty.glsl", 10001, "more than 10000 includes");
    check("large.glsl", 3, "16 MiB in all");
}

BOOST_AUTO_TEST_CASE(an_error_names_its_file_and_line) {
    const std::string part = write("part.glsl", "\n\nfloat f() { return nothing; }\n");
    const std::string loop = write("loop.glsl", "#include \"loop.glsl\"\n");
    write("wide.glsl", std::string("\xFF\xFE#\0", 4));
    const std::string main = path("a:1.frag");
    const auto check = [&](const std::string& body, const std::string& start, const char* text) {
        write("a:1.frag", "#version 450\n" + body);
        check_error({.path = main.c_str()}, start, text);
    };
    check("#include \"part.glsl\"\n", part + ":3: error: ", "nothing");
    check("\n#include \"absent.glsl\"\n", main + ":3: error: ", "absent.glsl");
    check("#include \"wide.glsl\"\n", main + ":2: error: ", "UTF-16");
    check("#include \"loop.glsl\"\n", loop + ":1: error: ", "without end");
    check("", main + ": error: ", "entry point");
    check(std::string("\0", 1), main + ": error: ", "zero byte");
}

BOOST_AUTO_TEST_CASE(a_source_with_no_path_opens_no_file) {
    const std::string source = "#version 450\n#include \"" + write("part.glsl", "") + "\"\nvoid main() {}";
    check_error({.source = source.c_str(), .stage = PGFX_STAGE_VERTEX}, "<source>:2: error: ", "part.glsl");
}

BOOST_AUTO_TEST_CASE(a_warning_comes_with_the_code) {
    const glsl::Output output =
        glsl::compile({.source = "#version 450\n#extension GL_none : warn\nvoid main() {}", .path = "a.vert"});
    BOOST_TEST(output.warnings.starts_with("a.vert:2: warning: "), output.warnings);
    BOOST_TEST(load(output.code).entry_points().size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_bad_descriptor_is_explained) {
    check_error({}, "<source>: error: ", "neither");
    check_error({.path = path("absent.vert").c_str()}, path("absent.vert"), "No such file");
    check_error({.path = path("").c_str(), .stage = PGFX_STAGE_VERTEX}, path(""), "directory");
    check_error({.source = empty_shader, .stage = PGFX_STAGE_ALL}, "", "one stage");
    check_error({.source = empty_shader, .path = "a.vert", .spirv_version = PGFX_MAKE_VERSION(1, 7)}, "", "1.7");
    check_error({.source = empty_shader, .path = "a.vert", .include_folder_count = 1}, "", "folder 0 is null");
}

BOOST_AUTO_TEST_CASE(a_descriptor_of_another_version_is_understood) {
    struct {
        pgfx_glsl_desc known{.source = empty_shader, .stage = PGFX_STAGE_VERTEX, .define_count = 1};
        uint64_t later = 0;
    } desc;
    const auto result_at = [&](size_t size) {
        const pgfx_glsl_output* output = nullptr;
        const pgfx_result result = pgfx_glsl_compile_sized(&desc.known, size, &output);
        BOOST_TEST((output->code != nullptr) == (result == PGFX_OK));
        pgfx_glsl_free(output);
        return result;
    };
    BOOST_TEST(result_at(offsetof(pgfx_glsl_desc, defines)) == PGFX_OK);
    desc.known.define_count = 0;
    BOOST_TEST(result_at(sizeof desc) == PGFX_OK);
    desc.later = 1;
    BOOST_TEST(result_at(sizeof desc) == PGFX_ERROR_UNSUPPORTED);
}

BOOST_AUTO_TEST_CASE(threads_compile_at_once) {
    std::vector<std::future<uint32_t>> widths;
    for (uint32_t width = 1; width <= 8; ++width) {
        widths.push_back(std::async(std::launch::async, [width] {
            const std::string source = "#version 440\n#define WIDTH " + std::to_string(width) + "\n" + use_width;
            return width_of({.source = source.c_str(), .stage = PGFX_STAGE_COMPUTE});
        }));
    }
    for (uint32_t index = 0; index < widths.size(); ++index) {
        BOOST_TEST(widths[index].get() == index + 1);
    }
}

BOOST_AUTO_TEST_SUITE_END()
