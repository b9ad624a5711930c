#version 450
// Makes points, and gives them no size.

layout(isolines, point_mode) in;

void main() {
    gl_Position = vec4(gl_TessCoord, 1);
}
