// The inputs of a fragment, and what its material makes of them.
#include "surface.glsl"

const uint role_base_color = 0u;
const uint role_metallic_roughness = 1u;
const uint role_normal = 2u;
const uint role_occlusion = 3u;
const uint role_emissive = 4u;

layout(set = 1, binding = 0) uniform sampler2D base_color_map;
layout(set = 1, binding = 1) uniform sampler2D metallic_roughness_map;
layout(set = 1, binding = 2) uniform sampler2D normal_map;
layout(set = 1, binding = 3) uniform sampler2D occlusion_map;
layout(set = 1, binding = 4) uniform sampler2D emissive_map;
layout(set = 1, binding = 5) uniform Material {
    vec4 base_color;
    vec3 emissive;
    float alpha_cutoff;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    vec4 uv_rows[10]; // Two for each role. The first's w is 1 if the texture takes the second set of coordinates.
} material;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 first_uv;
layout(location = 4) in vec2 second_uv;
layout(location = 5) in vec4 color;

vec2 uv_of(uint role) {
    vec2 uv = first_uv;
    if (HAS(variant_second_uv)) {
        uv = material.uv_rows[2u * role].w != 0.0 ? second_uv : first_uv;
    }
    if (HAS(variant_uv_transforms)) {
        vec3 point = vec3(uv, 1.0);
        uv = vec2(dot(material.uv_rows[2u * role].xyz, point), dot(material.uv_rows[2u * role + 1u].xyz, point));
    }
    return uv;
}

// An absent texture is white.
#define READ(map, role) (HAS(variant_texture << role) ? texture(map, uv_of(role)) : vec4(1.0))

// The tangent and its handedness for a mesh that has none, from how the coordinates run across the triangle.
vec4 derived_tangent(vec3 front) {
    vec2 uv = uv_of(role_normal);
    vec2 across = dFdx(uv);
    vec2 down = dFdy(uv);
    float orientation = across.x * down.y < across.y * down.x ? -1.0 : 1.0;
    vec3 along_u = unit(orientation * (dFdx(position) * down.y - dFdy(position) * across.y));
    vec3 along_v = unit(orientation * (dFdy(position) * across.x - dFdx(position) * down.x));
    // A normal map's green points up the image, against v.
    return vec4(along_u, dot(cross(front, along_u), along_v) > 0.0 ? -1.0 : 1.0);
}

vec3 shading_normal() {
    float side = 1.0;
    if (HAS(variant_two_sided)) {
        side = gl_FrontFacing ? 1.0 : -1.0;
    }
    vec3 front = unit(HAS(variant_normals) ? normal : side * cross(dFdy(position), dFdx(position)));
    if (HAS(variant_texture << role_normal)) {
        vec4 frame = HAS(variant_tangents) ? tangent : derived_tangent(front);
        vec3 right = unit(frame.xyz - front * dot(front, frame.xyz));
        vec3 tilt = texture(normal_map, uv_of(role_normal)).xyz * 2.0 - 1.0;
        front = unit(material.normal_scale * (tilt.x * right + tilt.y * frame.w * cross(front, right)) + tilt.z * front);
    }
    return side * front;
}

vec4 base_color() {
    vec4 base = material.base_color * READ(base_color_map, role_base_color);
    return HAS(variant_colors) ? base * color : base;
}
