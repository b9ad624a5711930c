// fuzz-gltf-seeder FOLDER: writes small models that between them use all that the reader knows.
#include "model.hpp"

#include "gltf/reader.hpp"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <fmt/core.h>
#include <meshoptimizer.h>
#include <turbojpeg.h>
#include <webp/encode.h>

using namespace pgfx::tools;
using namespace pgfx::tools::test;

namespace {

const std::vector<float> corners = {-1, 1, 0, 1, 1, 0, -1, -1, 0, 1, -1, 0};
const std::vector<uint32_t> indices = {0, 2, 1, 1, 2, 3};
const std::vector<float> quaternions = {0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};

void add_hierarchy(Model& model) {
    const std::string copies = first_node + "/extensions/EXT_mesh_gpu_instancing/attributes";
    model.edit({
        {copies, R"({"TRANSLATION": 0, "SCALE": 0})"},
        {copies + "/ROTATION", model.add_floats(quaternions, 4)},
        {first_node + "/children", "[1, 2]"},
        {"/nodes/-", R"({"camera": 0, "translation": [0, 0, 5], "rotation": [0, 0, 0, 1], "scale": [1, 2, 1]})"},
        {"/nodes/-", R"({"camera": 1, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 4, 1], "name": "lamp",
                         "extensions": {"KHR_lights_punctual": {"light": 0}}})"},
        {"/cameras", R"([{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1, "zfar": 9}},
                         {"type": "orthographic", "orthographic": {"ymag": 1, "znear": 0, "zfar": 9}}])"},
        {"/extensions/KHR_lights_punctual/lights", R"([{"type": "spot", "color": [1, 1, 0], "intensity": 2, "range": 5,
                                                       "spot": {"innerConeAngle": 0.1, "outerConeAngle": 0.4}}])"},
        {"/extensionsRequired", R"(["KHR_lights_punctual"])"},
        {"/extensionsUsed", R"(["KHR_materials_sheen"])"},
    });
}

void add_accessors(Model& model) {
    model.edit({
        {"/accessors/0/sparse", R"({"count": 1, "indices": {"bufferView": 1, "componentType": 5123, "byteOffset": 2},
                                    "values": {"bufferView": 0, "byteOffset": 12}})"},
        {"/buffers/1", R"({"byteLength": 16, "uri": "data:application/gltf-buffer;base64,AAECAwQFBgcICQoLDA0ODw=="})"},
        {"/bufferViews/-", R"({"buffer": 1, "byteLength": 16, "byteStride": 4, "byteOffset": 0})"},
        {"/accessors/-", R"({"type": "VEC3", "componentType": 5121, "normalized": true, "count": 4, "bufferView": 3,
                             "byteOffset": 1})"},
        {"/meshes/0/primitives/-", R"({"attributes": {"POSITION": 0, "COLOR_0": 3, "NORMAL": 0}, "mode": 5})"},
    });
}

void add_animation(Model& model) {
    const std::string joints = model.add_accessor(R"("type": "VEC4", "componentType": 5121, "count": 4)");
    const std::string fours = model.add_floats(quaternions, 4);
    const std::string matrix = model.add_floats(quaternions, 16);
    const std::string times = model.add_floats({0, 1, 2, 3}, 1);
    const std::string splines = model.add_floats(corners, 1);
    int count = 0;
    const auto add_channel = [&](const char* path, const std::string& values, const char* between) {
        model.edit({{"/animations/0/channels/-",
                     fmt::format(R"({{"sampler": {}, "target": {{"node": 0, "path": "{}"}}}})", count++, path)},
                    {"/animations/0/samplers/-",
                     fmt::format(R"({{"input": {}, "output": {}, "interpolation": "{}"}})", times, values, between)}});
    };
    model.edit({{first_primitive + "/attributes/JOINTS_0", joints},
                {first_primitive + "/attributes/WEIGHTS_0", fours},
                {first_primitive + "/attributes/TANGENT", fours},
                {first_primitive + "/attributes/NORMAL", "0"},
                {first_primitive + "/targets", R"([{"POSITION": 0, "NORMAL": 0, "TANGENT": 0}])"},
                {"/meshes/0/weights", "[0.5]"},
                {first_node + "/skin", "0"},
                {"/skins/0/joints", "[0]"},
                {"/skins/0/inverseBindMatrices", matrix}});
    add_channel("translation", "0", "STEP");
    add_channel("rotation", fours, "LINEAR");
    add_channel("weights", splines, "CUBICSPLINE");
}

const Image picture = make_image({2, 2}, {0xFF0000FF, 0x00FF0080, 0x0000FFFF, 0xFFFFFF00});

