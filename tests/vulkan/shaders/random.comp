#version 450
// Reads and writes one of each kind of resource.

layout(set = 0, binding = 0) uniform sampler2D picture;
layout(set = 1, binding = 0, rgba8) uniform image2D canvas;
layout(set = 1, binding = 1) buffer Storage { uint total; };
layout(set = 1, binding = 2) uniform usamplerBuffer texels;

void main() {
    total += texelFetch(texels, 0).x;
    imageStore(canvas, ivec2(0), imageLoad(canvas, ivec2(0)).yzwx + textureLod(picture, vec2(0.5), 0.0));
}
