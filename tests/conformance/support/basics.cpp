#include "support/basics.hpp"

#include <cstdio>

namespace conformance {

std::string number_text(double value) {
    char digits[32];
    const bool whole = value > -1e18 && value < 1e18 && value == static_cast<double>(static_cast<int64_t>(value));
    std::snprintf(digits, sizeof digits, whole ? "%.0f" : "%.8g", value);
    return digits;
}

std::string lower_case(std::string words) {
    for (char& letter : words) {
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return words;
}

uint32_t Random::word() {
    state_ += 0x9E3779B97F4A7C15;
    uint64_t mixed = (state_ ^ (state_ >> 30)) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB;
    return static_cast<uint32_t>((mixed ^ (mixed >> 31)) >> 32);
}

double Random::grid(double low, double high, double step) {
    return low + step * below(static_cast<uint32_t>((high - low) / step) + 1);
}

Blob Random::bytes(size_t count) {
    Blob result(count);
    for (std::byte& byte : result) {
        byte = static_cast<std::byte>(word());
    }
    return result;
}

Words Random::words(size_t count) {
    return make_words(static_cast<uint32_t>(count), [&](uint32_t) { return word(); });
}

Words make_words(uint32_t count, FunctionRef<uint32_t(uint32_t)> function) {
    Words result(count);
    for (uint32_t index = 0; index < count; ++index) {
        result[index] = function(index);
    }
    return result;
}

} // namespace conformance