void add_png(Model& model) {
    model.add_texture(picture, R"("minFilter": 9987, "magFilter": 9729, "wrapS": 33071, "wrapT": 10497)");
    model.edit({{first_primitive + "/attributes/TEXCOORD_1", "2"}, {first_material, R"({
        "pbrMetallicRoughness": {
            "baseColorFactor": [1, 1, 1, 1], "metallicFactor": 0.5, "roughnessFactor": 0.5,
            "baseColorTexture": {"index": 0, "extensions": {
                "KHR_texture_transform": {"offset": [0, 1], "rotation": 1, "scale": [2, 2], "texCoord": 1}}}},
        "normalTexture": {"index": 0, "scale": 2}, "occlusionTexture": {"index": 0, "strength": 1, "texCoord": 1},
        "emissiveFactor": [1, 0, 0], "alphaMode": "MASK", "alphaCutoff": 0.2, "doubleSided": true,
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 3}}})"}});
}

void add_image(Model& model, ByteSpan file, const char* texture) {
    model.edit({{"/images/0/bufferView", model.add_view(file)},
                {"/textures/0", texture},
                {first_pbr + "/baseColorTexture/index", "0"}});
}

void add_jpeg(Model& model) {
    tjhandle encoder = tjInitCompress();
    unsigned char* data = nullptr;
    unsigned long size = 0;
    tjCompress2(encoder, picture.bytes.data(), 2, 0, 2, TJPF_RGBA, &data, &size, TJSAMP_420, 50, TJFLAG_PROGRESSIVE);
    add_image(model, {data, size}, R"({"source": 0})");
    tjFree(data);
    tjDestroy(encoder);
}

void add_webp(Model& model) {
    uint8_t* data = nullptr;
    const size_t size = WebPEncodeRGBA(picture.bytes.data(), 2, 2, 8, 50, &data);
    add_image(model, {data, size}, R"({"extensions": {"EXT_texture_webp": {"source": 0}}})");
    WebPFree(data);
}

void add_meshopt(Model& model) {
    size_t offset = 92; // Past the square's own views.
    ByteVector bytes(1024);
    const auto replace_view = [&](int view, size_t length, const char* members) {
        model.add_view(ByteSpan(bytes).first(length));
        model.edit(
            {{fmt::format("/bufferViews/{}/extensions/EXT_meshopt_compression", view),
              fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}, {}}})", offset, length, members)}});
        offset += (length + 3) / 4 * 4;
    };
    replace_view(0, meshopt_encodeVertexBuffer(bytes.data(), bytes.size(), corners.data(), 4, 12),
                 R"("mode": "ATTRIBUTES", "filter": "NONE", "count": 4, "byteStride": 12)");
    replace_view(1, meshopt_encodeIndexBuffer(bytes.data(), bytes.size(), indices.data(), indices.size()),
                 R"("mode": "TRIANGLES", "count": 6, "byteStride": 2)");
}

template <draco::MeshEncoderMethod method>
void add_draco(Model& model) {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(2);
    const int position = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    for (uint32_t face = 0; face < 2; ++face) {
        const auto corner = [&](size_t index) { return &corners[size_t{3} * indices[size_t{3} * face + index]]; };
        builder.SetAttributeValuesForFace(position, draco::FaceIndex(face), corner(0), corner(1), corner(2));
    }
    draco::Encoder encoder;
    encoder.SetEncodingMethod(method);
    encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 8);
    draco::EncoderBuffer encoded;
    encoder.EncodeMeshToBuffer(*builder.Finalize(), &encoded);
    const std::string extension = first_primitive + "/extensions/KHR_draco_mesh_compression";
    model.edit({{first_primitive + "/attributes", R"({"POSITION": 0})"},
                {extension + "/attributes/POSITION", "0"},
                {extension + "/bufferView", model.add_values(*encoded.buffer())}});
}

} // namespace

int main(int argument_count, char** arguments) {
    const std::pair<const char*, void (*)(Model&)> seeds[] = {
        {"hierarchy", add_hierarchy},
        {"accessors", add_accessors},
        {"animation", add_animation},
        {"png", add_png},
        {"jpeg", add_jpeg},
        {"webp", add_webp},
        {"meshopt", add_meshopt},
        {"draco-sequential", add_draco<draco::MESH_SEQUENTIAL_ENCODING>},
        {"draco-edgebreaker", add_draco<draco::MESH_EDGEBREAKER_ENCODING>},
    };
    for (const auto& [name, add] : seeds) {
        Model model;
        add(model);
        // A seed that is refused would lead nowhere, so that fails the build.
        read_gltf(model.save(fmt::format("{}/{}.glb", argument_count > 1 ? arguments[1] : ".", name)),
                  {.animations = true});
    }
}
