#version 450
#extension GL_GOOGLE_include_directive : require
#include "material.glsl"
#include "studio.glsl"

layout(location = 0) out vec4 out_color;

// KHR_lights_punctual.
vec3 scene_light(Surface surface) {
    vec3 sum = vec3(0.0);
    for (uint index = 0u; index < view.light_count; ++index) {
        Light light = view.lights[index];
        vec3 offset = light.position.xyz - position * light.position.w;
        float distance_squared = max(dot(offset, offset), 1e-12);
        vec3 to_light = offset * inversesqrt(distance_squared);
        float spent = distance_squared * light.intensity.w;
        float in_cone = clamp(dot(light.cone, vec4(to_light, 1.0)), 0.0, 1.0);
        float falloff = max(1.0 - spent * spent, 0.0) * in_cone * in_cone / distance_squared;
        sum += lamp_light(surface, to_light, light.intensity.rgb * falloff);
    }
    return sum;
}

vec3 lit_color(vec3 base) {
    vec4 properties = READ(metallic_roughness_map, role_metallic_roughness);
    float metallic = clamp(material.metallic * properties.b, 0.0, 1.0);
    float occlusion = HAS(variant_packed_occlusion) ? properties.r : READ(occlusion_map, role_occlusion).r;
    occlusion = 1.0 + material.occlusion_strength * (occlusion - 1.0);

    Surface surface;
    surface.normal = shading_normal();
    surface.to_eye = unit(vec3(-view.perspective * position.xy, clip_w(position)));
    surface.diffuse = base * (1.0 - metallic);
    surface.reflectance = mix(vec3(0.04), base, metallic);
    surface.roughness = clamp(material.roughness * properties.g, 0.0, 1.0);

    vec3 radiance = material.emissive * READ(emissive_map, role_emissive).rgb;
    if (HAS(variant_dome)) {
        radiance += dome_light(surface, view.up) * occlusion;
    }
    if (HAS(variant_lamps)) {
        // They cast no shadows, so occlusion stands in for part of those.
        radiance += studio_lamps(surface) * (0.5 + 0.5 * occlusion);
    }
    if (HAS(variant_lights)) {
        radiance += scene_light(surface);
    }
    return tone_map(radiance * view.exposure);
}

void main() {
    vec4 base = base_color();
    out_color = vec4(HAS(variant_unlit) ? base.rgb : lit_color(base.rgb), HAS(variant_blend) ? base.a : 1.0);
    // Last, since derivatives are undefined once a neighbour has been discarded.
    if (HAS(variant_mask)) {
        if (base.a < material.alpha_cutoff) {
            discard;
        }
    }
}
