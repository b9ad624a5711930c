#version 450

layout(local_size_x_id = 0) in;
layout(binding = 0) buffer Destination {
    uint destination[];
};
layout(binding = 1) readonly buffer Source {
    uint source[];
};

void main() {
    destination[gl_GlobalInvocationID.x] = source[gl_GlobalInvocationID.x];
}
