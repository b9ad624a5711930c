#version 450

layout(location = 0) out vec2 uv;

void main() {
    uv = vec2(gl_VertexIndex);
    gl_Position = vec4(uv, 0.0, 1.0);
}
