// `polygfx bench`, and through its scenes the software backend's promise of the same bytes everywhere.
#include "harness.hpp"
#include "model.hpp"

#include "bench/race.hpp"
#include "image/difference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

namespace pgfx::tools::test {
namespace {

const Words scene_names = {"fill", "geometry", "shading", "draws", "overdraw", "compute", "multisample", "interface"};

// Neither side is a multiple of a tile or of a vector.
Outcome run_small(const Words& backends, const Words& more = {}) {
    Words arguments = {"bench", "--size", "483x271", "--scale", "0.1", "--rounds", "1", "--frames", "1"};
    for (const std::string& backend : backends) {
        arguments.insert(arguments.end(), {"--backend", backend});
    }
    arguments.insert(arguments.end(), more.begin(), more.end());
    return polygfx(arguments);
}

std::string list_hashes(const std::string& backend) {
    std::string lines;
    for (const JsonNode& scene : run_small({backend}, {"--json"}).json()["scenes"].items()) {
        lines += fmt::format("{} {}\n", scene["results"].at(0)["hash"].text(), scene["name"].text());
    }
    return lines;
}

void check_hashes(const std::string& backend) {
    const std::string hashes = list_hashes(backend);
    BOOST_CHECK_MESSAGE(hashes == read_text(POLYGFX_SCENE_HASHES), backend << " gave these, unlike "
                                                                           << POLYGFX_SCENE_HASHES << ":\n"
                                                                           << hashes);
}

// Which of the pictures, each one grey level all over, pass.
std::vector<bool> verdicts(const std::vector<uint32_t>& levels, const Image& exact = {}) {
    std::vector<bench::Result> results(levels.size());
    for (size_t index = 0; index < levels.size(); ++index) {
        results[index].picture = make_image({1, 1}, {levels[index] * 0x01010100 + 0xFF});
    }
    bench::judge_pictures(results, exact);
    std::vector<bool> passed(levels.size());
    std::transform(results.begin(), results.end(), passed.begin(),
                   [](const bench::Result& result) { return result.fault.empty(); });
    return passed;
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(benchmark, Scratch)

// The hashes only pin the bytes down. That they are the right bytes is for this test to show, so it alone writes them.
BOOST_AUTO_TEST_CASE(software_agrees_with_vulkan, *needs("software") * needs("vulkan")) {
    const JsonNode scenes = run_small({"software", "vulkan"}, {"--json"}).json()["scenes"];
    BOOST_REQUIRE_EQUAL(scenes.size(), scene_names.size());
    for (size_t index = 0; index < scenes.size(); ++index) {
        BOOST_CHECK_EQUAL(scenes.at(index)["name"].text(), scene_names[index]);
        BOOST_REQUIRE_GE(scenes.at(index)["results"].at(0)["psnr"].number(), 40);
    }
    if (std::getenv("POLYGFX_WRITE_HASHES") != nullptr) {
        write_text(POLYGFX_SCENE_HASHES, list_hashes("software"));
    }
}

BOOST_AUTO_TEST_CASE(any_number_of_threads_gives_the_recorded_bytes, *needs("software")) {
    for (const char* backend : {"software:threads=1", "software:threads=2", "software:threads=7"}) {
        check_hashes(backend);
    }
}

BOOST_AUTO_TEST_CASE(avx512_gives_the_recorded_bytes, *needs("software:isa=avx512")) {
    check_hashes("software:isa=avx512");
}

BOOST_AUTO_TEST_CASE(avx2_gives_the_recorded_bytes, *needs("software:isa=avx2")) {
    check_hashes("software:isa=avx2");
}

BOOST_AUTO_TEST_CASE(portable_code_gives_the_recorded_bytes, *needs("software")) {
    check_hashes("software:isa=portable");
}

BOOST_AUTO_TEST_CASE(json_keeps_the_order_of_scenes_and_backends, *needs("software")) {
    const Words backends = {"software:threads=2", "software:threads=1"};
    const JsonNode report =
        run_small(backends, {"--scene", "draws", Model().save("square.glb"), "--pictures", "new/folder", "--json"})
            .json();
    BOOST_REQUIRE_EQUAL(report["scenes"].size(), 2);
    BOOST_CHECK_EQUAL(report["scenes"].at(0)["draws"].integer(), 63 * 32); // 200 and 100, times the root of 0.1.
    BOOST_CHECK_EQUAL(report["scenes"].at(1)["name"].text(), "square");
    double product = 1;
    for (const JsonNode& scene : report["scenes"].items()) {
        const JsonNode results = scene["results"];
        for (size_t index = 0; index < backends.size(); ++index) {
            const JsonNode result = results.at(index);
            const Image picture = load_image(fmt::format("new/folder/{}-{}.png", scene["name"].text(), index + 1));
            BOOST_CHECK_EQUAL(result["backend"].text(), backends[index]);
            BOOST_CHECK_EQUAL(result["hash"].text(), hash_pixels(picture));
            BOOST_CHECK_LE(result["min_ms"].number(), result["median_ms"].number());
            BOOST_CHECK_GT(result["record_ns_per_draw"].number(), 0);
        }
        const double ratio = results.at(1)["median_ms"].number() / results.at(0)["median_ms"].number();
        BOOST_CHECK_CLOSE(results.at(1)["ratio"].number(), ratio, 0.01);
        product *= ratio;
    }
    BOOST_CHECK_CLOSE(report["backends"].at(1)["mean_ratio"].number(), std::sqrt(product), 0.01);
}

BOOST_AUTO_TEST_CASE(a_backend_that_draws_nothing_gets_no_ratio, *needs("software")) {
    const Outcome outcome = run_small({"software", "software", "mock"}, {"--scene", "fill", "--json"});
    check_refusal(outcome, 1, {"fill on mock drew nothing"});
    const JsonNode results = JsonNode::parse(outcome.output)["scenes"].at(0)["results"];
    BOOST_CHECK(results.at(1)["ratio"] && results.at(1)["picture_ok"].boolean_or(false));
    BOOST_CHECK(!results.at(2)["ratio"] && !results.at(2)["picture_ok"].boolean_or(true));
}

BOOST_AUTO_TEST_CASE(a_wrong_product_fails_with_no_other_backend_to_compare) {
    const Outcome outcome = run_small({"mock"}, {"--scene", "compute"});
    check_refusal(outcome, 1, {"compute on mock", "wrong values"});
    BOOST_CHECK(outcome.output.find("(wrong)") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(what_is_left_out_of_a_model_is_told) {
    const std::string model = Model({{"/extensionsUsed", R"(["ACME_fur"])"}}).save();
    BOOST_CHECK(run_small({"mock"}, {"--scene", "none", model}).errors.starts_with("polygfx: warning: model.gltf: "));
}

// Two levels apart is 42 dB, and three is 39.
BOOST_AUTO_TEST_CASE(the_odd_picture_out_is_the_one_that_fails) {
    BOOST_CHECK(verdicts({100}) == std::vector({true}));
    BOOST_CHECK(verdicts({100, 102}) == std::vector({true, true}));
    BOOST_CHECK(verdicts({100, 103}) == std::vector({false, false}));
    BOOST_CHECK(verdicts({50, 100, 101}) == std::vector({false, true, true}));
    BOOST_CHECK(verdicts({0, 0}) == std::vector({false, false}));
    BOOST_CHECK(verdicts({100, 101, 101}, make_image({1, 1}, {0x646464FF})) == std::vector({true, false, false}));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::tools::test
