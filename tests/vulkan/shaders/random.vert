#version 450
// A triangle over part of the target, which reads a vertex buffer, a uniform buffer and the push constants.

layout(push_constant) uniform Push { uint pushed; };
layout(set = 2, binding = 0) uniform Uniforms { uint seed; };
layout(location = 0) in vec4 color;
layout(location = 0) out vec4 shade;

void main() {
    vec2 corner = vec2(gl_VertexIndex & 1, (gl_VertexIndex >> 1) & 1);
    gl_Position = vec4(corner * 3.0 - 1.0, float(pushed & 3) / 4.0, 1.0);
    gl_PointSize = 1.0;
    shade = color + unpackUnorm4x8(seed);
}
