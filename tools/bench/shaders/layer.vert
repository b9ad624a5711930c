#version 450
// Two triangles over the whole target, whose texture has `zoom` texels to a pixel.

layout(constant_id = 0) const float target_width = 1920.0;
layout(constant_id = 1) const float target_height = 1080.0;
const float texture_side = 1024.0;

layout(push_constant) uniform Layer {
    vec2 scroll;
    float depth;
    float zoom;
} layer;

layout(location = 0) out vec2 uv;
layout(location = 1) out vec2 place;

void main() {
    // One bit for each of the six vertices: is it on the right, and is it at the bottom?
    const ivec2 corner_bits = ivec2(0x32, 0x2C);
    vec2 corner = vec2((corner_bits >> gl_VertexIndex) & 1);
    place = 2.0 * corner - 1.0;
    uv = layer.scroll + corner * vec2(target_width, target_height) / texture_side * layer.zoom;
    gl_Position = vec4(place, layer.depth, 1.0);
}
