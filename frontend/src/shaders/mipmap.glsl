// What the fragment shaders that make one level of one layer share. Each sees the level before as its level 0.

layout(push_constant) uniform Target {
    vec2 size;
    uint layer;
} target;

layout(location = 0) out vec4 color;

vec2 texel_centre() {
    return gl_FragCoord.xy / target.size;
}

// The inverse of Vulkan's table "Cube Map Face Selection".
vec3 cube_direction() {
    vec2 p = 2.0 * texel_centre() - 1.0;
    uint face = target.layer % 6u;
    float side = face % 2u == 0u ? 1.0 : -1.0;
    if (face < 2u) {
        return vec3(side, -p.y, -side * p.x);
    }
    return face < 4u ? vec3(p.x, side, side * p.y) : vec3(side * p.x, -p.y, side);
}
