// What the stages of the surface shaders share. They work in view space, in units of the far plane's distance.
#include "variant.inc"

layout(constant_id = 0) const uint variant = 0u;

#define HAS(bits) ((variant & (bits)) != 0u)

struct Light {
    vec4 position;  // With w = 0, the direction towards it.
    vec4 intensity; // Over pi. In w, 1 over the square of its range.
    vec4 cone;      // Its dot product with (the direction towards the light, 1) is 1 inside, and 0 at the edge.
};

layout(set = 0, binding = 0) uniform View {
    vec4 projection;   // The scales of x, y and z, and the offset of z.
    vec3 up;           // The scene's.
    float perspective; // 1, or 0 for an orthographic camera.
    float exposure;
    uint light_count;
    Light lights[32];
} view;

// Each column holds one row of the transform, so vectors multiply from the left.
layout(push_constant) uniform Placement {
    mat3x4 to_view;
    mat3x4 normal_to_view; // [0].w is -1 if the transform mirrors, else 1. [1].w is the id.
} placement;

vec3 unit(vec3 direction) {
    return direction * inversesqrt(max(dot(direction, direction), 1e-36));
}

float clip_w(vec3 in_view) {
    return (1.0 - view.perspective) - view.perspective * in_view.z;
}
