// A user's program on the immediate layer. It clears a target, and prints a pixel.
#include <polygfx/immediate.hpp>

#include <cstdio>

int main() {
    const auto device = pgfx::Device::open();
    pgfx::immediate::Context context(device);
    const pgfx::immediate::Target target = context.create_target({4, 4});
    context.begin(target);
    context.clear({1, 0, 1, 1});
    context.end();
    const auto [red, green, blue, alpha] = target.read_pixel(1, 1);
    std::printf("%d %d %d %d\n", red, green, blue, alpha);
}
