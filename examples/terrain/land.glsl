// What the stages share. The land is a square around the origin, with the sea at height 0.

layout(push_constant) uniform Camera {
    mat4 world_to_clip;
    vec3 eye;
};

layout(binding = 0) uniform sampler2D heights;

const float land_side = 40;
const vec3 to_sun = normalize(vec3(-4, 1.8, 1));
const vec3 haze = vec3(0.55, 0.68, 0.85);

float height_at(vec2 place) {
    return textureLod(heights, place / land_side + 0.5, 0).x * 10 - 2;
}
