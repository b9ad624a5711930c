// The SPIR-V of other compilers than glslang, in each version that can hold it. Each file says what it computes.
#include "compute_support.hpp"

#include <boost/test/unit_test.hpp>

#include <bit>
#include <fstream>
#include <sstream>

namespace pgfx::software::test {
namespace {

/// From 1.4 an entry point lists all its global variables, which the files keep in a comment.
WordList load(const std::string& name, uint32_t minor_version) {
    std::ostringstream contents;
    contents << std::ifstream(POLYGFX_COMPILER_SHADERS "/" + name + ".spvasm").rdbuf();
    std::string text = contents.str();
    const std::string_view marker = "; GLOBALS";
    if (const size_t found = text.find(marker); found != std::string::npos && minor_version >= 4) {
        text.erase(found, marker.size());
    }
    return assemble(text, minor_version);
}

void check_versions(const std::string& name, uint32_t first, uint32_t last, const WordList& sources,
                    const std::function<uint32_t(uint32_t)>& expected) {
    for (uint32_t minor_version = first; minor_version <= last; ++minor_version) {
        BOOST_TEST_INFO_SCOPE("SPIR-V 1." << minor_version);
        check_words(
            run_compute(
                {.code = load(name, minor_version), .buffers = {WordList(40), sources}, .constants = {{7, {3}}}}),
            expected);
    }
}

} // namespace

BOOST_AUTO_TEST_SUITE(dialects)

BOOST_AUTO_TEST_CASE(dxc) {
    WordList rows;
    for (const float number : {9.0F, 9.0F, 0.0F, 0.0F, 4.0F, -10.0F, 0.0F, 0.0F}) {
        rows.push_back(std::bit_cast<uint32_t>(number));
    }
    check_versions("dxc", 0, 3, rows, [](uint32_t x) {
        const uint32_t n = x >= 17 ? x + 3 : x + (22 - x) / 3 * 3;
        return x % 4 == 0 ? n : n + std::clamp(4 * static_cast<int>(x) - 10, 0, 100);
    });
}

BOOST_AUTO_TEST_CASE(slang) {
    check_versions("slang", 4, 6, {100, 1000, 0, 0, 300, 5000, 0, 0}, [](uint32_t x) {
        const uint32_t steps = std::array{2, 2, 1, 0, 3}[x % 5];
        return (x % 2 == 0 ? 1000 + 100 * steps : 5000 + 300 * steps) + x + (8 - x % 5) % 5;
    });
}

BOOST_AUTO_TEST_CASE(naga) {
    check_versions("naga", 0, 6, WordList(25, 10),
                   [](uint32_t x) { return 10 * std::min(x + 1, 25U) + std::bit_width(x); });
}

BOOST_AUTO_TEST_CASE(rare_forms) {
    check_versions("rare", 3, 6, {0},
                   [](uint32_t x) { return x % 3 == 2 ? 0 : (x % 3 == 0 ? 5 : 9) * (1 + x % 2) + 6; });
}

BOOST_AUTO_TEST_CASE(the_forms_of_version_1_6) {
    const WordList kernel = compile_glsl(ir::Stage::compute, R"(
        layout(local_size_x_id = 7) in;
        layout(binding = 0) buffer Results { uint r[]; };
        void main() { r[gl_LocalInvocationIndex] = gl_WorkGroupSize.x; })",
                                         6);
    check_words(run_compute({.code = kernel, .buffers = {WordList(8)}, .constants = {{7, {5}}}}),
                [](uint32_t x) { return x < 5 ? 5 : 0; });
    const WordList fragment = compile_glsl(ir::Stage::fragment, R"(
        #extension GL_EXT_demote_to_helper_invocation : require
        layout(location = 0) out float color;
        void main() { if (gl_FragCoord.x < 2) demote; color = helperInvocationEXT() ? 0 : 1; if (gl_FragCoord.y < 2) discard; })",
                                           6);
    const ir::Summary summary = ir::lower({.words = fragment, .stage = ir::Stage::fragment}).summary;
    BOOST_CHECK(summary.discards && summary.reads_helper_flag);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::software::test
