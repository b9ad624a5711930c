// The dice of the mutators. The same seed gives the same mutation.
#pragma once

#include <cstdint>
#include <iterator>
#include <random>

namespace pgfx::fuzz {

class Chance {
public:
    explicit Chance(unsigned seed) : generator_(seed) {}

    uint32_t below(size_t count) { return static_cast<uint32_t>(generator_() % count); }
    bool one_in(size_t count) { return below(count) == 0; }

    // The list must not be empty.
    template <class List>
    auto& among(List& list) {
        return *std::next(std::begin(list), below(std::size(list)));
    }

    // A number near the old one, a small one, or one where a size or an offset tends to overflow.
    uint32_t number(uint32_t old) {
        switch (below(5)) {
        case 0:
            return old + below(9) - 4;
        case 1:
            return below(8);
        case 2:
            return below(64);
        case 3:
            return static_cast<uint32_t>((uint64_t{1} << below(33)) + below(3) - 1);
        default:
            return old ^ 1U << below(32);
        }
    }

private:
    std::mt19937 generator_;
};

} // namespace pgfx::fuzz
