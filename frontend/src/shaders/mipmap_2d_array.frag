#version 450
#extension GL_GOOGLE_include_directive : require
#include "mipmap.glsl"

layout(binding = 0) uniform sampler2DArray source;

void main() {
    color = textureLod(source, vec3(texel_centre(), target.layer), 0.0);
}
