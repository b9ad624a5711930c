#version 450
// Lambert's law under one distant lamp.

layout(location = 0) in vec3 normal;
layout(location = 1) in vec3 paint;
layout(location = 0) out vec4 color;

const vec3 to_lamp = normalize(vec3(0.4, -0.5, -0.7));
const float ambient = 0.15;

void main() {
    float lit = max(dot(normalize(normal), to_lamp), 0.0);
    color = vec4(paint * (ambient + (1.0 - ambient) * lit), 1.0);
}
