// The reader on good files. Expected values come from the glTF 2.0 specification.
#include "harness.hpp"
#include "model.hpp"

#include "gltf/reader.hpp"

#include <filesystem>

namespace pgfx::tools::test {
namespace {

using Floats = std::vector<float>;
using Indices = std::vector<uint32_t>;

const Floats square = {-1, 1, 0, 1, 1, 0, -1, -1, 0, 1, -1, 0};

Primitive primitive_of(const Model& model) {
    return read_gltf(model.save()).primitives.at(0);
}

void check_values(const VertexStream& actual, const Floats& expected) {
    BOOST_REQUIRE(actual);
    BOOST_CHECK_EQUAL_COLLECTIONS(actual->begin(), actual->end(), expected.begin(), expected.end());
}

void check_is_square(const std::string& path, const GltfOptions& options = {}) {
    check_values(read_gltf(path, options).primitives.at(0).attributes[attribute_position], square);
}

void check_moves(const Instance& instance, const glm::dvec3& from, const glm::dvec3& to) {
    for (int axis = 0; axis < 3; ++axis) {
        BOOST_CHECK_SMALL((instance.transform * glm::dvec4(from, 1))[axis] - to[axis], 1e-9);
    }
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(gltf, Scratch)

BOOST_AUTO_TEST_CASE(reads_json_and_binary_whatever_the_name) {
    for (const char* path : {"model.gltf", "model.glb", "MODEL.GLB", "a földer/a model.gltf"}) {
        check_is_square(Model().save(path));
    }
}

BOOST_AUTO_TEST_CASE(reads_a_byte_order_mark_and_crlf) {
    std::string text = "\xEF\xBB\xBF";
    for (const char character : read_text(Model().save())) {
        text += character == '\n' ? "\r\n" : std::string(1, character);
    }
    write_text("model.gltf", text);
    check_is_square("model.gltf");
}

BOOST_AUTO_TEST_CASE(finds_the_file_that_a_uri_names) {
    const Edits uris_and_files = {
        {"a b.bin", "a b.bin"},       {"a%20c.bin", "a c.bin"},   {"grüße.bin", "grüße.bin"},
        {"%C3%A9.bin", "é.bin"},      {"a+b.bin", "a+b.bin"},     {"50% off.bin", "50% off.bin"},
        {"./in/../d.bin", "d.bin"},   {"in/e.bin", "in/e.bin"},   {R"(in\\f.bin)", "in/f.bin"},
        {"..dots.bin", "..dots.bin"}, {"100%25.bin", "100%.bin"},
    };
    std::filesystem::create_directory("in");
    for (const auto& [uri, file] : uris_and_files) {
        Model({{"/buffers/0/uri", '"' + uri + '"'}}).save();
        std::filesystem::rename("model.bin", file);
        check_is_square("model.gltf");
    }
}

BOOST_AUTO_TEST_CASE(reads_a_data_uri) {
    // The bytes FB FF BF 01, with and without padding.
    for (const std::string data : {"+/+/AQ==", "+/+/AQ"}) {
        Model model({{"/buffers/1", R"({"byteLength": 4, "uri": "data:application/gltf-buffer;base64,)" + data + "\"}"},
                     {"/bufferViews/3", R"({"buffer": 1, "byteLength": 4})"},
                     {"/accessors/0",
                      R"({"bufferView": 3, "byteOffset": 1, "componentType": 5121, "type": "VEC3", "count": 1})"},
                     {first_primitive, R"({"attributes": {"POSITION": 0}, "mode": 0})"}});
        check_values(primitive_of(model).attributes[attribute_position], {255, 191, 1});
    }
}

BOOST_AUTO_TEST_CASE(opens_a_file_outside_the_folder_only_if_allowed) {
    Model().save();
    std::filesystem::create_directory("inner");
    std::filesystem::create_symlink("../model.bin", "inner/link.bin");
    for (const std::string& uri : Words{"../model.bin", "%2E%2E/model.bin", "link.bin", folder() + "/model.bin",
                                        "file://" + folder() + "/model.bin"}) {
        const std::string path = Model({{"/buffers/0/uri", '"' + uri + '"'}}).save("inner/model.gltf");
        check_refusal(polygfx({"render", path, "-o", "out.png", "--backend", "mock"}), 1,
                      {uri, "--allow-outside-files"});
        check_is_square(path, {.allow_outside_files = true});
    }
}

BOOST_AUTO_TEST_CASE(reads_interleaved_accessors) {
    Model model;
    const std::string view =
        model.add_values<float>({9, -1, 1, 0, 9, 1, 1, 0, 9, -1, -1, 0, 9, 1, -1, 0}, R"("byteStride": 16)");
    model.edit({{"/accessors/0/bufferView", view}, {"/accessors/0/byteOffset", "4"}});
    check_is_square(model.save());
}

BOOST_AUTO_TEST_CASE(reads_each_component_type_plain_and_normalised) {
    const auto check = [](const auto& values, const char* type, bool normalized, const Floats& expected) {
        Model model({{first_primitive, R"({"attributes": {"POSITION": 0}, "mode": 0})"}});
        model.edit({{"/accessors/0/bufferView", model.add_values(values)},
                    {"/accessors/0/count", "1"},
                    {"/accessors/0/componentType", type},
                    {"/accessors/0/normalized", normalized ? "true" : "false"}});
        check_values(primitive_of(model).attributes[attribute_position], expected);
    };
    check(std::vector<int8_t>{-128, 0, 127}, "5120", false, {-128, 0, 127});
    check(std::vector<int8_t>{-128, -127, 127}, "5120", true, {-1, -1, 1});
    check(std::vector<uint8_t>{0, 51, 255}, "5121", true, {0, 0.2F, 1});
    check(std::vector<int16_t>{-32768, 0, 32767}, "5122", true, {-1, 0, 1});
    check(std::vector<uint16_t>{0, 13107, 65535}, "5123", true, {0, 0.2F, 1});
    check(std::vector<uint16_t>{0, 13107, 65535}, "5123", false, {0, 13107, 65535});
}

BOOST_AUTO_TEST_CASE(applies_sparse_values_over_data_or_zeros) {
    Model model;
    const std::string indices = model.add_values<uint8_t>({1, 3});
    const std::string values = model.add_values<float>({4, 5, 6, 7, 8, 9});
    model.edit({{"/accessors/0/sparse", R"({"count": 2, "indices": {"componentType": 5121}})"},
                {"/accessors/0/sparse/indices/bufferView", indices},
                {"/accessors/0/sparse/values/bufferView", values}});
    check_values(primitive_of(model).attributes[attribute_position], {-1, 1, 0, 4, 5, 6, -1, -1, 0, 7, 8, 9});
    model.edit({{"/accessors/0/bufferView", ""}});
    check_values(primitive_of(model).attributes[attribute_position], {0, 0, 0, 4, 5, 6, 0, 0, 0, 7, 8, 9});
}

BOOST_AUTO_TEST_CASE(reads_indices_of_8_and_32_bits) {
    Model model;
    model.edit({{"/accessors/1/componentType", "5121"},
                {"/accessors/1/bufferView", model.add_values<uint8_t>({3, 2, 1, 0, 1, 2})}});
    BOOST_CHECK(primitive_of(model).indices == Indices({3, 2, 1, 0, 1, 2}));
    model.edit({{"/accessors/1/componentType", "5125"},
                {"/accessors/1/bufferView", model.add_values<uint32_t>({1, 2, 3, 0, 3, 2})}});
    BOOST_CHECK(primitive_of(model).indices == Indices({1, 2, 3, 0, 3, 2}));
}

BOOST_AUTO_TEST_CASE(turns_every_mode_without_indices_into_a_list) {
    const std::vector<std::pair<pgfx_topology, Indices>> by_mode = {
        {PGFX_TOPOLOGY_POINTS, {0, 1, 2, 3}},
        {PGFX_TOPOLOGY_LINES, {0, 1, 2, 3}},
        {PGFX_TOPOLOGY_LINES, {0, 1, 1, 2, 2, 3, 3, 0}},
        {PGFX_TOPOLOGY_LINES, {0, 1, 1, 2, 2, 3}},
        {PGFX_TOPOLOGY_TRIANGLES, {0, 1, 2}},
        {PGFX_TOPOLOGY_TRIANGLES, {0, 1, 2, 1, 3, 2}},
        {PGFX_TOPOLOGY_TRIANGLES, {1, 2, 0, 2, 3, 0}},
    };
    for (size_t mode = 0; mode < by_mode.size(); ++mode) {
        const Primitive primitive = primitive_of(
            Model({{first_primitive + "/indices", ""}, {first_primitive + "/mode", std::to_string(mode)}}));
        BOOST_CHECK_MESSAGE(std::pair(primitive.topology, primitive.indices) == by_mode[mode], "mode " << mode);
    }
}

BOOST_AUTO_TEST_CASE(gives_a_colour_without_alpha_an_alpha_of_one) {
    const Primitive primitive = primitive_of(Model({{first_primitive + "/attributes/COLOR_0", "0"}}));
    check_values(primitive.attributes[attribute_color], {-1, 1, 0, 1, 1, 1, 0, 1, -1, -1, 0, 1, 1, -1, 0, 1});
}

BOOST_AUTO_TEST_CASE(gives_a_primitive_without_a_material_the_default_one) {
    const Scene scene = read_gltf(Model({{first_primitive + "/material", ""}}).save());
    const Material& material = scene.materials.at(scene.primitives.at(0).material);
    BOOST_CHECK(material.base_color == glm::vec4(1) && material.metallic == 1 && material.roughness == 1);
    BOOST_CHECK(!material.unlit && !material.two_sided && material.alpha_mode == AlphaMode::opaque);
}

BOOST_AUTO_TEST_CASE(scales_then_rotates_then_translates_within_the_parent) {
    const Scene scene = read_gltf(Model({{"/nodes", R"([
        {"children": [1], "matrix": [2,0,0,0, 0,2,0,0, 0,0,2,0, 100,0,0,1]},
        {"mesh": 0, "scale": [3, 1, 1], "rotation": [0, 0, 0.7071, 0.7071], "translation": [0, 0, 5]},
        {"mesh": 0, "name": "in no scene"}])"}})
                                      .save());
    BOOST_REQUIRE_EQUAL(scene.instances.size(), 1);
    check_moves(scene.instances[0], {1, 0, 0}, {100, 6, 10});
}

BOOST_AUTO_TEST_CASE(shows_every_node_of_a_file_without_scenes) {
    const Model model({{"/scene", ""}, {"/scenes", ""}, {"/nodes", R"([{"mesh": 0}, {"mesh": 0, "children": [0]}])"}});
    const Scene scene = read_gltf(model.save());
    BOOST_CHECK_EQUAL(scene.instances.size(), 2);
    BOOST_CHECK_EQUAL(scene.primitives.size(), 1);
}

BOOST_AUTO_TEST_CASE(follows_a_very_long_chain_of_nodes) {
    std::string nodes = "[";
    for (int child = 1; child <= 50'000; ++child) {
        nodes += R"({"translation": [1, 0, 0], "children": [)" + std::to_string(child) + "]},";
    }
    const Scene scene = read_gltf(Model({{"/nodes", nodes + R"({"mesh": 0}])"}}).save("model.glb"));
    check_moves(scene.instances.at(0), {0, 0, 0}, {50'000, 0, 0});
}

BOOST_AUTO_TEST_CASE(places_each_copy_of_an_instanced_mesh) {
    Model model({{first_node + "/scale", "[2, 2, 2]"}});
    model.edit({{first_node + "/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION",
                 model.add_floats({1, 0, 0, 0, 3, 0}, 3)}});
    const Scene scene = read_gltf(model.save());
    BOOST_REQUIRE_EQUAL(scene.instances.size(), 2);
    check_moves(scene.instances[0], {0, 0, 1}, {2, 0, 2});
    check_moves(scene.instances[1], {0, 0, 1}, {0, 6, 2});
}

BOOST_AUTO_TEST_CASE(morphs_by_the_weights_of_the_node_or_else_the_mesh) {
    Model model({{first_primitive + "/targets", R"([{"POSITION": 0}])"}, {"/meshes/0/weights", "[0.5]"}});
    check_values(primitive_of(model).attributes[attribute_position],
                 {-1.5, 1.5, 0, 1.5, 1.5, 0, -1.5, -1.5, 0, 1.5, -1.5, 0});
    model.edit({{first_node + "/weights", "[2]"}});
    check_values(primitive_of(model).attributes[attribute_position], {-3, 3, 0, 3, 3, 0, -3, -3, 0, 3, -3, 0});
}

BOOST_AUTO_TEST_CASE(warns_once_of_optional_extensions) {
    Words warnings;
    const Model model({{"/extensionsUsed", R"(["KHR_materials_unlit", "ACME_glitter", "ACME_fur"])"}});
    check_is_square(model.save(), {.warn = [&](const std::string& text) { warnings.push_back(text); }});
    BOOST_REQUIRE_EQUAL(warnings.size(), 1);
    BOOST_CHECK(warnings[0].starts_with("model.gltf: ") && warnings[0].ends_with(R"(: "ACME_glitter", "ACME_fur")"));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::tools::test
