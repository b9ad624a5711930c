#version 450
#extension GL_GOOGLE_include_directive : require
#include "land.glsl"
// Each instance is one flat patch of the grid, so there is no vertex buffer.

layout(constant_id = 0) const int patches_a_side = 1;

layout(location = 0) out vec2 place;

void main() {
    ivec2 cell = ivec2(gl_InstanceIndex % patches_a_side, gl_InstanceIndex / patches_a_side);
    ivec2 corner = ivec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    place = (vec2(cell + corner) / patches_a_side - 0.5) * land_side;
}
