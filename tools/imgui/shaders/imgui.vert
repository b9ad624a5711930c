#version 450

// ImGui's colours are sRGB codes. A target that encodes what it is given must get them decoded.
layout(constant_id = 0) const bool target_is_srgb = false;

layout(push_constant) uniform Display {
    vec2 corner;
    vec2 size;
} display;

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;
layout(location = 0) out vec2 out_uv;
layout(location = 1) out vec4 out_color;

void main() {
    gl_Position = vec4(2.0 * (position - display.corner) / display.size - 1.0, 0.0, 1.0);
    out_uv = uv;
    out_color = color;
    if (target_is_srgb) {
        vec3 curved = pow((color.rgb + 0.055) / 1.055, vec3(2.4));
        out_color.rgb = mix(color.rgb / 12.92, curved, greaterThan(color.rgb, vec3(0.04045)));
    }
}
