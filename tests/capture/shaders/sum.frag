#version 450
layout(binding = 0) uniform sampler2D levels;
layout(push_constant) uniform Push { float added; };
layout(location = 0) out vec4 color;

void main() {
    color = vec4(textureLod(levels, vec2(0.5), 1).r + added / 255, 1, 1, 1);
}
