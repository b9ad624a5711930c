#version 450
// Records what each pixel shows, and leaves the lighting for later.

layout(location = 0) in vec3 normal;
layout(location = 1) flat in vec4 color;

layout(location = 0) out vec4 color_target;
layout(location = 1) out vec4 normal_target;

void main() {
    color_target = color;
    normal_target = vec4(normalize(normal) * 0.5 + 0.5, 0);
}
