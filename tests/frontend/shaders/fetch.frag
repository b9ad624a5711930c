#version 450

layout(binding = 0) uniform Material {
    mat4 tint;
};
layout(binding = 1) uniform sampler2D picture;
layout(location = 0) out vec4 color;

void main() {
    color = tint * texelFetch(picture, ivec2(gl_FragCoord.xy) / 2, 0);
}
