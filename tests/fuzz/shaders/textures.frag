#version 450
layout(binding = 0) uniform texture2D pictures[2];
layout(binding = 1) uniform sampler smoothly;
layout(binding = 2) uniform samplerCubeShadow shadows;
layout(binding = 3) uniform sampler2DArray layers;
layout(location = 0) in vec4 at;
layout(location = 1) flat in int level;
layout(location = 0) out vec4 color;

vec4 look(texture2D picture, vec3 place) {
    if (place.z < 0.0) discard;
    return textureProjOffset(sampler2D(picture, smoothly), place, ivec2(1, -2), 0.5);
}

void main() {
    color = look(pictures[level], at.xyz) * texture(shadows, at);
    color += textureGrad(layers, at.xyz, dFdx(at.xy), dFdyFine(at.xy)) + textureGatherOffset(layers, at.xyz, ivec2(level), 2);
    color += texelFetch(layers, textureSize(layers, level) / 2, textureQueryLevels(layers) - 1);
    color.xy += textureQueryLod(layers, at.xy) + textureLod(layers, at.wzy, 1.0).zw;
}
