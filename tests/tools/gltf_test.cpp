// The reader on good files. Expected values come from the glTF 2.0 specification.
#include "harness.hpp"
#include "model.hpp"

#include "gltf/reader.hpp"
#include "scene/pose.hpp"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <fmt/core.h>
#include <meshoptimizer.h>

#include <filesystem>

namespace pgfx::tools::test {
namespace {

using Floats = std::vector<float>;
using Indices = std::vector<uint32_t>;

const Floats square = {-1, 1, 0, 1, 1, 0, -1, -1, 0, 1, -1, 0};

Primitive primitive_of(const Model& model) {
    const Scene scene = read_gltf(model.save());
    return scene.primitives.at(scene.instances.at(0).primitive);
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

// The model with one channel on a node, whose keyframes are at 1 and 3 seconds.
Scene animate(Model& model, const std::string& target, const std::string& interpolation, const Floats& values,
              uint32_t width) {
    model.edit({{"/animations/0/channels/0", R"({"sampler": 0, "target": {)" + target + "}}"},
                {"/animations/0/samplers/0/interpolation", '"' + interpolation + '"'},
                {"/animations/0/samplers/0/input", model.add_floats({1, 3}, 1)},
                {"/animations/0/samplers/0/output", model.add_floats(values, width)}});
    return read_gltf(model.save(), {.animations = true});
}

// Where one of the first instance's vertices is at that time.
void check_vertex(Scene scene, double seconds, size_t vertex, const glm::dvec3& expected) {
    apply_pose(scene, &scene.animations.at(0), seconds);
    const Instance& instance = scene.instances.at(0);
    const glm::dvec4 actual = instance.transform * glm::dvec4(scene.primitives[instance.primitive].position(vertex), 1);
    for (int axis = 0; axis < 3; ++axis) {
        BOOST_CHECK_SMALL(actual[axis] - expected[axis], 1e-5);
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

// Vertex 1 rests at (1, 1, 0).
BOOST_AUTO_TEST_CASE(interpolates_keyframes_in_each_way) {
    Model model;
    const std::string translation = R"("node": 0, "path": "translation")";
    const Scene linear = animate(model, translation, "LINEAR", {0, 0, 2, 0, 0, 10}, 3);
    check_vertex(linear, 0, 1, {1, 1, 2});
    check_vertex(linear, 1.5, 1, {1, 1, 4});
    check_vertex(linear, 9, 1, {1, 1, 10});
    check_vertex(animate(model, translation, "STEP", {0, 0, 2, 0, 0, 10}, 3), 2.9, 1, {1, 1, 2});
    // z = (t - 1) cubed: from 0 with a slope of 0, to 8 with a slope of 12.
    const Floats cubic = {9, 9, 9, 0, 0, 0, 0, 0, 0, 0, 0, 12, 0, 0, 8, 9, 9, 9};
    check_vertex(animate(model, translation, "CUBICSPLINE", cubic, 3), 2.5, 1, {1, 1, 3.375});
    // Three quarters of the shorter way to 120 degrees about z, which is given by its negative.
    const Floats turn = {0, 0, 0, 1, 0, 0, -0.8660254F, -0.5F};
    check_vertex(animate(model, R"("node": 0, "path": "rotation")", "LINEAR", turn, 4), 2.5, 1, {-1, 1, 0});
    check_vertex(animate(model, R"("node": 0, "path": "scale")", "LINEAR", {1, 1, 1, 3, 5, 1}, 3), 2, 1, {2, 3, 0});

    model.edit({{first_primitive + "/targets", R"([{"POSITION": 0}, {"POSITION": 0}])"}});
    check_vertex(animate(model, R"("node": 0, "path": "weights")", "LINEAR", {0, 1, 4, 1}, 1), 2, 1, {4, 4, 0});
}

BOOST_AUTO_TEST_CASE(skins_by_the_joints_and_not_by_the_node) {
    Model model(
        {{"/nodes",
          R"([{"mesh": 0, "skin": 0, "translation": [50, 0, 0]}, {"children": [2], "translation": [0, 0, 7]}, {}])"},
         {"/skins", R"([{"joints": [1, 2]}])"}});
    const std::string joints = model.add_values<uint8_t>({0, 9, 9, 9, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0});
    model.edit({{first_primitive + "/attributes/JOINTS_0",
                 model.add_accessor(R"("type": "VEC4", "componentType": 5121, "count": 4, "bufferView": )" + joints)},
                {first_primitive + "/attributes/WEIGHTS_0",
                 model.add_floats({1, 0, 0, 0, 1, 0, 0, 0, 0.75, 0.25, 0, 0, 1, 0, 0, 0}, 4)},
                {"/skins/0/inverseBindMatrices", model.add_floats({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,
                                                                   1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1},
                                                                  16)}});
    const Scene scene = animate(model, R"("node": 2, "path": "translation")", "LINEAR", {0, 1, 0, 0, 5, 0}, 3);
    check_vertex(scene, 1, 1, {1, 1, 7});
    check_vertex(scene, 3, 0, {-1, 1, 7});
    check_vertex(scene, 3, 1, {1, 5, 7});
    check_vertex(scene, 3, 2, {-1, 0, 7});

    model.edit({{"/skins/0/joints", "[1]"}});
    check_refusal(polygfx({"render", model.save(), "-o", "out.png", "--backend", "mock"}), 1, {"follows joint 1"});
}

BOOST_AUTO_TEST_CASE(decodes_meshopt_without_its_fallback_buffer) {
    Model model(
        {{"/buffers/1", R"({"byteLength": 100})"}, {"/bufferViews/0/buffer", "1"}, {"/bufferViews/1/buffer", "1"}});
    size_t offset = 92;
    const auto compress = [&](int view, ByteVector bytes, size_t length, const char* members) {
        bytes.resize(length);
        model.add_view(bytes);
        model.edit(
            {{fmt::format("/bufferViews/{}/extensions/EXT_meshopt_compression", view),
              fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}, {}}})", offset, length, members)}});
        offset += (length + 3) / 4 * 4;
    };
    ByteVector bytes(1024);
    std::array<uint32_t, 12> filtered = {};
    meshopt_encodeFilterExp(filtered.data(), 4, 12, 15, square.data());
    size_t length = meshopt_encodeVertexBuffer(bytes.data(), bytes.size(), filtered.data(), 4, 12);
    compress(0, bytes, length, R"("mode": "ATTRIBUTES", "filter": "EXPONENTIAL", "count": 4, "byteStride": 12)");
    const Indices indices = {0, 1, 2, 2, 1, 3};
    length = meshopt_encodeIndexBuffer(bytes.data(), bytes.size(), indices.data(), indices.size());
    compress(1, bytes, length, R"("mode": "TRIANGLES", "count": 6, "byteStride": 2)");
    check_is_square(model.save());
    BOOST_CHECK(primitive_of(model).indices == indices);
}

BOOST_AUTO_TEST_CASE(decodes_draco) {
    const std::array<uint8_t, 9> colors = {255, 0, 0, 0, 51, 0, 0, 0, 255};
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    builder.SetAttributeValuesForFace(builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32),
                                      draco::FaceIndex(0), square.data(), &square[3], &square[6]);
    builder.SetAttributeValuesForFace(builder.AddAttribute(draco::GeometryAttribute::COLOR, 3, draco::DT_UINT8),
                                      draco::FaceIndex(0), colors.data(), &colors[3], &colors[6]);
    draco::Encoder encoder;
    encoder.SetEncodingMethod(draco::MESH_SEQUENTIAL_ENCODING);
    draco::EncoderBuffer encoded;
    BOOST_REQUIRE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &encoded).ok());

    const std::string extension = first_primitive + "/extensions/KHR_draco_mesh_compression";
    Model model(
        {{"/accessors",
          R"([{"type": "VEC3", "componentType": 5126, "count": 3}, {"type": "SCALAR", "componentType": 5123, "count": 3},
                                   {"type": "VEC3", "componentType": 5121, "count": 3, "normalized": true}])"},
         {first_primitive + "/attributes", R"({"POSITION": 0, "COLOR_0": 2})"},
         {extension + "/attributes", R"({"POSITION": 0, "COLOR_0": 1})"}});
    model.edit({{extension + "/bufferView", model.add_values(*encoded.buffer())}});
    const Primitive primitive = primitive_of(model);
    check_values(primitive.attributes[attribute_position], {square.begin(), square.begin() + 9});
    check_values(primitive.attributes[attribute_color], {1, 0, 0, 1, 0, 0.2F, 0, 1, 0, 0, 1, 1});
    BOOST_CHECK(primitive.indices == Indices({0, 1, 2}));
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
