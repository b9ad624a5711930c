#version 450
// One triangle over the whole target, on the far plane.

layout(location = 0) out vec2 place;

void main() {
    place = vec2(gl_VertexIndex == 1 ? 3.0 : -1.0, gl_VertexIndex == 2 ? 3.0 : -1.0);
    gl_Position = vec4(place, 1.0, 1.0);
}
