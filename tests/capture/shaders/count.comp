#version 450
layout(local_size_x = 1) in;
layout(constant_id = 0) const uint step = 1;
layout(binding = 0) buffer Counter { uint total; };

void main() {
    atomicAdd(total, step);
}
