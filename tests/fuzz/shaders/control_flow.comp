#version 450
layout(local_size_x_id = 0, local_size_y = 2) in;
layout(constant_id = 1) const int count = 4;
layout(constant_id = 2) const bool early = false;
layout(binding = 0) buffer Data { uint total; int values[]; };
shared int sums[count * 2 + 1];

int search(int wanted, inout int steps) {
    for (int index = 0; index < values.length(); ++index) {
        if (values[index] < 0) continue;
        if (values[index] == wanted || early) return index;
        do { steps >>= 1; } while (steps > count && wanted != 3);
    }
    return -1;
}

void main() {
    int steps = int(gl_LocalInvocationIndex);
    switch (search(int(gl_GlobalInvocationID.x), steps)) {
    case 0: steps = -steps / count;
    case 1: steps %= 5; break;
    case 7: return;
    default: while (true) { if (++steps > 9) break; }
    }
    sums[steps] = atomicAdd(sums[0], steps);
    barrier();
    atomicCompSwap(total, gl_NumWorkGroups.y, uint(sums[gl_WorkGroupID.z]));
}
