// Random numbers that are the same with every standard library.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace random_programs {

// The finaliser of SplitMix64, over two numbers.
constexpr uint64_t mix(uint64_t first, uint64_t second) {
    uint64_t value = first + 0x9E3779B97F4A7C15 * (second + 1);
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
    return value ^ (value >> 31);
}

class Dice {
public:
    explicit Dice(uint64_t seed = 0) : seed_(seed) {}

    uint64_t next() { return mix(seed_, rolls_++); }
    uint32_t word() { return static_cast<uint32_t>(next()); }

    // Gives 0 for a bound of 0.
    uint32_t below(uint64_t bound) { return bound == 0 ? 0 : static_cast<uint32_t>(next() % bound); }
    uint32_t between(uint32_t least, uint32_t most) { return least + below(most - least + 1); }
    bool one_in(uint32_t odds) { return odds != 0 && below(odds) == 0; }

    template <class Enum>
    Enum up_to(Enum last) {
        return static_cast<Enum>(between(0, last));
    }

    template <class T>
    T one_of(std::initializer_list<T> values) {
        return values.begin()[below(values.size())];
    }

    template <class Range>
    const auto& among(const Range& values) {
        return values[below(std::size(values))];
    }

private:
    uint64_t seed_;
    uint64_t rolls_ = 0;
};

} // namespace random_programs
