#version 450
// Turns the summed light, which has no upper bound, into a picture.

layout(binding = 0) uniform sampler2D light;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 target;

void main() {
    target = vec4(1 - exp(-texture(light, uv).rgb - vec3(0.001, 0.001, 0.004)), 1);
}
