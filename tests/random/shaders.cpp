#include "shaders.hpp"

#include <polygfx/glsl.hpp>

#include <map>

namespace random_programs {
namespace {

constexpr const char* prelude = R"(#version 450
#extension GL_EXT_samplerless_texture_functions : require
layout(push_constant) uniform Pushed { uvec4 pushed; };
uint hash(uint a, uint b) { a = (a ^ b) * 0x9E3779B1u + 1u; return a ^ a >> 15; }
uint hash(uvec4 v) { return hash(hash(v.x, v.y), hash(v.z, v.w)); }
// No code of an sRGB texture is near this threshold.
uint bits(vec4 v) { return hash(uvec4(greaterThan(v, vec4(0.4315)))); }
)";

// Corners lie on a grid that sub-pixel precision holds exactly, and a triangle has one depth.
constexpr const char* vertex = R"(
layout(constant_id = 0) const uint covering = 0;
layout(set = 0, binding = 0) uniform Uniforms { uvec4 uniforms[2]; };
layout(location = 0) in uvec4 of_vertex;
layout(location = 1) in uvec4 of_instance;
layout(location = 0) flat out uint value;
void main() {
    uint instance = hash(hash(hash(of_instance), hash(uniforms[1])), pushed.x + uint(gl_InstanceIndex));
    value = hash(hash(hash(of_vertex), instance), uint(gl_VertexIndex));
    uint corner = uint(gl_VertexIndex) % 3u;
    vec2 position = vec2(corner & 1u, corner >> 1) * 4.0 - 1.0;
    if (covering == 0u) {
        position = min(position, 1.0) * vec2(2u + (value >> 8) % 3u, 2u + (value >> 16) % 3u) / 4.0;
    }
    gl_Position = vec4(position * ((instance & 256u) == 0u ? vec2(1, 1) : vec2(1, -1)), float(instance % 5u) / 16.0, 1);
    gl_PointSize = 1.0;
})";

constexpr const char* tess_control = R"(
layout(vertices = 3) out;
layout(location = 0) in uint values[];
layout(location = 0) patch out uint value;
void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    value = values[0] ^ pushed.w;
    gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = gl_TessLevelInner[0] = 1.0;
})";

constexpr const char* tess_evaluation = R"(
layout(triangles) in;
layout(location = 0) patch in uint of_patch;
layout(location = 0) flat out uint value;
void main() {
    gl_Position = gl_in[gl_TessCoord.x > 0.5 ? 0 : gl_TessCoord.y > 0.5 ? 1 : 2].gl_Position;
    value = of_patch;
})";

// Each channel gets a value that every format of its type holds.
constexpr const char* fragment = R"(
layout(location = 0) flat in uint value;
layout(location = 0) out OUTPUT first;
layout(location = 1) out OUTPUT second;
void main() {
    uint key = hash(hash(value, pushed.y), uint(gl_FragCoord.x) * 128u + uint(gl_FragCoord.y));
    key = hash(key, read(key));
    write(key);
    first = OUTPUT(uvec4(key) >> uvec4(0, 2, 4, 6) & MASK);
    second = OUTPUT(uvec4(key) >> uvec4(8, 10, 12, 14) & MASK);
})";

constexpr const char* compute = R"(
layout(local_size_x = 2, local_size_y = 2) in;
layout(set = 0, binding = 0) uniform Uniforms { uvec4 uniforms[2]; };
void main() {
    uint key = hash(hash(uvec4(gl_GlobalInvocationID, hash(pushed))), hash(uniforms[0]));
    write(hash(key, read(key)));
})";

