#version 450
layout(constant_id = 0) const uint stamp = 0;
layout(binding = 0) uniform sampler2D source;
layout(location = 0) out uint result;

void main() {
    result = packUnorm4x8(texture(source, vec2(0.5))) + stamp;
}
