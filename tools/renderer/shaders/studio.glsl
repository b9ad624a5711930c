// A photographer's studio in closed form: a bright dome over a dark floor, and three soft lamps that move with the
// camera. It needs no environment map, so there is nothing to prefilter at start-up.

struct Surface {
    vec3 normal;
    vec3 to_eye;
    vec3 diffuse;
    vec3 reflectance; // At normal incidence.
    float roughness;
};

// The mean radiance round a direction whose upward part is `height`, from sharp (blur 0) to a hemisphere (blur 1).
vec3 dome(float height, float blur) {
    const vec3 floor_near = vec3(0.19, 0.175, 0.16);
    const vec3 floor_far = vec3(0.06, 0.06, 0.07);
    const vec3 horizon = vec3(0.66, 0.65, 0.64);
    const vec3 zenith = vec3(0.33, 0.38, 0.47);
    float away = mix(abs(height), 0.55, blur);
    float above = smoothstep(-1.0, 1.0, height / (0.04 + 1.3 * blur));
    return mix(mix(floor_far, floor_near, away), mix(horizon, zenith, away), above);
}

// The split sum, with the fit of Karis, "Physically Based Shading on Mobile" (2014), in place of its table.
vec3 dome_light(Surface surface, vec3 up) {
    float facing = clamp(dot(surface.normal, surface.to_eye), 0.0, 1.0);
    vec4 fit = surface.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float grazing = min(fit.x * fit.x, exp2(-9.28 * facing)) * fit.x + fit.y;
    vec2 terms = vec2(-1.04, 1.04) * grazing + fit.zw;
    vec3 specular = surface.reflectance * terms.x + max(terms.y, 0.0);
    // What bounces more than once between microfacets, without which rough metal is too dark.
    specular += specular * surface.reflectance * (1.0 / (terms.x + terms.y) - 1.0);

    float blur = surface.roughness * surface.roughness;
    float normal_height = dot(surface.normal, up);
    float mirror_height = 2.0 * facing * normal_height - dot(surface.to_eye, up);
    return specular * dome(mix(mirror_height, normal_height, blur), blur) +
           (1.0 - specular) * surface.diffuse * dome(normal_height, 1.0);
}

// GGX with Hammon's approximate visibility. The lamp's size widens the lobe. `light` is its irradiance over pi.
vec3 lamp_light(Surface surface, vec3 to_lamp, vec3 light) {
    const float lamp_size = 0.07;
    vec3 halfway = to_lamp + surface.to_eye;
    halfway *= inversesqrt(max(dot(halfway, halfway), 1e-8));
    float lit = max(dot(surface.normal, to_lamp), 0.0);
    float facing = max(dot(surface.normal, surface.to_eye), 1e-3);
    float aligned = clamp(dot(surface.normal, halfway), 0.0, 1.0);
    float width = surface.roughness * surface.roughness;
    float width_squared = min(width * width + lamp_size * lamp_size, 1.0);
    float falloff = 1.0 + aligned * aligned * (width_squared - 1.0);
    float shadowing = 2.0 * mix(2.0 * lit * facing, lit + facing, width) + 1e-4;
    float edge = 1.0 - clamp(dot(to_lamp, halfway), 0.0, 1.0);
    vec3 fresnel = mix(surface.reflectance, vec3(1.0), edge * edge * edge * edge * edge);
    return light * lit * mix(surface.diffuse, vec3(width_squared / (falloff * falloff * shadowing)), fresnel);
}

vec3 studio_lamps(Surface surface) {
    vec3 key = lamp_light(surface, normalize(vec3(-0.58, 0.56, 0.59)), vec3(0.84, 0.80, 0.73));
    vec3 fill = lamp_light(surface, normalize(vec3(0.80, 0.05, 0.60)), vec3(0.08, 0.09, 0.12));
    vec3 rim = lamp_light(surface, normalize(vec3(0.55, 0.55, -0.63)), vec3(0.36, 0.37, 0.40));
    return key + fill + rim;
}

// The shoulder of Khronos PBR Neutral: base colours come through unchanged, and only highlights are compressed. Its toe
// assumes a brighter room than this, and would crush dark materials.
vec3 tone_map(vec3 radiance) {
    const float knee = 0.76;
    float peak = max(max(radiance.r, radiance.g), max(radiance.b, knee));
    float compressed = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    return mix(vec3(compressed), radiance * (compressed / peak), 1.0 / (0.15 * (peak - compressed) + 1.0));
}
