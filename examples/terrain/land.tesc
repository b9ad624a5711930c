#version 450
#extension GL_GOOGLE_include_directive : require
#include "land.glsl"

layout(vertices = 4) out;

layout(location = 0) in vec2 place[];
layout(location = 0) out vec2 corner[];

// Nearer edges are cut finer. The level depends on the edge alone, so two patches that share it leave no crack.
float level(int from, int to) {
    vec2 middle = (place[from] + place[to]) / 2;
    return clamp(300 * distance(place[from], place[to]) / distance(vec3(middle.x, 0, middle.y), eye), 1, 64);
}

void main() {
    corner[gl_InvocationID] = place[gl_InvocationID];
    if (gl_InvocationID == 0) {
        gl_TessLevelOuter = float[](level(0, 2), level(0, 1), level(1, 3), level(2, 3));
        gl_TessLevelInner = float[](level(0, 1), level(0, 2));
    }
}
