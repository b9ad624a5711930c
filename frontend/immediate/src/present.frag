#version 450

// 1 if sampling decodes sRGB and the window won't encode it again; -1 if the window encodes what was never decoded.
layout(push_constant) uniform Conversion { int encodings; };

layout(binding = 0) uniform sampler2D source;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 window;

void main() {
    vec3 color = clamp(textureLod(source, uv, 0).rgb, 0, 1);
    if (encodings > 0) {
        color = mix(1.055 * pow(color, vec3(1 / 2.4)) - 0.055, 12.92 * color, lessThanEqual(color, vec3(0.0031308)));
    } else if (encodings < 0) {
        color = mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, lessThanEqual(color, vec3(0.04045)));
    }
    window = vec4(color, 1);
}
