// Vectors, matrices and the values of uniforms, from braced lists, std::array or a library such as GLM.
// Part of <polygfx/immediate.hpp>.
#pragma once

#include <polygfx/polygfx.hpp>

#include <array>
#include <bit>
#include <concepts>
#include <ranges>

namespace pgfx::immediate {

template <class T>
concept Scalar = std::same_as<T, float> || std::same_as<T, int32_t> || std::same_as<T, uint32_t>;

// A fixed number of scalars and nothing else: a std::array, or one of GLM's vectors or matrices.
template <class T>
concept Tuple = Plain<T> && Scalar<typename T::value_type> && (std::is_aggregate_v<T> || requires { T::length(); });

template <size_t Count>
struct Floats {
    constexpr Floats() = default;

    template <std::convertible_to<float>... Numbers>
        requires(sizeof...(Numbers) == Count)
    constexpr Floats(Numbers... numbers) : values{static_cast<float>(numbers)...} {}

    template <Tuple T>
        requires(std::same_as<typename T::value_type, float> && sizeof(T) == Count * sizeof(float))
    constexpr Floats(const T& tuple) : values(std::bit_cast<std::array<float, Count>>(tuple)) {}

    constexpr float operator[](size_t index) const { return values[index]; }
    bool operator==(const Floats&) const = default;

    std::array<float, Count> values{};
};

using Vec2 = Floats<2>;
using Vec3 = Floats<3>;
using Vec4 = Floats<4>;
using Mat4 = Floats<16>; // Column after column, as in GLSL.

inline constexpr Mat4 identity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

// What set_uniform takes. It borrows the caller's memory for the length of the call.
class Value {
public:
    Value(bool flag) : type_(PGFX_SCALAR_BOOL), single_(flag ? 1 : 0) {}
    Value(double number) : Value(static_cast<float>(number)) {}
    Value(const void*) = delete; // It would pass as a bool.

    template <Scalar T>
    Value(T number) : type_(type_of<T>), single_(std::bit_cast<uint32_t>(number)) {}

    // A vector or matrix of floats.
    Value(std::initializer_list<float> numbers) : Value(PGFX_SCALAR_FLOAT, numbers.begin(), numbers.size(), 1) {}

    template <size_t Count>
    Value(const Floats<Count>& floats) : Value(floats.values) {}

    template <Tuple T>
    Value(const T& tuple) : Value(type_of<typename T::value_type>, &tuple, sizeof tuple / 4, 1) {}

    // Elements of an array: an array, vector or span of any of the above.
    template <std::ranges::contiguous_range Range>
        requires(!Tuple<Range>)
    Value(const Range& elements) : Value(std::ranges::range_value_t<Range>{}) {
        static_assert(sizeof *std::ranges::data(elements) % 4 == 0 &&
                          !std::same_as<std::ranges::range_value_t<Range>, double>,
                      "The numbers in an array must have 32 bits.");
        data_ = std::ranges::data(elements);
        count_ = std::ranges::size(elements);
    }

    [[nodiscard]] pgfx_scalar_type type() const { return type_; }
    [[nodiscard]] size_t components() const { return components_; } // In one element.
    [[nodiscard]] size_t count() const { return count_; }
    [[nodiscard]] const void* data() const { return data_ != nullptr ? data_ : &single_; }

private:
    template <Scalar T>
    static constexpr pgfx_scalar_type type_of = std::same_as<T, float>     ? PGFX_SCALAR_FLOAT
                                                : std::same_as<T, int32_t> ? PGFX_SCALAR_SINT
                                                                           : PGFX_SCALAR_UINT;

    Value(pgfx_scalar_type type, const void* data, size_t components, size_t count)
        : type_(type), data_(data), components_(components), count_(count) {}

    pgfx_scalar_type type_;
    uint32_t single_ = 0;
    const void* data_ = nullptr;
    size_t components_ = 1;
    size_t count_ = 1;
};

} // namespace pgfx::immediate
