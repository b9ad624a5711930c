// Storage buffers and storage textures, in each stage and dimension.
#include "support/canvas.hpp"
#include "support/probe.hpp"
#include "support/texture_model.hpp"

namespace conformance {
namespace {

constexpr pgfx_features stores_texels = computes | PGFX_FEATURE_STORAGE_TEXTURES;

CASE(storage, blocks_follow_their_declared_layout_and_range, computes) {
    const Words before = make_words(128, [](uint32_t index) { return index; });
    const pgfx::Buffer buffer = test.buffer(PGFX_BUFFER_STORAGE, before);
    test.dispatch(R"(
        struct Item { uvec3 three; uint one; uvec2 two; }; // Eight words, the last two of them padding.
        layout(binding = 0) buffer Block { uint count; uint tight[2]; Item items[]; };
        void main() {
            count = items.length();
            tight[1] = items[2].two.y;
            items[0] = items[1];
            items[2].three.zx = uvec2(1000, 2000);
        })",
                  {{.buffer = buffer, .offset = 256, .size = 4 * (4 + 3 * 8 + 7)}});
    Words expected = before;
    const std::span block = std::span(expected).subspan(64);
    block[0] = 3;
    block[2] = block[25];
    std::copy_n(&block[12], 6, &block[4]);
    block[20] = 2000;
    block[22] = 1000;
    test.expect_words(buffer.read<uint32_t>(), expected, "the buffer");
}

struct Shape {
    const char* name;
    const char* type;
    const char* place; // From `id`, which is x, y and the slice or layer.
    const char* size;  // The same three, from `size`.
    pgfx_texture_desc desc;
    pgfx_features features = no_features;
};

constexpr Shape shapes[] = {
    {"1d", "1D", "id.x", "size, 1, 1", {.width = 14, .dimension = PGFX_DIMENSION_1D}},
    {"1d_array",
     "1DArray",
     "id.xz",
     "size.x, 1, size.y",
     {.width = 14, .layers = 3, .dimension = PGFX_DIMENSION_1D_ARRAY}},
    {"2d", "2D", "id.xy", "size, 1", {.width = 14, .height = 10}},
    {"2d_array", "2DArray", "id", "size", {.width = 14, .height = 10, .layers = 3}},
    {"2d_array_of_1", "2DArray", "id", "size", {.width = 6, .height = 6, .dimension = PGFX_DIMENSION_2D_ARRAY}},
    {"2d_array_of_6", "2DArray", "id", "size", {.width = 6, .height = 6, .layers = 6}},
    {"3d", "3D", "id", "size", {.width = 14, .height = 10, .depth = 6}},
    {"cube", "Cube", "id", "size, 6", {.width = 6, .height = 6, .dimension = PGFX_DIMENSION_CUBE}},
    {"cube_array",
     "CubeArray",
     "id",
     "size * ivec3(1, 1, 6)",
     {.width = 6, .height = 6, .layers = 12, .dimension = PGFX_DIMENSION_CUBE_ARRAY},
     PGFX_FEATURE_CUBE_ARRAYS},
};

TABLE(storage, loads_stores_and_measures_a_level, shapes, stores_texels) {
    test.require(row.features);
    pgfx_texture_desc desc = row.desc;
    desc.levels = 2;
    desc.format = PGFX_FORMAT_RGBA16_UINT;
    desc.usage = PGFX_TEXTURE_STORAGE;
    const TextureModel model(test, desc);
    const Blob first_level = model.texture.read();
    const int side[3] = {model.size(0, 1), model.size(1, 1), model.size(2, 1)};
    test.dispatch(text("layout(binding = 0, rgba16ui) uniform uimage", row.type,
                       " image;\n#define size imageSize(image)\n",
                       "void main() { ivec3 id = ivec3(gl_GlobalInvocationID);", "imageStore(image, ", row.place,
                       ", uvec4(", row.size, ", imageLoad(image, ", row.place, ").g)); }"),
                  {{.texture = model.texture, .view = {.first_level = 1}}}, side[0], side[1], side[2]);
    test.expect_image(
        read_image(model.texture, {.level = 1}),
        [&](int x, int y) { return Texel{side[0], side[1], side[2], model.fetch(x, y % side[1], y / side[1], 1)[1]}; },
        "level 1");
    test.expect_bytes(model.texture.read(), first_level, "level 0");
}

CASE(storage, a_view_may_take_one_layer, stores_texels | PGFX_FEATURE_TEXTURE_VIEWS) {
    const pgfx::Texture texture = test.device.create_texture(
        {.width = 2, .layers = 3, .format = PGFX_FORMAT_R32_UINT, .usage = PGFX_TEXTURE_STORAGE});
    test.dispatch("layout(binding = 0, r32ui) uniform uimage2D image; void main() { imageStore(image, ivec2(1, 0), "
                  "imageLoad(image, ivec2(0)) + 7); }",
                  {{.texture = texture, .view = {.dimension = PGFX_DIMENSION_2D, .first_layer = 1}}});
    test.expect_words(texture.read<uint32_t>(), {0, 0, 0, 7, 0, 0}, "the new texture after one store");
}

constexpr pgfx_format undeclared[] = {PGFX_FORMAT_RGBA8_UNORM, PGFX_FORMAT_RG16_FLOAT, PGFX_FORMAT_R32_FLOAT,
                                      PGFX_FORMAT_BGRA8_UNORM, PGFX_FORMAT_RGBA8_SRGB};
constexpr std::span undeclared_and_linear(undeclared, 4);

TABLE(storage, writes_without_a_declared_format, undeclared,
      stores_texels | PGFX_FEATURE_STORAGE_WRITE_WITHOUT_FORMAT) {
    test.require(row, PGFX_CAN_STORE);
    const pgfx::Texture texture =
        test.device.create_texture({.width = 4, .format = row, .usage = PGFX_TEXTURE_STORAGE});
    test.dispatch(
        "layout(binding = 0) writeonly uniform image2D image;"
        "void main() { imageStore(image, ivec2(gl_WorkGroupID), vec4(1, 2, 3, 4) * float(gl_WorkGroupID.x) / 16.0); }",
        {{.texture = texture}}, 4);
    test.expect_image(read_image(texture), [](int x, int) { return Texel{1, 2, 3, 4} * (x / 16.0); }, "the texture");
}

TABLE(storage, reads_without_a_declared_format, undeclared_and_linear,
      stores_texels | PGFX_FEATURE_STORAGE_READ_WITHOUT_FORMAT) {
    test.require(row, PGFX_CAN_STORE);
    const TextureModel model(test, {.width = 4, .format = row, .usage = PGFX_TEXTURE_STORAGE});
    expect_results(
        test,
        {"#extension GL_EXT_shader_image_load_formatted : require\nlayout(binding = 0) readonly uniform image2D image;",
         "return imageLoad(image, ivec2(a));", PGFX_SCALAR_FLOAT, PGFX_STAGE_COMPUTE},
        {{.texture = model.texture}}, {{0}, {1}, {3}},
        [&](const Input& input) { return model.fetch(static_cast<int>(input.a[0]), 0); }, unfiltered);
}

CASE(storage, a_fragment_shader_stores_texels, draws | PGFX_FEATURE_STORAGE_TEXTURES | PGFX_FEATURE_FRAGMENT_STORAGE) {
    Canvas canvas(test);
    const pgfx::Texture texture =
        test.device.create_texture({.width = 16, .height = 16, .usage = PGFX_TEXTURE_STORAGE});
    const Box box{1, 3, 8, 12}; // Its edges split quads, whose helpers must store nothing.
    canvas.paint(
        canvas.pipeline({.fragment = fragment("imageStore(image, ivec2(gl_FragCoord.yx), color); result = color;",
                                              "layout(binding = 0, rgba8) writeonly uniform image2D image;")}),
        rectangle(box, green), {{.texture = texture}});
    test.expect_image(
        read_image(texture), [&](int x, int y) { return box.has(y, x) ? green : blank; }, "the transposed copy");
}

CASE(storage, draws_of_one_pass_add_up_through_different_views,
     draws | PGFX_FEATURE_STORAGE_TEXTURES | PGFX_FEATURE_FRAGMENT_STORAGE | PGFX_FEATURE_TEXTURE_VIEWS) {
    Canvas canvas(test);
    const pgfx::Buffer buffer = test.buffer(PGFX_BUFFER_STORAGE_TEXEL, Words(4));
    const pgfx::RenderPipeline pipeline =
        canvas.pipeline({.fragment = fragment("imageAtomicAdd(counts, 0, 1u); result = color;",
                                              "layout(binding = 0, r32ui) uniform uimageBuffer counts;")});
    canvas.render([&](pgfx::RenderPass& pass) {
        for (const uint64_t size : {16, 12, 8, 16, 12}) {
            canvas.use(pass, pipeline, {{.buffer = buffer, .size = size, .format = PGFX_FORMAT_R32_UINT}});
            canvas.draw(pass, rectangle({0, 0, 2, 2}, green));
        }
    });
    test.expect_words(buffer.read<uint32_t>(), Words{5 * 4, 0, 0, 0}, "the count of fragments");
}

constexpr pgfx_features stores_in_vertices = draws | PGFX_FEATURE_STORAGE_BUFFERS | PGFX_FEATURE_VERTEX_STORAGE;

CASE(storage, a_vertex_shader_pulls_and_stores_though_all_is_culled, stores_in_vertices) {
    Canvas canvas(test);
    const pgfx::RenderPipeline pipeline = canvas.pipeline({.vertex = R"(
        layout(binding = 0) readonly buffer Source { uint source[]; };
        layout(binding = 1) writeonly buffer Destination { uint destination[]; };
        layout(location = 0) out vec4 color;
        void main() {
            destination[gl_InstanceIndex * 99 + gl_VertexIndex] = source[gl_VertexIndex] + gl_InstanceIndex;
            gl_Position = color = vec4(0, 0, -1, 1);
        })"});
    const Words source = Random().words(99);
    const pgfx::Buffer destination = test.device.create_buffer({.size = 4 * 200, .usage = PGFX_BUFFER_STORAGE});
    canvas.render([&](pgfx::RenderPass& pass) {
        canvas.use(pass, pipeline,
                   {{.buffer = test.buffer(PGFX_BUFFER_STORAGE, source)}, {.binding = 1, .buffer = destination}});
        pass.draw(99, 2);
    });
    test.expect_words(
        destination.read<uint32_t>(),
        make_words(200, [&](uint32_t index) { return index < 198 ? source[index % 99] + index / 99 : 0; }),
        "the stores");
}

CASE(storage, tessellation_shaders_store, stores_in_vertices | PGFX_FEATURE_TESSELLATION) {
    Canvas canvas(test);
    const std::string words = "layout(binding = 0) buffer Words { uint words[]; };";
    const pgfx::RenderPipeline pipeline = canvas.pipeline({"void main() {}", words + R"(
        layout(vertices = 2) out;
        void main() {
            words[gl_InvocationID] = 10 + gl_InvocationID;
            gl_TessLevelOuter[gl_InvocationID] = float(1 + 2 * gl_InvocationID);
        })",
                                                           words + R"(
        layout(isolines) in;
        layout(location = 0) out vec4 color;
        void main() { words[2 + int(round(gl_TessCoord.x * 3.0))] = 20; gl_Position = color = vec4(0, 0, 0, 1); })"},
                                                          {.primitive = {.patch_control_points = 1}});
    const pgfx::Buffer buffer = test.device.create_buffer({.size = 28, .usage = PGFX_BUFFER_STORAGE});
    canvas.render([&](pgfx::RenderPass& pass) {
        canvas.use(pass, pipeline, {{.buffer = buffer}});
        pass.draw(1);
    });
    test.expect_words(buffer.read<uint32_t>(), {10, 11, 20, 20, 20, 20, 0}, "the stores");
}

} // namespace
} // namespace conformance
