#version 450
layout(binding = 0, rgba8) uniform image2DArray layers;
layout(binding = 1, r32ui) uniform uimage3D counts;
layout(binding = 2, r32f) uniform imageBuffer line;
layout(binding = 3) uniform isamplerBuffer table;
layout(binding = 4) uniform sampler2DMS samples;

void main() {
    ivec3 at = ivec3(gl_GlobalInvocationID) % imageSize(layers);
    uint old = imageAtomicMax(counts, at, uint(texelFetch(table, textureSize(table) - 1).x));
    memoryBarrierImage();
    imageStore(layers, at, imageLoad(line, int(old)) + texelFetch(samples, at.xy, textureSamples(samples) - 1));
}
