#version 450
layout(constant_id = 0) const uint stamp = 0;
layout(binding = 0) buffer Words { uint word; };

void main() {
    word += stamp;
}
