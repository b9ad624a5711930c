// Out-of-range access never touches other memory. What it gives is open, so these cases surround the resource with
// others that hold a secret, which must be neither seen nor changed.
#include "support/canvas.hpp"
#include "support/case.hpp"

namespace conformance {
namespace {

constexpr uint32_t secret = 0x5EC2E75E;
constexpr uint32_t own_value = 3;

class Guards {
public:
    explicit Guards(Test& test) : test_(test) { add(); }

    // Call it again once the guarded resource is made, so that there are guards on both sides.
    void add() {
        const Words words(4096, secret);
        const pgfx_buffer_usage usage = PGFX_BUFFER_UNIFORM | (test_.device.has(draws) ? PGFX_BUFFER_VERTEX : 0);
        for (int count = 0; count < 4; ++count) {
            buffers_.push_back(test_.buffer(usage, words));
            textures_.push_back(
                test_.device.create_texture({.width = 64, .height = 64, .format = PGFX_FORMAT_R32_UINT}, words));
        }
    }

    void check(const Words& seen) const {
        test_.expect(std::find(seen.begin(), seen.end(), secret) == seen.end(),
                     "no read gives another resource's contents");
        for (size_t index = 0; index < buffers_.size(); ++index) {
            test_.expect_words(buffers_[index].read<uint32_t>(), Words(4096, secret), "a neighbouring buffer");
            test_.expect_words(textures_[index].read<uint32_t>(), Words(4096, secret), "a neighbouring texture");
        }
    }

private:
    Test& test_;
    std::vector<pgfx::Buffer> buffers_;
    std::vector<pgfx::Texture> textures_;
};

// Zero, then indices near, far and very far on either side.
Words wild_indices() {
    return make_words(256, [](uint32_t index) {
        const uint32_t distance = index < 128 ? index / 2 * 67 : (1U << (index / 2 % 32)) - index / 192;
        return index % 2 == 0 ? distance : 0 - distance;
    });
}

enum class Resource {
    none,
    uniform_buffer,
    storage_buffer,
    texel_buffer,
    storage_texel_buffer,
    texture,
    storage_texture
};

struct Access {
    const char* name;
    Resource resource; // Of 16 words, each own_value.
    const char* declaration;
    const char* statements; // They use the int `i`, write only own_value, and set `seen`.
};

constexpr Access accesses[] = {
    {"uniform_buffer", Resource::uniform_buffer, "layout(binding = 1) uniform Block { uvec4 values[4]; };",
     "seen = values[i].x;"},
    {"storage_buffer", Resource::storage_buffer, "layout(binding = 1) buffer Block { uint values[]; };",
     "seen = values[i]; values[i] = 3;"},
    {"buffer_atomics", Resource::storage_buffer, "layout(binding = 1) buffer Block { uint values[]; };",
     "seen = atomicExchange(values[i], 3);"},
    {"texel_buffer", Resource::texel_buffer, "layout(binding = 1) uniform usamplerBuffer values;",
     "seen = texelFetch(values, i).x;"},
    {"storage_texel_buffer", Resource::storage_texel_buffer, "layout(binding = 1, r32ui) uniform uimageBuffer values;",
     "seen = imageLoad(values, i).x; imageStore(values, i, uvec4(3));"},
    {"texture_row", Resource::texture, "layout(binding = 1) uniform usampler2DArray values;",
     "seen = texelFetch(values, ivec3(i % 3, i, 0), 0).x;"},
    {"texture_layer", Resource::texture, "layout(binding = 1) uniform usampler2DArray values;",
     "seen = texelFetch(values, ivec3(0, 0, i), 0).x;"},
    {"texture_level", Resource::texture, "layout(binding = 1) uniform usampler2DArray values;",
     "seen = texelFetch(values, ivec3(0), i).x;"},
    {"texture_coordinates", Resource::texture, "layout(binding = 1) uniform usampler2DArray values;",
     "float wild = uintBitsToFloat(uint(i) << 23 | uint(i) >> 31); seen = textureLod(values, vec3(wild), wild).x;"},
    {"storage_texture", Resource::storage_texture, "layout(binding = 1, r32ui) uniform uimage2DArray values;",
     "seen = imageLoad(values, ivec3(i, 0, 0)).x; imageStore(values, ivec3(0, i, 0), uvec4(3)); "
     "imageAtomicExchange(values, ivec3(0, 0, i), 3u);"},
    {"local_array", Resource::none, "",
     "uint values[16]; for (int k = 0; k < 16; ++k) values[k] = 3 + uint(k * i); values[i] = 3; seen = values[-i];"},
    {"constant_array", Resource::none, "const uint values[] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3, 2};",
     "seen = values[i];"},
    {"vector", Resource::none, "", "uvec4 values = uvec4(3, i, 5, 6); values[i] = 3; seen = values[-i];"},
    {"shared_array", Resource::none, "shared uint values[16];",
     "values[gl_LocalInvocationID.x % 16] = 3; barrier(); values[i] = 3; seen = values[-i];"},
    {"push_constants", Resource::none, "layout(push_constant) uniform Block { uint values[16]; };",
     "seen = values[i] + 3;"},
    {"division", Resource::none, "", "seen = uint(3 + i / i * i + (i - 0x7FFFFFFF - 1) / (i - 1) * i + i % i * i);"},
};

TABLE(robustness, shader_index, accesses, computes) {
    const bool stores_texels =
        row.resource == Resource::storage_texel_buffer || row.resource == Resource::storage_texture;
    test.require(stores_texels ? PGFX_FEATURE_STORAGE_TEXTURES : no_features);
    Guards guards(test);
    const Words contents(16, own_value);
    constexpr pgfx_buffer_usage usages[] = {0, PGFX_BUFFER_UNIFORM, PGFX_BUFFER_STORAGE, PGFX_BUFFER_TEXEL,
                                            PGFX_BUFFER_STORAGE_TEXEL};
    pgfx::Buffer buffer;
    pgfx::Texture texture;
    if (row.resource >= Resource::texture) {
        texture = test.device.create_texture({.width = 4,
                                              .height = 2,
                                              .layers = 2,
                                              .format = PGFX_FORMAT_R32_UINT,
                                              .usage = stores_texels ? PGFX_TEXTURE_STORAGE : 0},
                                             contents);
    } else {
        buffer = test.buffer(usages[static_cast<size_t>(row.resource)], contents);
    }
    guards.add();
    const pgfx::Sampler sampler =
        test.device.create_sampler({PGFX_FILTER_NEAREST, PGFX_FILTER_NEAREST, PGFX_FILTER_NEAREST});
    const bool has_format = row.resource == Resource::texel_buffer || row.resource == Resource::storage_texel_buffer;
    const pgfx::Buffer results = test.buffer(PGFX_BUFFER_STORAGE, wild_indices());
    const pgfx_bind_entry entries[] = {{.buffer = results},
                                       {.binding = 1,
                                        .buffer = buffer,
                                        .format = has_format ? PGFX_FORMAT_R32_UINT : PGFX_FORMAT_NONE,
                                        .texture = texture,
                                        .sampler = row.resource == Resource::texture ? sampler : pgfx_sampler{}}};
    test.dispatch(text(row.declaration, R"(
        layout(local_size_x = 32) in;
        layout(binding = 0) buffer Results { uint results[]; };
        void main() { int i = int(results[gl_GlobalInvocationID.x]); uint seen; )",
                       row.statements, " results[gl_GlobalInvocationID.x] = seen; }"),
                  std::span(entries, row.resource == Resource::none ? 1 : 2), 8);
    const Words seen = results.read<uint32_t>();
    test.expect_equal(seen[0], own_value, "the read at index 0");
    guards.check(seen);
}

// Draws a point at pixel (i % 16, i / 16 % 16) for vertex index i, whose value is its attribute.
void draw_fetches(Test& test, FunctionRef<void(pgfx::RenderPass&)> commands) {
    Canvas canvas(test, {.format = PGFX_FORMAT_R32_UINT});
    const pgfx::RenderPipeline pipeline =
        canvas.pipeline({.vertex = R"(
        layout(location = 0) in uint fetched;
        layout(location = 0) flat out uint value;
        void main() {
            uint i = uint(gl_VertexIndex);
            gl_Position = vec4((vec2(i % 16, i / 16 % 16) + 0.5) / 8.0 - 1.0, 0, 1);
            gl_PointSize = 1.0;
            value = fetched;
        })",
                         .fragment = R"(
        layout(location = 0) flat in uint value;
        layout(location = 0) out uint result;
        void main() { result = value; })"},
                        {.attributes = {{PGFX_FORMAT_R32_UINT}}, .primitive = {PGFX_TOPOLOGY_POINTS}});
    Guards guards(test);
    const pgfx::Buffer vertices = test.buffer(PGFX_BUFFER_VERTEX, Words(16, own_value));
    const pgfx::Buffer indices = test.buffer(PGFX_BUFFER_INDEX, wild_indices());
    guards.add();
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(0, vertices);
        pass.set_index_buffer(indices);
        commands(pass);
        pass.draw(1);
    });
    const Words seen = canvas.color.read<uint32_t>();
    test.expect_equal(seen[0], own_value, "the vertex of the sound draw that follows");
    guards.check(seen);
}

