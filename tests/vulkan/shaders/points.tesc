#version 450

layout(vertices = 1) out;

void main() {
    gl_TessLevelOuter = float[](1, 1, 1, 1);
}
