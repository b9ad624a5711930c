#version 450
#extension GL_GOOGLE_include_directive : require
// The normal, depth and id of a surface. Such values can't be blended, so a translucent one is cut out at one half.
#include "material.glsl"

layout(location = 0) out vec4 out_geometry;
layout(location = 1) out uint out_id;

void main() {
    out_geometry = vec4(HAS(variant_unlit) ? vec3(0.0, 0.0, 1.0) : shading_normal(), -position.z);
    out_id = uint(placement.normal_to_view[1].w);
    if (HAS(variant_mask | variant_blend)) {
        if (base_color().a < (HAS(variant_mask) ? material.alpha_cutoff : 0.5)) {
            discard;
        }
    }
}
