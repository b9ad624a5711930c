#version 450

layout(binding = 0) buffer Data {
    double value;
};

void main() {
    value *= 2.0;
}
