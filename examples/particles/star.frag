#version 450

layout(location = 0) in vec2 corner;
layout(location = 1) flat in vec3 color;
layout(location = 0) out vec4 target;

void main() {
    float glow = max(1 - dot(corner, corner), 0);
    target = vec4(color * glow * glow * glow, 0);
}
