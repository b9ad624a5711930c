#version 450
// Reads a texture, and feeds two targets with a gap between them.

layout(set = 0, binding = 0) uniform sampler2D picture;
layout(location = 0) in vec4 shade;
layout(location = 0) out vec4 first;
layout(location = 2) out vec4 third;

void main() {
    first = shade * 0.25 + texture(picture, gl_FragCoord.xy / 8.0);
    third = shade;
}
