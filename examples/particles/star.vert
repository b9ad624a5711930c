#version 450
// Each instance is a star, drawn as a small square. A few are larger, and those in the middle are redder.

layout(push_constant) uniform Camera { mat4 world_to_clip; };

layout(location = 0) in vec2 position;

layout(location = 0) out vec2 corner;
layout(location = 1) flat out vec3 color;

void main() {
    bool giant = gl_InstanceIndex % 199 == 0;
    corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2 - 1;
    gl_Position = world_to_clip * vec4(position.x, 0, -position.y, 1);
    gl_Position.xy += corner * vec2(9, 16) * (giant ? 0.0022 : 0.0016);
    color = mix(vec3(1, 0.5, 0.2), vec3(0.25, 0.45, 1), smoothstep(0.1, 0.75, length(position)));
    color = giant ? (color + vec3(0.7, 0.2, 0.4)) * 0.5 : color * 0.04;
}
