#version 450
// Lights each pixel once, with the sun and every lamp.

struct Lamp {
    vec3 position;
    vec3 color;
};

layout(binding = 0) uniform Lighting {
    mat4 clip_to_world;
    mat4 world_to_shadow;
    vec3 eye;
    vec3 to_sun;
    Lamp lamps[12];
};
layout(binding = 1) uniform sampler2D colors; // Alpha is how much the surface glows.
layout(binding = 2) uniform sampler2D normals;
layout(binding = 3) uniform sampler2D depths;
layout(binding = 4) uniform sampler2DShadow shadow_map;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 target;

const vec3 dusk = vec3(0.008, 0.01, 0.025);

float sunlight(vec3 position) {
    vec3 in_map = (world_to_shadow * vec4(position, 1)).xyz;
    vec2 texel = 1.0 / textureSize(shadow_map, 0);
    float lit = 0;
    for (int i = 0; i < 9; ++i) {
        lit += textureLod(shadow_map, vec3(in_map.xy * 0.5 + 0.5 + vec2(i % 3 - 1, i / 3 - 1) * texel, in_map.z), 0);
    }
    return lit / 9;
}

vec3 reflected(vec3 color, vec3 normal, vec3 to_eye, vec3 to_light) {
    float highlight = pow(max(dot(normal, normalize(to_eye + to_light)), 0), 80);
    return (color + highlight) * max(dot(normal, to_light), 0);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 color = texelFetch(colors, pixel, 0);
    vec3 normal = normalize(texelFetch(normals, pixel, 0).xyz * 2 - 1);
    vec4 unprojected = clip_to_world * vec4(uv * 2 - 1, texelFetch(depths, pixel, 0).x, 1);
    vec3 position = unprojected.xyz / unprojected.w;
    vec3 to_eye = normalize(eye - position);

    vec3 light = color.rgb * (dusk * (1.5 + normal.y) + 4 * color.a);
    light += vec3(0.7, 0.58, 0.45) * sunlight(position + 0.02 * normal) * reflected(color.rgb, normal, to_eye, to_sun);
    for (int i = 0; i < lamps.length(); ++i) {
        vec3 to_lamp = lamps[i].position - position;
        light += 0.9 * lamps[i].color / dot(to_lamp, to_lamp) * reflected(color.rgb, normal, to_eye, normalize(to_lamp));
    }
    light = mix(light, dusk, smoothstep(5, 13, length(position)));
    target = vec4(1 - exp(-light), 1);
}
