#version 450

layout(binding = 0) uniform sampler2D tiles;

layout(location = 0) in vec2 uv;
layout(location = 1) in float light;
layout(location = 0) out vec4 target;

void main() {
    target = vec4(texture(tiles, uv).rgb * light, 1);
}
