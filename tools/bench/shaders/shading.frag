#version 450
// A metallic-roughness wall under point lamps: Cook-Torrance with GGX, then Reinhard's curve and gamma 2.2.

layout(binding = 0) uniform sampler2D color_map;
layout(binding = 1) uniform sampler2D slope_map;
layout(binding = 2) uniform sampler2D finish_map;
layout(binding = 3) uniform Lamps {
    vec4 positions[8];
    vec4 intensities[8];
    int count;
} lamps;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec2 place;
layout(location = 0) out vec4 color;

const float pi = 3.14159265;
const vec3 eye = vec3(0.0, 0.0, 2.0);
const vec2 wall_extent = vec2(1.78, 1.0);
const float ambient = 0.03;

void main() {
    vec3 paint = texture(color_map, uv).rgb;
    vec3 normal = normalize(vec3(texture(slope_map, uv).rg - 0.5, 1.0));
    vec2 finish = texture(finish_map, uv).rg;
    float roughness = 0.2 + 0.7 * finish.r;
    float metallic = finish.g;

    vec3 point = vec3(place * wall_extent, 0.0);
    vec3 to_eye = normalize(eye - point);
    vec3 reflectance = mix(vec3(0.04), paint, metallic);
    float width_squared = roughness * roughness * roughness * roughness;
    float masking = (roughness + 1.0) * (roughness + 1.0) / 8.0;
    float facing = max(dot(normal, to_eye), 1e-4);

    vec3 radiance = ambient * paint;
    for (int lamp = 0; lamp < lamps.count; ++lamp) {
        vec3 offset = lamps.positions[lamp].xyz - point;
        vec3 to_lamp = normalize(offset);
        vec3 halfway = normalize(to_lamp + to_eye);
        float lit = max(dot(normal, to_lamp), 0.0);
        float aligned = max(dot(normal, halfway), 0.0);

        float falloff = aligned * aligned * (width_squared - 1.0) + 1.0;
        float distribution = width_squared / (pi * falloff * falloff);
        float unmasked = facing / (facing * (1.0 - masking) + masking) * lit / (lit * (1.0 - masking) + masking);
        vec3 fresnel = reflectance + (1.0 - reflectance) * pow(clamp(1.0 - dot(halfway, to_eye), 0.0, 1.0), 5.0);

        vec3 diffuse = (1.0 - fresnel) * (1.0 - metallic) * paint / pi;
        vec3 specular = distribution * unmasked * fresnel / (4.0 * facing * lit + 1e-4);
        radiance += (diffuse + specular) * lamps.intensities[lamp].rgb * lit / dot(offset, offset);
    }
    color = vec4(pow(radiance / (radiance + 1.0), vec3(1.0 / 2.2)), 1.0);
}
