#version 450
// One triangle that covers the target.

layout(location = 0) out vec2 uv; // 0 at the top left, 1 at the bottom right.

void main() {
    uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2;
    gl_Position = vec4(uv * 2 - 1, 0, 1);
}
