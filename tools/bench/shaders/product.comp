#version 450
// The product of two square matrices. Each workgroup passes them through shared memory, a tile at a time.

const uint side = 512;
const uint tile = 16;

layout(local_size_x = tile, local_size_y = tile) in;

// The left factor, the right factor and the product, each row after row.
layout(binding = 0) buffer Matrices {
    float elements[];
};
const uint right_start = side * side;
const uint product_start = 2 * side * side;

shared float left_tile[tile][tile];
shared float right_tile[tile][tile];

void main() {
    uvec2 local = gl_LocalInvocationID.xy;
    uvec2 cell = gl_GlobalInvocationID.xy;
    float total = 0.0;
    for (uint start = 0; start < side; start += tile) {
        left_tile[local.y][local.x] = elements[cell.y * side + start + local.x];
        right_tile[local.y][local.x] = elements[right_start + (start + local.y) * side + cell.x];
        barrier();
        for (uint term = 0; term < tile; ++term) {
            total += left_tile[local.y][term] * right_tile[term][local.x];
        }
        barrier();
    }
    elements[product_start + cell.y * side + cell.x] = total;
}
