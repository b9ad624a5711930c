// Bad files and bad usage: the right status, one sentence with the file and the cause, and no output.
#include "harness.hpp"
#include "model.hpp"

#include "gltf/reader.hpp"
#include "image/codecs.hpp"
#include "support/failure.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <limits>
#include <map>

namespace pgfx::tools::test {
namespace {

namespace fs = std::filesystem;

Outcome render(const std::string& path, const std::string& output = "out.png") {
    return polygfx({"render", path, "-o", output, "--size", "8x8", "--backend", "mock"});
}

void check_refused(const std::string& path, const std::string& cause) {
    check_refusal(render(path), 1, {path + ": ", cause});
    BOOST_CHECK(!fs::exists("out.png"));
}

std::string textured_model(const std::string& path) {
    Model model;
    model.edit({{first_pbr + "/baseColorTexture/index", model.add_texture(make_image({1, 1}, {0x102030FF}))}});
    return model.save(path);
}

struct Fault {
    Edits edits;
    std::string cause;
};

std::vector<Fault> faults() {
    const std::pair<std::string, std::string> textured = {first_pbr + "/baseColorTexture/index", "0"};
    const std::pair<std::string, std::string> texture = {"/textures", R"([{"source": 0}])"};
    return {
        {{{"/asset", ""}}, "asset.version is missing"},
        {{{"/asset/version", R"("1.0")"}}, R"(is glTF version "1.0")"},
        {{{"/extensionsRequired", R"(["ACME_glitter"])"}}, "ACME_glitter"},
        {{{"/extensionsRequired", R"(["two\nlines\u001b"])"}}, R"(two\x0alines\x1b)"},
        {{{"/scene", "1"}}, "scene refers to scenes[1]"},
        {{{"/nodes", "{}"}}, "nodes must be an array"},
        {{{first_node + "/mesh", ""}}, "has nothing to draw"},
        {{{first_node + "/mesh", "-1"}}, "nodes[0].mesh must be a whole number"},
        {{{first_node + "/mesh", R"("0")"}}, R"(not "0")"},
        {{{first_node + "/children", "[0]"}}, "is its own ancestor"},
        {{{"/nodes/1", R"({"children": [0, 0]})"}}, "nodes[0] has two parents"},
        {{{first_node + "/camera", "0"}, {"/cameras", R"([{"type": "perspective", "perspective": {"yfov": 45}}])"}},
         "yfov must be in radians"},
        {{{first_node + "/extensions/KHR_lights_punctual/light", "0"}}, "lights[0], but there are only 0"},
        {{{"/skins", R"([{"joints": [3]}])"}}, "skins[0].joints[0] refers to nodes[3]"},
        {{{first_primitive + "/targets", R"([{"POSITION": 2}])"}}, "targets[0].POSITION must be a VEC3"},
        {{{first_primitive + "/extensions/KHR_draco_mesh_compression/bufferView", "0"}},
         "KHR_draco_mesh_compression has damaged data"},
        {{{"/bufferViews/0/extensions/EXT_meshopt_compression",
           R"({"buffer": 0, "byteLength": 48, "mode": "ATTRIBUTES", "count": 4, "byteStride": 12})"}},
         "EXT_meshopt_compression has damaged data"},
        {{{"/bufferViews/0/extensions/EXT_meshopt_compression",
           R"({"buffer": 0, "byteLength": 48, "mode": "TRIANGLES", "count": 4, "byteStride": 2})"}},
         "its mode and filter don't allow"},
        {{{first_node + "/scale", "[1, 1]"}}, "nodes[0].scale must have 3 numbers"},
        {{{first_node + "/scale", "[1e300, 1, 1]"}}, "overflows"},
        {{{first_primitive + "/mode", "7"}}, "mode is 7"},
        {{{first_primitive + "/material", "1"}}, "materials[1]"},
        {{{first_primitive + "/attributes/POSITION", "2"}}, "POSITION must be a VEC3"},
        {{{first_primitive + "/attributes/NORMAL", "3"},
          {"/accessors/3", R"({"type": "VEC3", "componentType": 5126, "count": 3})"}},
         "NORMAL has 3 elements for 4 vertices"},
        {{{"/accessors/0/count", "3"}}, "names vertex 3, but there are only 3"},
        {{{"/accessors/0/count", "5"}}, "accessors[0] ends at byte 60 of bufferViews[0], which has 48"},
        {{{"/accessors/0/count", "4294967295"}}, "accessors[0] ends at byte 51539607540"},
        {{{"/accessors/0/count", "4294967295"}, {"/accessors/0/bufferView", ""}}, "and no data"},
        {{{"/accessors/0/count", "3.5"}}, "accessors[0].count must be a whole number"},
        {{{"/accessors/0/byteOffset", "4294967292"}}, "accessors[0] ends at byte 4294967340"},
        {{{"/accessors/0/componentType", "5124"}}, "componentType is 5124"},
        {{{"/accessors/1/componentType", "5126"}}, "not a type for indices"},
        {{{"/accessors/0/sparse",
           R"({"count": 1, "indices": {"bufferView": 0, "componentType": 5125}, "values": {"bufferView": 0}})"}},
         "accessors[0].sparse replaces element"},
        {{{"/accessors/0/sparse",
           R"({"count": 2, "indices": {"bufferView": 1, "componentType": 5123}, "values": {"bufferView": 1}})"}},
         "accessors[0].sparse.values ends at byte 24"},
        {{{"/bufferViews/0/byteStride", "8"}}, "a stride of 8"},
        {{{"/bufferViews/0/byteStride", "16"}}, "accessors[0] ends at byte 60"},
        {{{"/bufferViews/0/byteOffset", "48"}}, "bufferViews[0] ends at byte 96 of a buffer of 92"},
        {{{"/buffers/0/byteLength", "93"}}, R"(("model.bin") is cut short: it has 92 of its 93 bytes)"},
        {{{"/buffers/0/uri", ""}}, "buffers[0].uri is missing"},
        {{{"/buffers/0/uri", R"("gone.bin")"}}, R"(("gone.bin"): can't be read (No such file)"},
        {{{"/buffers/0/uri", R"("model.bin%00.txt")"}}, "zero byte"},
        {{{"/buffers/0/uri", R"("https://example.invalid/model.bin")"}}, "is remote"},
        {{{"/buffers/0/uri", R"("C:\\models\\model.bin")"}}, "Windows drive"},
        {{{"/buffers/0/uri", R"("data:application/gltf-buffer;base64,AA!A")"}}, R"(has "!" in its base64)"},
        {{{first_material + "/alphaMode", R"("blend")"}}, "must be OPAQUE, MASK or BLEND"},
        {{textured}, "refers to textures[0]"},
        {{textured, texture, {"/images", R"([{"uri": "gone.png"}])"}}, R"(images[0] ("gone.png"): can't be read)"},
        {{textured, texture, {"/images", R"([{"bufferView": 0}])"}}, "images[0]: is not a PNG, JPEG or WebP"},
    };
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(bad_input, Scratch)

BOOST_AUTO_TEST_CASE(a_malformed_model_is_refused_with_the_place_and_the_cause) {
    BOOST_REQUIRE_EQUAL(render(Model().save(), "good.png").status, 0);
    for (const Fault& fault : faults()) {
        check_refused(Model(fault.edits).save(), fault.cause);
    }
}

BOOST_AUTO_TEST_CASE(a_position_that_is_not_finite_is_refused) {
    Model model;
    const Edits edits = {
        {"/accessors/0/bufferView", model.add_values(std::vector(12, std::numeric_limits<float>::infinity()))}};
    check_refused(model.edit(edits).save(), "accessors[0] holds inf in element 0");
}

BOOST_AUTO_TEST_CASE(what_is_not_a_model_is_named_for_what_it_is) {
    const Edits contents_and_causes = {
        {"", "is empty"},
        {"solid cube\n", "is not glTF"},
        {"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"},
        {"<!DOCTYPE html>", "HTML"},
        {"\xFF\xFE{", "UTF-16"},
        {"{\n\"asset\": {},\n}", "line 3"},
        {R"({"asset": )" + std::string(200'000, '['), "nested deeper than the limit of 256"},
    };
    for (const auto& [contents, cause] : contents_and_causes) {
        write_text("model.gltf", contents);
        check_refused("model.gltf", cause);
    }
    check_refused("gone.glb", "No such file");
    fs::create_directory("folder");
    check_refused("folder", "is a folder");
    BOOST_REQUIRE_EQUAL(mkfifo("pipe", 0600), 0);
    check_refused("pipe", "not a regular file");
}

BOOST_AUTO_TEST_CASE(every_truncation_of_a_model_or_an_image_is_refused) {
    const std::string whole = read_text(textured_model("whole.glb"));
    BOOST_REQUIRE_EQUAL(read_gltf("whole.glb").images.size(), 1);
    for (size_t length = 0; length < whole.size(); ++length) {
        write_text("cut.glb", whole.substr(0, length));
        BOOST_CHECK_THROW(read_gltf("cut.glb"), Failure);
    }
    check_refused("cut.glb", "is cut short");

    const ByteVector png = encode_png(make_image({2, 1}, {0x102030FF, 0x40506070}));
    for (size_t length = 0; length < png.size(); ++length) {
        BOOST_CHECK_THROW(decode_image({png.data(), length}), Failure);
    }
}

BOOST_AUTO_TEST_CASE(a_model_with_any_one_byte_changed_is_refused_or_stays_in_range) {
    const std::string whole = read_text(textured_model("whole.glb"));
    size_t refusals = 0;
    for (size_t index = 0; index < 2 * whole.size(); ++index) {
        std::string changed = whole;
        changed[index / 2] = index % 2 == 0 ? '9' : '\xFF';
        write_text("changed.glb", changed);
        try {
            for (const Primitive& primitive : read_gltf("changed.glb").primitives) {
                BOOST_CHECK_LT(std::ranges::max(primitive.indices), primitive.vertex_count());
            }
        } catch (const Failure& failure) {
            refusals += std::string_view(failure.what()).starts_with("changed.glb: ");
        }
    }
    BOOST_CHECK_GT(refusals, whole.size());
}

BOOST_AUTO_TEST_CASE(a_failure_leaves_an_earlier_output_alone_and_nothing_else_behind) {
    write_text("out.png", "earlier");
    check_refusal(render("gone.glb"), 1, {"gone.glb"});
    BOOST_CHECK_EQUAL(read_text("out.png"), "earlier");

    const std::string model = Model().save("model.glb");
    check_refusal(render(model, "no/such/folder.png"), 1, {"no/such/folder.png: can't be written"});
    check_refusal(render(model, "."), 1, {"can't be written (Is a directory)"});
    check_refusal(render(model, std::string(300, 'x')), 1, {"File name too long"});
    check_refusal(render(model, "./model.glb"), 2, {"would replace the input, model.glb"});
    BOOST_CHECK_EQUAL(std::distance(fs::directory_iterator("."), {}), 2);
}

BOOST_AUTO_TEST_CASE(an_unknown_backend_is_answered_with_the_names_and_folders) {
    check_refusal(polygfx({"POLYGFX_BACKEND_PATH=" + folder(), "render", "-o", "out.png", "--backend", "crayon"}), 1,
                  {"crayon", "mock", folder()});
    BOOST_CHECK(!fs::exists("out.png"));
}

BOOST_AUTO_TEST_CASE(a_truncated_plugin_is_refused_and_hides_no_other) {
    write_text("polygfx-backend-cut.so", read_text(POLYGFX_MOCK_PLUGIN).substr(0, 2000));
    check_refusal(polygfx({"render", "-o", "out.png", "--backend", "./polygfx-backend-cut.so"}), 1,
                  {"polygfx-backend-cut.so"});

    std::map<std::string, bool> usable;
    for (const JsonNode& backend : polygfx({"POLYGFX_BACKEND_PATH=" + folder(), "backends", "--json"}).json().items()) {
        usable[std::string(backend["name"].text())] = backend["usable"].boolean_or(false);
        BOOST_CHECK_EQUAL(backend["reason"].text().empty(), backend["usable"].boolean_or(false));
    }
    BOOST_CHECK(!usable.at("cut") && usable.at("mock"));
}

BOOST_AUTO_TEST_CASE(wrong_usage_has_status_2) {
    const std::vector<std::pair<Words, std::string>> cases = {
        {{"paint"}, "no command \"paint\""},
        {{"render"}, "--output"},
        {{"render", "-o", "out.png", "--colour"}, "--colour"},
        {{"render", "", "-o", "out.png"}, "MODEL"},
        {{"render", "-o", "out.png", "--size", "640"}, "WIDTHxHEIGHT"},
        {{"render", "-o", "out.png", "--size", "0x10"}, "0x10"},
        {{"render", "-o", "out.png", "--size", "16385x10"}, "16384"},
        {{"render", "-o", "out.png", "--samples", "2"}, "1 or 4"},
        {{"render", "-o", "out.png", "--repeat", "0"}, "--repeat"},
        {{"render", "-o", "out.png", "--eye", "1,2"}, "X,Y,Z"},
        {{"render", "-o", "out.png", "--target", "1,2,3"}, "--target needs --eye"},
        {{"render", "-o", "out.png", "--camera", "0", "--orbit", "4"}, "can't go with"},
        {{"render", "-o", "out.png", "--background", "12345g"}, "RRGGBB"},
        {{"render", "-o", "out.png", "--depth", "depth.png"}, ".npy"},
        {{"render", "-o", "out.png", "--ids", "{}.png"}, "would both be out.png"},
        {{"render", "--list", "list.txt", "--depth", "depth.npy"}, "needs {}"},
        {{"bench", "--scene", "teapot"}, "multisample"},
        {{"bench", "--scene", "none"}, "needs a model"},
        {{"bench", "--scale", "1,5"}, "--scale"},
        {{"bench", "--scale", "nan"}, "--scale"},
        {{"shader", "a.glsl", "--stage", "geom"}, "--stage"},
        {{"compare", "a.png"}, "B"},
    };
    for (const auto& [arguments, phrase] : cases) {
        check_refusal(polygfx(arguments), 2, {phrase});
    }
    BOOST_CHECK_EQUAL(polygfx({}).status, 2);
    BOOST_CHECK(fs::is_empty("."));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::tools::test
