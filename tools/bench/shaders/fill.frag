#version 450

layout(binding = 0) uniform sampler2D pattern;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    color = texture(pattern, uv);
}
