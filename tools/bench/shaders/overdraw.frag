#version 450
// A bumpy wall under one Blinn-Phong lamp.

layout(binding = 0) uniform sampler2D color_map;
layout(binding = 1) uniform sampler2D slope_map;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec2 place;
layout(location = 0) out vec4 color;

const vec3 lamp = vec3(0.3, -0.2, 1.0);
const vec3 to_eye = vec3(0.0, 0.0, 1.0);
const float ambient = 0.1;
const float gloss = 0.3;
const float shininess = 32.0;

void main() {
    vec3 paint = texture(color_map, uv).rgb;
    vec3 normal = normalize(vec3(texture(slope_map, uv).rg - 0.5, 1.0));
    vec3 to_lamp = normalize(lamp - vec3(place, 0.0));
    float diffuse = max(dot(normal, to_lamp), 0.0);
    float highlight = pow(max(dot(normal, normalize(to_lamp + to_eye)), 0.0), shininess);
    color = vec4(paint * (ambient + diffuse) + gloss * highlight, 1.0);
}
