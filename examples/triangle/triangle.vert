#version 450

// In clip space y points down, so the first corner is the top one.
const vec2 corners[] = {{0, -0.75}, {-0.8, 0.7}, {0.8, 0.7}};
const vec3 colors[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

layout(location = 0) out vec3 color;

void main() {
    gl_Position = vec4(corners[gl_VertexIndex], 0, 1);
    color = colors[gl_VertexIndex];
}