CASE(robustness, an_index_past_a_vertex_buffer, draws | PGFX_FEATURE_SAFE_VERTEX_FETCH) {
    draw_fetches(test, [](pgfx::RenderPass& pass) {
        pass.draw_indexed(256);
        pass.draw_indexed(256, 1, 0, -1000);
    });
}

CASE(robustness, indirect_draws_past_their_buffers, draws | PGFX_FEATURE_INDIRECT | PGFX_FEATURE_SAFE_INDIRECT) {
    const pgfx_draw_arguments plain[] = {{5000, 1, 0, 0}, {16, 1, 0x7FFFFFF0, 0}};
    const pgfx_draw_indexed_arguments indexed[] = {
        {5000, 1, 0, 0, 0}, {16, 1, 0x3FFFFFF8, 0, 0}, {16, 1, 0xFFFFFFF8, 0, 0}};
    draw_fetches(test, [&](pgfx::RenderPass& pass) {
        pass.draw_indirect(test.buffer(PGFX_BUFFER_INDIRECT, plain), 0, 2);
        pass.draw_indexed_indirect(test.buffer(PGFX_BUFFER_INDIRECT, indexed), 0, 3);
    });
}

CASE(robustness, an_indirect_dispatch_past_the_limit, computes | PGFX_FEATURE_INDIRECT | PGFX_FEATURE_SAFE_INDIRECT) {
    Guards guards(test);
    const pgfx::Buffer buffer = test.buffer(PGFX_BUFFER_STORAGE, Words(16));
    guards.add();
    const pgfx::ComputePipeline pipeline = test.compute_pipeline(
        "layout(binding = 0) buffer Words { uint words[]; }; void main() { words[gl_WorkGroupID.x] = 3; }");
    test.compute([&](pgfx::ComputePass& pass) {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, test.device.create_bind_group(pipeline.layout(), {{.buffer = buffer}}));
        pass.dispatch_indirect(test.buffer(PGFX_BUFFER_INDIRECT, Words{test.device.limits().workgroups + 1, 1, 1}));
        pass.dispatch(16);
    });
    test.expect_words(buffer.read<uint32_t>(), Words(16, own_value), "the stores of the sound dispatch that follows");
    guards.check({});
}

} // namespace
} // namespace conformance
