#version 450
#extension GL_GOOGLE_include_directive : require
#include "land.glsl"

layout(quads, fractional_even_spacing) in;

layout(location = 0) in vec2 corner[];
layout(location = 0) out vec3 position;

void main() {
    vec2 place = mix(corner[0], corner[3], gl_TessCoord.xy);
    position = vec3(place.x, max(height_at(place), 0), place.y);
    gl_Position = world_to_clip * vec4(position, 1);
}
