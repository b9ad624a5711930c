// Whole models, damaged or only saved another way, through `polygfx render --list`. The model is one of our own, or
// each of those under the folder that POLYGFX_TEST_MODELS names.
#include "harness.hpp"
#include "model.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <random>
#include <sstream>

namespace pgfx::tools::test {
namespace {

namespace fs = std::filesystem;
using Tree = nlohmann::ordered_json;

constexpr size_t cuts = 50;
constexpr size_t wrong_values = 100;
constexpr size_t wrong_words = 20;

// Lit, textured, morphed, animated and instanced, so that damage reaches most of the reader.
fs::path own_model(const std::string& path) {
    Model model({{first_material, R"({"alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true})"},
                 {first_primitive + "/targets", R"([{"POSITION": 0}])"},
                 {first_node, R"({"mesh": 0, "weights": [0.5], "children": [1], "rotation": [0, 0.1, 0, 1]})"},
                 {"/nodes/1", R"({"translation": [0, 0, 2], "extensions": {"KHR_lights_punctual": {"light": 0}}})"},
                 {"/extensions/KHR_lights_punctual/lights", R"([{"type": "point", "intensity": 9, "range": 20}])"},
                 {"/animations/0/channels", R"([{"sampler": 0, "target": {"node": 0, "path": "weights"}}])"}});
    model.edit({{first_pbr + "/baseColorTexture/index",
                 model.add_texture(make_image({2, 1}, {0xFF8000FF, 0x0080FFFF}), R"("wrapS": 33071)")},
                {first_node + "/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION",
                 model.add_floats({0, 0, 0, 3, 0, 0}, 3)},
                {"/animations/0/samplers/0/input", model.add_floats({0, 1}, 1)},
                {"/animations/0/samplers/0/output", model.add_floats({0, 2}, 1)}});
    return fs::absolute(model.save(path));
}

std::vector<fs::path> models() {
    const char* folder = std::getenv("POLYGFX_TEST_MODELS");
    if (folder == nullptr) {
        return {own_model("text/model.gltf"), own_model("binary/model.glb")};
    }
    std::vector<fs::path> found;
    for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
        if (path.extension() == ".gltf" || path.extension() == ".glb") {
            found.push_back(path);
        }
    }
    std::ranges::sort(found);
    BOOST_REQUIRE(!found.empty());
    return found;
}

// A model's JSON, and in a GLB file the chunks that follow it.
struct Parts {
    explicit Parts(const std::string& file) : is_binary(file.starts_with("glTF")), json(file) {
        if (is_binary) {
            uint32_t length = 0;
            std::memcpy(&length, &file[12], sizeof length);
            json = file.substr(20, length);
            rest = file.substr(20 + length);
        }
    }

    std::string with_json(std::string text) const {
        if (!is_binary) {
            return text;
        }
        text.resize((text.size() + 3) / 4 * 4, ' ');
        return "glTF" + glb_word(2) + glb_word(20 + text.size() + rest.size()) + glb_word(text.size()) + "JSON" + text +
               rest;
    }

    bool is_binary;
    std::string json;
    std::string rest;
};

// Copies of one model, each in a folder of its own with one file changed.
class Variants {
public:
    explicit Variants(fs::path model) : model_(std::move(model)) {
        fs::remove_all("variants");
        // File by file, since a copy of a read-only folder would be read-only too.
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(model_.parent_path())) {
            if (entry.is_regular_file()) {
                const fs::path copy = "variants/clean" / entry.path().lexically_relative(model_.parent_path());
                fs::create_directories(copy.parent_path());
                fs::copy_file(entry, copy);
                fs::permissions(copy, fs::perms::owner_write, fs::perm_options::add);
            }
        }
    }

    void add(std::string change, const fs::path& file, std::string_view contents, const std::string& suffix = "") {
        const fs::path folder = fmt::format("variants/{}{}", changes_.size(), suffix);
        fs::copy("variants/clean", folder, fs::copy_options::recursive | fs::copy_options::create_hard_links);
        write_text(folder / file.filename(), contents);
        list_ += fmt::format("{}\t{}\n", (folder / model_.filename()).string(), picture(changes_.size()));
        changes_.push_back(std::move(change));
    }

    // Each one's line of the report.
    std::vector<JsonNode> render() const {
        write_text("variants/list", list_);
        Words words = {"render", "--list", "variants/list", "--backend", "software",
                       "--size", "48x48",  "--timeout",     "20"};
        if (Tree::parse(Parts(read_text(model_)).json).contains("animations")) {
            words.insert(words.end(), {"--time", "0.3"});
        }
        std::istringstream lines(polygfx(words).output);
        std::vector<JsonNode> results;
        for (std::string line; std::getline(lines, line);) {
            results.push_back(JsonNode::parse(line));
        }
        BOOST_REQUIRE_EQUAL(results.size(), changes_.size());
        return results;
    }

    static std::string picture(size_t index) { return fmt::format("variants/{}.png", index); }
    const std::string& change(size_t index) const { return changes_[index]; }

private:
    fs::path model_;
    std::string list_;
    Words changes_;
};

void add_cuts(Variants& variants, const fs::path& file) {
    const std::string whole = read_text(file);
    for (size_t cut = 0; cut < cuts; ++cut) {
        const size_t length = whole.size() * cut / cuts;
        variants.add(fmt::format("{} cut to {}", file.filename().string(), length), file, {whole.data(), length});
    }
}

