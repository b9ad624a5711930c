// Small files that ask for a great deal. Each is refused by its limit, with far less address space than it asks for.
#include "harness.hpp"
#include "model.hpp"

#include "gltf/reader.hpp"
#include "image/codecs.hpp"

#include <zlib.h>

#include <filesystem>

namespace pgfx::tools::test {
namespace {

void check_refused(const std::string& path, const std::string& cause) {
    Words words = polygfx_words({"render", path, "-o", "out.png", "--size", "8x8", "--backend", "mock"});
#ifndef POLYGFX_SANITIZED // A sanitizer reserves terabytes of addresses.
    words.insert(words.begin(), {"prlimit", "--as=1073741824"});
#endif
    check_refusal(Process(words).finish(), 1, {path + ": ", cause});
}

// Why the model is refused under these limits; empty if it isn't.
std::string refusal(const Model& model, const GltfLimits& limits) {
    try {
        read_gltf(model.save(), {.animations = true, .limits = limits});
        return "";
    } catch (const Failure& failure) {
        return failure.what();
    }
}

std::string repeated(const std::string& item, size_t count) {
    std::string list = "[" + item;
    for (size_t index = 1; index < count; ++index) {
        list += "," + item;
    }
    return list + "]";
}

// One pixel under a header that claims this size.
ByteVector png_claiming(Size size) {
    ByteVector file = encode_png(make_image({1, 1}, {0}));
    const auto put = [&](size_t offset, uint32_t value) {
        for (size_t byte = 0; byte < 4; ++byte) {
            file[offset + byte] = static_cast<uint8_t>(value >> (24 - 8 * byte));
        }
    };
    put(16, size.width);
    put(20, size.height);
    put(29, crc32(0, &file[12], 17));
    return file;
}

// Each of `count` primitives has an image of its own, and all of those are this file.
std::string model_with_images(const ByteVector& file, int count) {
    Model model({{"/materials", "[]"}, {"/meshes/0/primitives", "[]"}});
    const std::string view = model.add_view(file);
    for (int index = 0; index < count; ++index) {
        model.edit(
            {{fmt::format("/images/{}/bufferView", index), view},
             {fmt::format("/textures/{}/source", index), std::to_string(index)},
             {fmt::format("/materials/{}/emissiveTexture/index", index), std::to_string(index)},
             {"/meshes/0/primitives/-", fmt::format(R"({{"attributes": {{"POSITION": 0}}, "material": {}}})", index)}});
    }
    return model.save();
}

Edits chain_of(int depth) {
    std::string nodes = "[";
    for (int child = 1; child < depth; ++child) {
        nodes += fmt::format(R"({{"children": [{}]}},)", child);
    }
    return {{"/nodes", nodes + R"({"mesh": 0}])"}};
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(model_limits, Scratch)

BOOST_AUTO_TEST_CASE(an_image_is_measured_before_it_is_decoded) {
    check_refused(model_with_images(png_claiming({16385, 1}), 1), "16385x1 pixels, and the most is 16384");
    check_refused(model_with_images(png_claiming({16384, 16384}), 9), "the limit of 8589934592 bytes of images");
    check_refused(model_with_images(png_claiming({16384, 16384}), 8), "images[0]: ");
}

BOOST_AUTO_TEST_CASE(nodes_nest_only_so_deep) {
    check_refused(Model(chain_of(65537)).save("model.glb"), "nodes[65536] is nested deeper than the limit of 65536");
    BOOST_CHECK_EQUAL(refusal(Model(chain_of(5)), {.node_depth = 5}), "");
}

BOOST_AUTO_TEST_CASE(json_has_only_so_many_values) {
    write_text("model.gltf", R"({"extras": [)" + std::string(size_t{1} << 25, ',') + "]}");
    check_refused("model.gltf", "has 33554434 JSON values, and the limit is 33554432");
    const std::string text = R"("\")" + std::string(300, '[') + '"';
    BOOST_CHECK_EQUAL(refusal(Model({{"/extras", text}}), {}), "");
}

BOOST_AUTO_TEST_CASE(a_huge_file_is_not_read) {
    const std::string path = Model().save();
    std::filesystem::resize_file("model.bin", largest_file_bytes + 1);
    check_refused(path, "has 4294967297 bytes, and the limit is 4294967296");
}

BOOST_AUTO_TEST_CASE(copies_multiply_draws_and_vertices) {
    const std::string copies = first_node + "/extensions/EXT_mesh_gpu_instancing/attributes/SCALE";
    const auto zeros = [](size_t count) {
        return fmt::format(R"("type": "VEC3", "componentType": 5126, "count": {})", count);
    };
    Model many_draws({{"/meshes/0/primitives", repeated(R"({"attributes": {"POSITION": 0}})", 10)}});
    many_draws.edit({{copies, many_draws.add_accessor(zeros(100))}});
    BOOST_CHECK_EQUAL(refusal(many_draws, {.draws = 1000}), "");
    BOOST_CHECK_EQUAL(refusal(many_draws, {.draws = 999}), "model.gltf: needs more than the limit of 999 draws");

    Model many_vertices({{first_primitive, "{}"}});
    many_vertices.edit({{first_primitive + "/attributes/POSITION", many_vertices.add_accessor(zeros(300'000))},
                        {copies, many_vertices.add_accessor(zeros(10'000))}});
    check_refused(many_vertices.save(), "the limit of 2147483648 vertices");
}

BOOST_AUTO_TEST_CASE(every_way_to_repeat_geometry_counts) {
    const std::string zeros = R"({"type": "VEC3", "componentType": 5126, "count": 3000})";
    const std::string morphed = R"({"attributes": {"POSITION": 3}, "targets": [{"POSITION": 3}]})";
    const std::vector<std::pair<std::string, std::function<Edits(size_t)>>> ways = {
        {"primitives",
         [](size_t count) -> Edits {
             return {{"/meshes/0/primitives", repeated(R"({"attributes": {"POSITION": 3}})", count)}};
         }},
        {"targets",
         [](size_t count) -> Edits {
             return {{first_primitive, R"({"attributes": {"POSITION": 3}})"},
                     {first_primitive + "/targets", repeated(R"({"POSITION": 3})", count)}};
         }},
        {"morphed nodes",
         [&](size_t count) -> Edits {
             return {{first_primitive, morphed}, {"/nodes", repeated(R"({"mesh": 0})", count)}};
         }},
        {"weights",
         [](size_t count) -> Edits {
             return {{"/meshes/0/weights", repeated("0", 2000)}, {"/nodes", repeated(R"({"mesh": 0})", count)}};
         }},
        {"channels",
         [](size_t count) -> Edits {
             return {{"/accessors/4", R"({"type": "SCALAR", "componentType": 5126, "count": 3000})"},
                     {"/animations/0/samplers", R"([{"input": 4, "output": 3}])"},
                     {"/animations/0/channels",
                      repeated(R"({"sampler": 0, "target": {"node": 0, "path": "scale"}})", count)}};
         }},
    };
    for (const auto& [name, edits] : ways) {
        BOOST_TEST_CONTEXT(name) {
            const Edits base = {{"/accessors/3", zeros}, {"/scenes", ""}, {"/scene", ""}};
            const GltfLimits limits = {.geometry_bytes = 1'000'000};
            BOOST_CHECK_EQUAL(refusal(Model(base).edit(edits(2)), limits), "");
            BOOST_CHECK_EQUAL(refusal(Model(base).edit(edits(100)), limits),
                              "model.gltf: needs more than the limit of 1000000 bytes of geometry");
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::tools::test
