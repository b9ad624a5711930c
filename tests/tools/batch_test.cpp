// `polygfx render --list`.
#include "harness.hpp"
#include "model.hpp"

#include "offline/list.hpp"

#include <sys/stat.h>

#include <filesystem>
#include <map>
#include <random>
#include <sstream>

namespace pgfx::tools::test {
namespace {

namespace fs = std::filesystem;

// By the number of their line in the list.
std::map<uint32_t, JsonNode> results_of(const Outcome& outcome) {
    std::map<uint32_t, JsonNode> results;
    std::istringstream lines(outcome.output);
    for (std::string line; std::getline(lines, line);) {
        const JsonNode result = JsonNode::parse(line);
        BOOST_CHECK(results.emplace(result["line"].integer(), result).second);
    }
    return results;
}

void check_statuses(const Outcome& outcome, int status, const Words& expected) {
    BOOST_CHECK_MESSAGE(outcome.status == status, outcome.errors);
    Words statuses;
    for (const auto& [line, result] : results_of(outcome)) {
        statuses.emplace_back(result["status"].text());
    }
    BOOST_CHECK_EQUAL_COLLECTIONS(statuses.begin(), statuses.end(), expected.begin(), expected.end());
}

bool error_says(const Outcome& outcome, uint32_t line, std::string_view phrase) {
    return results_of(outcome).at(line)["error"].text().find(phrase) != std::string::npos;
}

Words batch_words(const std::string& list, const Words& options) {
    write_text("list.txt", list);
    Words words = {"render", "--list", "list.txt"};
    words.insert(words.end(), options.begin(), options.end());
    return polygfx_words(words);
}

Outcome run_batch(const std::string& list, const Words& options = {}) {
    Words words = batch_words(list, options);
    words.insert(words.end(), {"--backend", "mock", "--size", "8x8"});
    return Process(words).finish();
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(batch, Scratch)

BOOST_AUTO_TEST_CASE(a_list_may_be_written_in_any_usual_way) {
    write_text("list.txt", "\xEF\xBB\xBFModel,Output\r\n"
                           "a, b.glb\tc d.png\r\n"
                           "\n"
                           "# a comment\n"
                           "a.GLB,e.png,\r"
                           "  a,b.gltf   f.PNG\n"
                           "\"a \"\"b\"\".glb\";\"g;.png\"\n"
                           R"({"model": "tab\t.glb", "output": "h.png"})");
    const Edits expected = {{"a, b.glb", "c d.png"},
                            {"a.GLB", "e.png"},
                            {"a,b.gltf", "f.PNG"},
                            {"a \"b\".glb", "g;.png"},
                            {"tab\t.glb", "h.png"}};
    Edits pairs;
    for (const ListEntry& entry : read_list("list.txt")) {
        BOOST_CHECK_EQUAL(entry.fault, "");
        pairs.emplace_back(entry.job.model, entry.job.output);
    }
    BOOST_CHECK(pairs == expected);
}

BOOST_AUTO_TEST_CASE(a_bad_model_or_line_costs_only_itself) {
    Model().save("a.glb");
    write_text("bad.glb", "glTF");
    const Outcome outcome = run_batch(
        "a.glb\tnew/1.png\nbad.glb\t2.png\nmy model.glb 3.png\na.glb\tnew/./1.png\na.glb\t5.png\n", {"--jobs", "2"});
    check_statuses(outcome, 1, {"done", "failed", "failed", "failed", "done"});
    BOOST_CHECK(error_says(outcome, 2, "bad.glb: is cut short"));
    BOOST_CHECK(error_says(outcome, 3, "list.txt:3: "));
    BOOST_CHECK(error_says(outcome, 4, "same output as line 1"));
    BOOST_CHECK(fs::exists("new/1.png") && !fs::exists("2.png") && fs::exists("5.png"));
}

// The system would end the path there, and so write over the model.
BOOST_AUTO_TEST_CASE(an_escaped_zero_byte_in_a_path_is_refused) {
    const std::string model = read_text(Model().save("a.glb"));
    const Outcome outcome = run_batch(R"({"model": "a.glb", "output": "a.glb\u0000.png"})");
    BOOST_CHECK(error_says(outcome, 1, "list.txt:1: has a zero byte"));
    BOOST_CHECK(read_text("a.glb") == model);
}

BOOST_AUTO_TEST_CASE(it_resumes_where_a_file_is_missing) {
    Model().save("a.glb");
    const std::string list = "a.glb 1.png\na.glb 2.png\n";
    const Words options = {"--skip-existing", "--orbit", "2", "--depth", "{}.depth.npy"};
    check_statuses(run_batch(list, options), 0, {"done", "done"});
    BOOST_REQUIRE(fs::remove("2-001.depth.npy"));
    check_statuses(run_batch(list, options), 0, {"skipped", "done"});
    BOOST_CHECK(fs::exists("2-001.depth.npy"));
}

BOOST_AUTO_TEST_CASE(a_worker_compiles_each_variant_once) {
    Model().save("a.glb");
    Model({{first_material + "/doubleSided", "true"}}).save("b.glb");
    write_text("list.txt", "a.glb 1.png\nb.glb 2.png\na.glb 3.png\nb.glb 4.png\n");
    std::vector<uint32_t> compiled;
    for (const auto& [line, result] :
         results_of(Process(polygfx_words({"render", "--list", "-", "--backend", "mock"}), "list.txt").finish())) {
        compiled.push_back(result["pipelines_compiled"].integer());
    }
    BOOST_CHECK(compiled == std::vector<uint32_t>({1, 1, 0, 0}));
}

// Nobody reads the pipe, so writing to it never ends.
BOOST_AUTO_TEST_CASE(a_hang_costs_one_model) {
    Model().save("a.glb");
    BOOST_REQUIRE_EQUAL(mkfifo("pipe.png", 0600), 0);
    const Outcome outcome = run_batch("a.glb pipe.png\na.glb 2.png\n", {"--timeout", "4"});
    check_statuses(outcome, 1, {"failed", "done"});
    BOOST_CHECK(error_says(outcome, 1, "a.glb: timed out after 4 s"));
}

// A picture of noise is too large for the limit on a file's size, and the signal ends its worker in mid-write.
BOOST_AUTO_TEST_CASE(a_crash_costs_one_model_and_leaves_no_part_of_a_file, *needs("software")) {
    Image noise({700, 700});
    std::ranges::generate(noise.bytes, std::minstd_rand());
    Model model;
    model.save("plain.glb");
    model.edit({{first_pbr + "/baseColorTexture/index", model.add_texture(noise)}}).save("noise.glb");
    Words words = batch_words("plain.glb out/1.png\nnoise.glb out/2.png\nplain.glb out/3.png\n",
                              {"--backend", "software", "--size", "800x800"});
    words.insert(words.begin(), {"prlimit", "--fsize=1000000", "--core=0"});
    const Outcome outcome = Process(words).finish();
    check_statuses(outcome, 1, {"done", "failed", "done"});
    BOOST_CHECK(error_says(outcome, 2, "noise.glb: its worker was ended by signal"));
    BOOST_CHECK_EQUAL(std::distance(fs::directory_iterator("out"), {}), 2);

    BOOST_REQUIRE_EQUAL(
        polygfx({"render", "plain.glb", "-o", "alone.png", "--backend", "software", "--size", "800x800"}).status, 0);
    BOOST_CHECK(read_text("out/3.png") == read_text("alone.png"));
}

BOOST_AUTO_TEST_CASE(what_would_fail_every_model_stops_the_batch) {
    check_refusal(Process(batch_words("a.glb 1.png\na.glb 2.png\n", {"--backend", "crayon"})).finish(), 1, {"crayon"});
    check_refusal(polygfx({"render", "--list", "gone.txt"}), 1, {"gone.txt: ", "No such file"});
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::tools::test
