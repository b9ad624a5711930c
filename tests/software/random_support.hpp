// What the two random comparisons of the software backend with lavapipe share.
#pragma once

#include <polygfx/polygfx.hpp>

#include <algorithm>
#include <random>
#include <string>

namespace pgfx::test {

/// Seeds that share a pipeline, whose compilation is most of the cost.
inline constexpr uint32_t batch_size = 8;

/// Gives the same numbers with every standard library, which the distributions of <random> don't.
class Random {
public:
    explicit Random(uint32_t seed, uint32_t stream) : engine_(uint64_t{stream} << 32 | seed) {}

    uint32_t bits() { return static_cast<uint32_t>(engine_()); }
    uint32_t below(size_t end) { return bits() % end; }
    bool one_in(uint32_t count) { return below(count) == 0; }
    /// From 0 to 1, in `steps` steps.
    float fraction(uint32_t steps) { return static_cast<float>(below(steps + 1)) / static_cast<float>(steps); }
    const auto& pick(const auto& choices) { return choices[below(std::size(choices))]; }
    /// One of an enumeration's values from 1 to `last`.
    template <class Enum>
    Enum up_to(Enum last) {
        return static_cast<Enum>(1 + below(last));
    }

private:
    std::mt19937_64 engine_;
};

struct Devices {
    Device ours;
    Device reference;
};

/// `source` follows a line that asks for GLSL 4.50.
std::vector<uint32_t> compile(pgfx_stages stage, const std::string& source, uint32_t minor_version = 3);

/// Each runs the seeds of one batch on both devices, and gives a description of each that differs.
std::vector<std::string> compare_shaders(const Devices& devices, uint32_t batch);
std::vector<std::string> compare_draws(const Devices& devices, uint32_t batch);

} // namespace pgfx::test
