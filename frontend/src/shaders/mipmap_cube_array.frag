#version 450
#extension GL_GOOGLE_include_directive : require
#include "mipmap.glsl"

layout(binding = 0) uniform samplerCubeArray source;

void main() {
    color = textureLod(source, vec4(cube_direction(), target.layer / 6u), 0.0);
}
