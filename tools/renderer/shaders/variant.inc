// The bits of the specialisation constant that picks a variant of the surface shaders. C++ reads this file too.

const uint variant_texture = 1u; // The lowest of five, one for each TextureRole.
const uint variant_normals = 1u << 5;
const uint variant_tangents = 1u << 6;
const uint variant_colors = 1u << 7;
const uint variant_second_uv = 1u << 8;
const uint variant_uv_transforms = 1u << 9;
const uint variant_packed_occlusion = 1u << 10; // Occlusion is the red channel of the metallic-roughness texture.
const uint variant_unlit = 1u << 11;
const uint variant_two_sided = 1u << 12;
const uint variant_mask = 1u << 13;
const uint variant_blend = 1u << 14;
const uint variant_points = 1u << 15;
const uint variant_dome = 1u << 16;
const uint variant_lamps = 1u << 17;  // The studio's.
const uint variant_lights = 1u << 18; // The scene's.
const uint variant_data = 1u << 19;   // data.frag in place of surface.frag.
