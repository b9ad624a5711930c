#version 450
#extension GL_GOOGLE_include_directive : require
#include "mipmap.glsl"

layout(binding = 0) uniform sampler2D source;

void main() {
    color = textureLod(source, texel_centre(), 0.0);
}
