#version 450
#extension GL_GOOGLE_include_directive : require
#include "surface.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 first_uv;
layout(location = 4) in vec2 second_uv;
layout(location = 5) in vec4 color;

layout(location = 0) out vec3 out_position;
layout(location = 1) out vec3 out_normal;
layout(location = 2) out vec4 out_tangent;
layout(location = 3) out vec2 out_first_uv;
layout(location = 4) out vec2 out_second_uv;
layout(location = 5) out vec4 out_color;

void main() {
    vec3 in_view = vec4(position, 1.0) * placement.to_view;
    gl_Position = vec4(in_view * view.projection.xyz + vec3(0.0, 0.0, view.projection.w), clip_w(in_view));
    if (HAS(variant_points)) {
        gl_PointSize = 1.0;
    }
    out_position = in_view;
    out_first_uv = first_uv;
    if (HAS(variant_normals)) {
        out_normal = unit(vec4(normal, 0.0) * placement.normal_to_view);
    }
    if (HAS(variant_tangents)) {
        out_tangent = vec4(unit(vec4(tangent.xyz, 0.0) * placement.to_view), tangent.w * placement.normal_to_view[0].w);
    }
    if (HAS(variant_second_uv)) {
        out_second_uv = second_uv;
    }
    if (HAS(variant_colors)) {
        out_color = color;
    }
}
