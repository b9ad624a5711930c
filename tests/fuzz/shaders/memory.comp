#version 450
struct Part { vec3 place; float weights[3]; mat2x3 turn; };
layout(constant_id = 0) const uint extent = 2;
layout(binding = 0, row_major) uniform Constants { Part parts[2]; mat4 view; } constants;
layout(set = 1, binding = 1) buffer Data { uint index; Part parts[]; } data[2];
layout(push_constant) uniform Push { ivec2 at; float scale[2]; } push;
float table[extent][3];

void main() {
    Part local[2] = constants.parts;
    local[data[0].index].weights[push.at.x] = constants.view[push.at.y][data[1].index];
    table[push.at.x][1] = float[](1.0, 2.0, 4.0)[push.at.y] * push.scale[data[0].index];
    local[1].turn[push.at.x].y = table[1][push.at.y];
    data[push.at.x].parts[data[0].index] = local[push.at.y];
}