void add_wrong_values(Variants& variants, const fs::path& model, std::mt19937& random) {
    const Parts parts(read_text(model));
    const Tree clean = Tree::parse(parts.json);
    const Tree leaves = clean.flatten();
    const Tree wrong = Tree::parse(R"([-1, 0, 1, 2, 0.5, 65536, 4294967295, 1e30, -1e300, 1e-40, "x", null, [], {}])");
    for (size_t count = 0; count < wrong_values; ++count) {
        const std::string place = std::next(leaves.begin(), static_cast<ptrdiff_t>(random() % leaves.size())).key();
        Tree changed = clean;
        const Tree& value = changed[Tree::json_pointer(place)] = wrong[random() % wrong.size()];
        variants.add(place + " = " + value.dump(), model, parts.with_json(changed.dump()));
    }
}

// Not a number, the largest float, the least, a large index, and zero.
void add_wrong_words(Variants& variants, const fs::path& file, std::mt19937& random) {
    constexpr std::array<uint32_t, 5> words = {0xFFFFFFFF, 0x7F7FFFFF, 0x00000001, 0x7FFF7FFF, 0};
    const std::string whole = read_text(file);
    for (size_t count = 0; count < wrong_words && whole.size() >= 4; ++count) {
        const size_t offset = random() % (whole.size() / 4) * 4;
        const uint32_t word = words[count % words.size()];
        variants.add(fmt::format("{} with {:#x} at {}", file.filename().string(), word, offset), file,
                     std::string(whole).replace(offset, 4, glb_word(word)));
    }
}

// The batch names the model in these failures too, and none of them says what is wrong with it.
bool is_refusal(std::string_view error, std::string_view model) {
    constexpr std::array<std::string_view, 5> accidents = {"its worker", "timed out", "out of memory", "lost", "::"};
    return error.starts_with(model) &&
           std::ranges::none_of(accidents, [&](std::string_view phrase) { return error.find(phrase) != error.npos; });
}

Tree with_keys_reversed(const Tree& value) {
    Tree result = value.is_object() ? Tree::object() : value;
    if (value.is_object()) {
        for (auto member = value.rbegin(); member != value.rend(); ++member) {
            result[member.key()] = with_keys_reversed(member.value());
        }
    } else if (value.is_array()) {
        std::ranges::transform(value, result.begin(), with_keys_reversed);
    }
    return result;
}

std::string with_crlf(const std::string& text) {
    std::string result;
    for (const char character : text) {
        result += character == '\n' ? "\r\n" : std::string(1, character);
    }
    return result;
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(damage, Scratch, *needs("software"))

BOOST_AUTO_TEST_CASE(a_damaged_model_gives_a_picture_or_a_refusal_that_names_it) {
    for (const fs::path& model : models()) {
        std::mt19937 random(1);
        Variants variants(model);
        add_wrong_values(variants, model, random);
        for (const fs::path& file : fs::directory_iterator(model.parent_path())) {
            add_cuts(variants, file);
            add_wrong_words(variants, file, random);
        }
        size_t pictures = 0;
        double slowest_ms = 0;
        const std::vector<JsonNode> results = variants.render();
        for (size_t index = 0; index < results.size(); ++index) {
            const JsonNode& result = results[index];
            const std::string_view error = result["error"].text_or("");
            BOOST_CHECK_MESSAGE(result["error"] ? is_refusal(error, result["model"].text())
                                                : fs::exists(Variants::picture(index)),
                                model << ", " << variants.change(index) << ": " << error);
            pictures += result["error"] ? 0 : 1;
            slowest_ms = std::max(slowest_ms, result["total_ms"].number_or(0));
        }
        BOOST_TEST_MESSAGE(fmt::format("{}: {} pictures and {} refusals, the slowest in {:.0f} ms", model.string(),
                                       pictures, results.size() - pictures, slowest_ms));
        BOOST_CHECK(pictures != 0 && pictures != results.size());
    }
}

BOOST_AUTO_TEST_CASE(a_model_saved_another_way_gives_the_same_bytes) {
    for (const fs::path& model : models()) {
        const std::string file = read_text(model);
        const Parts parts(file);
        const Tree tree = Tree::parse(parts.json);
        Variants variants(model);
        variants.add("unchanged", model, file);
        variants.add("under a non-ASCII path", model, file, " modèle 模型");
        variants.add("with a byte-order mark", model, parts.with_json("\xEF\xBB\xBF" + parts.json));
        variants.add("with CRLF", model, parts.with_json(with_crlf(tree.dump(2) + "\n")));
        variants.add("with tabs", model, parts.with_json("\n " + tree.dump(1, '\t')));
        variants.add("with no spaces", model, parts.with_json(tree.dump()));
        variants.add("with its keys reversed", model, parts.with_json(with_keys_reversed(tree).dump()));
        const std::vector<JsonNode> results = variants.render();
        for (size_t index = 0; index < results.size(); ++index) {
            BOOST_TEST_CONTEXT(model << " " << variants.change(index)) {
                BOOST_REQUIRE_EQUAL(results[index]["error"].text_or(""), "");
                BOOST_CHECK(read_text(Variants::picture(index)) == read_text(Variants::picture(0)));
            }
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::tools::test
