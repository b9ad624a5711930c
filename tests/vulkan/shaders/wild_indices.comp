#version 450
// Indexes each kind of array that robust access leaves out, with whatever index the buffer holds.

layout(constant_id = 0) const uint shared_length = 2;
layout(push_constant) uniform Push { uint pushed[4]; };
layout(binding = 0) buffer Data { uint index; uint results[5]; };

shared uint tile[shared_length];

uint element(uint values[3], uint position) {
    return values[position];
}

void main() {
    for (uint position = 0; position < shared_length; ++position) {
        tile[position] = 10 + position;
    }
    results[0] = tile[index];
    tile[index] = 99;
    results[1] = tile[shared_length - 1];
    results[2] = element(uint[3](20, 21, 22), index);
    results[3] = pushed[index];
    mat2 matrix = mat2(40, 41, 42, 43);
    results[4] = uint(matrix[index][index]);
}
