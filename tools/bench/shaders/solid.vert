#version 450

layout(push_constant) uniform Solid {
    mat4 to_clip;
    vec4 paint;
} solid;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec3 out_normal;
layout(location = 1) out vec3 out_paint;

void main() {
    gl_Position = solid.to_clip * vec4(position, 1.0);
    out_normal = normal;
    out_paint = solid.paint.rgb;
}
