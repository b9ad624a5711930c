#version 450
// Red and green above blue and yellow. Opaque, because Weston copies even an ignored alpha into screenshots.

layout(push_constant) uniform Push { float level; };
layout(location = 0) in vec2 position;
layout(location = 0) out vec4 color;

void main() {
    vec3 above = position.x < 0.0 ? vec3(1, 0, 0) : vec3(0, 1, 0);
    vec3 below = position.x < 0.0 ? vec3(0, 0, 1) : vec3(1, 1, 0);
    color = vec4((position.y < 0.0 ? above : below) * level, 1.0);
}