// Writes are atomic and idempotent, so neither the order of invocations nor their number matters. Integers and
// samples are fetched with no sampler: the validation layer 1.3.239 takes a fetch beside a linear one for filtering.
const char* source_of(Recipe recipe) {
    switch (recipe) {
    case Recipe::floats:
        return R"(layout(set = 1, binding = 0) uniform texture2DArray floats;
            layout(set = 1, binding = 1) uniform sampler how;
            uint read(uint key) {
                int level = int(pushed.z & 1u) % textureQueryLevels(floats);
                uvec3 size = uvec3(textureSize(floats, level));
                vec3 texel = vec3(uvec3(key, key >> 8, key >> 16) % (size + uvec3(2, 2, 0)));
                vec3 centre = vec3((texel.xy - 0.5) / vec2(size.xy), texel.z);
                return bits(textureLod(sampler2DArray(floats, how), centre, float(level)));
            })";
    case Recipe::volume:
        return R"(layout(set = 1, binding = 0) uniform sampler3D volume;
            uint read(uint key) {
                return bits(texelFetch(volume, ivec3(uvec3(key, key >> 8, key >> 16) % textureSize(volume, 0)), 0));
            })";
    case Recipe::samples:
        return R"(layout(set = 1, binding = 0) uniform texture2DMS samples;
            uint read(uint key) {
                return bits(texelFetch(samples, ivec2(uvec2(key, key >> 8) % textureSize(samples)), int(key >> 30)));
            })";
    case Recipe::integers:
        return R"(layout(set = 1, binding = 0) uniform utexture2D integers;
            layout(set = 1, binding = 2) uniform usamplerBuffer texels;
            uint read(uint key) {
                ivec2 texel = ivec2(uvec2(key, key >> 8) % textureSize(integers, 0));
                return hash(texelFetch(integers, texel, 0).x,
                            hash(texelFetch(texels, int(key % textureSize(texels)))));
            })";
    case Recipe::buffers:
        return R"(layout(set = 2, binding = 0) buffer Target { uint first_target; uint target[]; };
            layout(set = 2, binding = 1) readonly buffer Source { uint first_source; uint source[]; };
            void write(uint key) {
                if (target.length() > 0 && source.length() > 0) {
                    atomicMax(target[key % target.length()], hash(key, source[key % source.length()]));
                }
            })";
    case Recipe::images:
        return R"(layout(set = 2, binding = 0, r32ui) uniform uimage2D image;
            layout(set = 2, binding = 1, r32ui) uniform uimageBuffer elements;
            void write(uint key) {
                imageAtomicMax(image, ivec2(uvec2(key, key >> 8) % imageSize(image)), key);
                imageAtomicMax(elements, int(key % imageSize(elements)), key);
            })";
    default:
        return "";
    }
}

std::string source_of(const ShaderChoice& choice) {
    std::string source = prelude;
    source += choice.reads == Recipe::none ? "uint read(uint key) { return 0u; }" : source_of(choice.reads);
    source += choice.writes == Recipe::none ? "void write(uint key) {}" : source_of(choice.writes);
    constexpr const char* outputs[] = {"", "vec4\n#define MASK 1u", "uvec4\n#define MASK 3u", "ivec4\n#define MASK 3u"};
    source += std::string("\n#define OUTPUT ") + outputs[choice.output];
    switch (choice.stage) {
    case PGFX_STAGE_VERTEX:
        return source + vertex;
    case PGFX_STAGE_TESS_CONTROL:
        return source + tess_control;
    case PGFX_STAGE_TESS_EVALUATION:
        return source + tess_evaluation;
    case PGFX_STAGE_FRAGMENT:
        return source + fragment;
    default:
        return source + compute;
    }
}

} // namespace

std::vector<pgfx_layout_entry> entries_of(Recipe recipe) {
    constexpr pgfx_stages last_stages = PGFX_STAGE_FRAGMENT | PGFX_STAGE_COMPUTE;
    switch (recipe) {
    case Recipe::uniforms:
        return {{.kind = PGFX_BINDING_UNIFORM_BUFFER, .dynamic = 1}};
    case Recipe::floats:
        return {{.binding = 0, .kind = PGFX_BINDING_TEXTURE, .dimension = PGFX_DIMENSION_2D_ARRAY},
                {.binding = 1, .kind = PGFX_BINDING_SAMPLER}};
    case Recipe::volume:
        return {{.kind = PGFX_BINDING_TEXTURE_SAMPLER, .stages = last_stages, .dimension = PGFX_DIMENSION_3D}};
    case Recipe::samples:
        return {{.kind = PGFX_BINDING_TEXTURE, .multisampled = 1}};
    case Recipe::integers:
        return {{.binding = 2, .kind = PGFX_BINDING_TEXEL_BUFFER, .scalar_type = PGFX_SCALAR_UINT},
                {.binding = 0, .kind = PGFX_BINDING_TEXTURE, .scalar_type = PGFX_SCALAR_UINT}};
    case Recipe::buffers:
        return {{.binding = 0, .kind = PGFX_BINDING_STORAGE_BUFFER, .stages = last_stages, .dynamic = 1},
                {.binding = 1, .kind = PGFX_BINDING_STORAGE_BUFFER, .read_only = 1}};
    case Recipe::images:
        return {{.binding = 0, .kind = PGFX_BINDING_STORAGE_TEXTURE, .format = PGFX_FORMAT_R32_UINT},
                {.binding = 1, .kind = PGFX_BINDING_STORAGE_TEXEL_BUFFER, .format = PGFX_FORMAT_R32_UINT}};
    default:
        return {};
    }
}

const std::vector<uint32_t>& shader_code(const ShaderChoice& choice) {
    static std::map<ShaderChoice, std::vector<uint32_t>> compiled;
    std::vector<uint32_t>& code = compiled[choice];
    if (code.empty()) {
        code = pgfx::glsl::compile({.source = source_of(choice).c_str(), .stage = choice.stage}).code;
    }
    return code;
}

} // namespace random_programs
