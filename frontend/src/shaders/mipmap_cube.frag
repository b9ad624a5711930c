#version 450
#extension GL_GOOGLE_include_directive : require
#include "mipmap.glsl"

layout(binding = 0) uniform samplerCube source;

void main() {
    color = textureLod(source, cube_direction(), 0.0);
}
