#version 450

layout(push_constant) uniform Camera { mat4 world_to_clip; };

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 vertex_uv;

layout(location = 0) out vec2 uv;
layout(location = 1) out float light;

const vec3 to_sun = normalize(vec3(1, 4, 3));

void main() {
    gl_Position = world_to_clip * vec4(position, 1);
    uv = vertex_uv;
    light = 0.1 + max(dot(normal, to_sun), 0);
}
