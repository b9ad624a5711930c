// Small tools that all of the suite uses. They stand in for standard ones that are slow to compile.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

namespace conformance {

using Blob = std::vector<std::byte>;
using Words = std::vector<uint32_t>;

// A borrowed callable, for parameters.
template <class Signature>
class FunctionRef;

template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
public:
    template <class Function>
    FunctionRef(const Function& function)
        : function_(&function), call_([](const void* erased, Arguments... arguments) -> Result {
              return static_cast<Result>((*static_cast<const Function*>(erased))(arguments...));
          }) {}

    Result operator()(Arguments... arguments) const { return call_(function_, arguments...); }

private:
    const void* function_;
    Result (*call_)(const void*, Arguments...);
};

std::string number_text(double value);
std::string lower_case(std::string words);

// Joins texts and numbers.
template <class... Parts>
std::string text(const Parts&... parts) {
    std::string joined;
    const auto append = [&]<class Part>(const Part& part) {
        if constexpr (std::is_arithmetic_v<Part> || std::is_enum_v<Part>) {
            joined += number_text(static_cast<double>(part));
        } else {
            joined += part;
        }
    };
    (append(parts), ...);
    return joined;
}

// The same sequence on every machine (Steele, Lea and Flood's SplitMix64).
class Random {
public:
    explicit Random(uint64_t seed = 1) : state_(seed) {}

    uint32_t word();
    uint32_t below(uint32_t end) { return word() % end; }
    // From `low` to `high` inclusive, in whole multiples of `step`.
    double grid(double low, double high, double step);
    Blob bytes(size_t count);
    Words words(size_t count);

private:
    uint64_t state_;
};

// The words function(0) to function(count - 1).
Words make_words(uint32_t count, FunctionRef<uint32_t(uint32_t)> function);

} // namespace conformance
