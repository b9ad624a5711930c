#version 450
// A pool of light on slate paper: both black and white models stand out from it.

layout(location = 0) in vec2 place;
layout(location = 0) out vec4 color;

void main() {
    vec2 offset = place - vec2(-0.1, -0.2);
    float light = 1.0 / (1.0 + 0.55 * dot(offset, offset));
    color = vec4(mix(vec3(0.035, 0.043, 0.062), vec3(0.235, 0.26, 0.31), light * light), 1.0);
}
