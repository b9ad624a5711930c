#version 450
#extension GL_GOOGLE_include_directive : require
#include "land.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 target;

void main() {
    target = vec4(mix(vec3(0.16, 0.35, 0.75), haze, smoothstep(-0.2, 0.45, uv.y)), 1);
}
