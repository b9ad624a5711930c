#version 450

layout(location = 0) in vec3 position;
layout(push_constant) uniform Draw {
    mat4 transform;
    vec4 color;
};

void main() {
    gl_Position = transform * vec4(position, 1.0);
}
