#version 450

// The top left half of the target, at a depth that every format holds exactly.
void main() {
    gl_Position = vec4(gl_VertexIndex == 1 ? 1.0 : -1.0, gl_VertexIndex == 2 ? 1.0 : -1.0, 0.5, 1.0);
}
