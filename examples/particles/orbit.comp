#version 450
// Moves each star one leapfrog step. The pull falls off as 1 / r, so that a circular orbit has speed 1 at any radius, as
// in a real galaxy. The inner stars then gain on the outer ones, and a straight bar winds up into a spiral.

layout(local_size_x = 64) in;

struct Star {
    vec2 position;
    vec2 velocity;
};

layout(binding = 0) buffer Stars { Star stars[]; };
layout(push_constant) uniform Step { float duration; };

void main() {
    Star star = stars[gl_GlobalInvocationID.x];
    star.position += 0.5 * duration * star.velocity;
    star.velocity -= duration * star.position / (dot(star.position, star.position) + 0.0004);
    star.position += 0.5 * duration * star.velocity;
    stars[gl_GlobalInvocationID.x] = star;
}
