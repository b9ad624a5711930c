#version 460
struct Light { vec3 color; float range; };
layout(location = 0) in mat2x4 corners;
layout(location = 2) in ivec2 choice[2];
layout(location = 0) out Light lights[2];
out gl_PerVertex { invariant vec4 gl_Position; float gl_PointSize; float gl_ClipDistance[2]; float gl_CullDistance[1]; };

void main() {
    gl_Position = corners[gl_VertexIndex - gl_BaseVertex];
    gl_PointSize = float(gl_InstanceIndex + gl_DrawID);
    gl_ClipDistance[choice[0].x] = gl_Position.x;
    gl_CullDistance[0] = 1.0;
    lights[choice[1].y] = Light(gl_Position.xyz, 2.0);
}
