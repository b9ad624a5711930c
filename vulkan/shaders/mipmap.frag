#version 450
// A linear sample of the level before, at the centre of this texel.

layout(binding = 0) uniform sampler2D level_before;
layout(location = 0) in vec2 coordinate;
layout(location = 0) out vec4 color;

void main() {
    color = textureLod(level_before, coordinate, 0.0);
}
