#version 450

layout(binding = 0) uniform usampler2D numbers;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(texture(numbers, gl_FragCoord.xy));
}
