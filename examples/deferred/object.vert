#version 450

layout(push_constant) uniform Camera { mat4 world_to_clip; };

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec3 center; // These three are per instance.
layout(location = 3) in vec3 scale;
layout(location = 4) in vec4 object_color;

layout(location = 0) out vec3 normal;
layout(location = 1) flat out vec4 color;

void main() {
    gl_Position = world_to_clip * vec4(center + position * scale, 1);
    normal = vertex_normal;
    color = object_color;
}
