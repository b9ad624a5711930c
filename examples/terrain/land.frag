#version 450
#extension GL_GOOGLE_include_directive : require
#include "land.glsl"

layout(location = 0) in vec3 position;
layout(location = 0) out vec4 target;

vec3 normal_at(vec2 place) {
    const vec2 d = vec2(0.04, 0);
    return normalize(vec3(height_at(place - d.xy) - height_at(place + d.xy), 2 * d.x,
                          height_at(place - d.yx) - height_at(place + d.yx)));
}

// Walks towards the sun. The closer the ray comes to the ground, the deeper the shade.
float sunlight(vec3 start) {
    float lit = 1;
    for (float along = 0.15; along < 12; along *= 1.25) {
        vec3 point = start + along * to_sun;
        lit = min(lit, 0.5 + 8 * (point.y - height_at(point.xz)) / along);
    }
    return max(lit, 0);
}

vec3 ground_color(float height, float flatness) {
    vec3 color = mix(vec3(0.55, 0.47, 0.3), vec3(0.07, 0.16, 0.035), smoothstep(0.03, 0.15, height));
    color = mix(color, vec3(0.2, 0.165, 0.14), smoothstep(0.3, 1.1, 0.35 * height + 1.5 * (1 - flatness)));
    return mix(color, vec3(0.9), smoothstep(3.2, 3.5, height + 1.5 * flatness));
}

void main() {
    float height = height_at(position.xz);
    float sea = 1 - smoothstep(-0.02, 0, height);
    vec3 normal = mix(normal_at(position.xz), vec3(0, 1, 0), sea);
    vec3 water = mix(vec3(0.01, 0.09, 0.2), vec3(0.1, 0.45, 0.45), exp(4 * min(height, 0)));
    vec3 color = mix(ground_color(height, normal.y), water, sea);

    float sun = max(dot(normal, to_sun), 0) * sunlight(vec3(position.x, max(height, 0), position.z));
    color *= vec3(2.2, 1.8, 1.3) * sun + vec3(0.25, 0.33, 0.5) * (0.5 + 0.5 * normal.y);

    // The haze hides the edge of the land.
    float clarity = exp(-0.0002 * dot(position - eye, position - eye)) * (1 - smoothstep(10, 20, -position.z));
    target = vec4(mix(haze, color, clarity * (1 - smoothstep(14, 20, abs(position.x)))), 1);
}
