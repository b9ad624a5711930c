// What both stages of the surface shader share. They work in view space, in units of the far plane's distance.
#include "variant.inc"

layout(constant_id = 0) const uint variant = 0u;

#define HAS(bits) ((variant & (bits)) != 0u)

layout(set = 0, binding = 0) uniform View {
    vec4 projection; // The scales of x, y and z, and the offset of z.
    vec3 up;         // The scene's.
} view;
