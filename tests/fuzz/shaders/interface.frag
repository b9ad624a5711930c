#version 450
layout(location = 0) in Block { centroid vec2 a; noperspective float b[2]; flat uvec2 c; } block;
layout(location = 4, component = 1) sample in vec2 part;
layout(location = 5) in mat2 turn;
layout(location = 0) out vec4 colors[2];
layout(location = 2) out ivec2 number;

void main() {
    colors[block.c.x] = vec4(turn * block.a, gl_PointCoord + gl_SamplePosition) * block.b[gl_SampleID];
    number = ivec2(interpolateAtOffset(part, gl_FragCoord.xy)) + int(gl_HelperInvocation);
    gl_FragDepth = gl_FrontFacing ? gl_FragCoord.z : fwidth(gl_ClipDistance[0]);
    gl_SampleMask[0] = gl_SampleMaskIn[0] & 5;
}
