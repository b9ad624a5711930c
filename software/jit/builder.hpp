// The language in which generated code is written. It hides LLVM, whose headers only jit/ includes.
//
// Wherever a scalar and a vector meet, the scalar is broadcast; a literal takes the other operand's type. No operation
// is approximate, fused or reordered unless it says so.
#pragma once

#include "jit/isa.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace llvm {
class BasicBlock;
class Value;
} // namespace llvm

namespace pgfx::software::jit {

class Builder;

enum class Scalar : uint8_t { none, boolean, i8, i16, i32, i64, f32, pointer };

struct Type {
    Scalar scalar = Scalar::none;
    uint8_t lanes = 1;

    constexpr Type with(Scalar other) const { return {other, lanes}; }
    constexpr Type times(uint32_t count) const { return {scalar, static_cast<uint8_t>(count)}; }
    constexpr bool operator==(const Type&) const = default;
};

inline constexpr Type none{Scalar::none};
inline constexpr Type boolean{Scalar::boolean};
inline constexpr Type i8{Scalar::i8};
inline constexpr Type i16{Scalar::i16};
inline constexpr Type i32{Scalar::i32};
inline constexpr Type i64{Scalar::i64};
inline constexpr Type f32{Scalar::f32};
inline constexpr Type pointer{Scalar::pointer};
inline constexpr Type mask_lanes = boolean.times(lane_count);
inline constexpr Type i32_lanes = i32.times(lane_count);
inline constexpr Type f32_lanes = f32.times(lane_count);

/// A value in the function being built; empty by default.
class Value {
public:
    Value() = default;
    Value(Builder& builder, llvm::Value* value, Type type) : builder_(&builder), value_(value), type_(type) {}

    bool empty() const { return value_ == nullptr; }
    Type type() const { return type_; }
    bool is_vector() const { return type_.lanes > 1; }
    Builder& builder() const { return *builder_; }
    llvm::Value* raw() const { return value_; }

private:
    Builder* builder_ = nullptr;
    llvm::Value* value_ = nullptr;
    Type type_;
};

/// A value or a literal. At least one operand of an operation is a value.
struct Operand {
    Operand(Value given) : value(given), is_literal(false) {}
    Operand(int32_t number) : literal(number) {}
    Operand(uint32_t number) : literal(number) {}
    Operand(size_t number) : literal(static_cast<double>(number)) {}
    Operand(float number) : literal(number) {}

    Value value;
    double literal = 0;
    bool is_literal = true;
};

// Arithmetic. Integers wrap, and are signed where that matters. A pointer plus an integer moves by bytes, and takes a
// 32-bit integer as unsigned. Integer division by zero, and a shift by the width or more, are the caller's to avoid.
Value operator+(Operand a, Operand b);
Value operator-(Operand a, Operand b);
Value operator*(Operand a, Operand b);
Value operator/(Operand a, Operand b);
Value operator%(Operand a, Operand b);
Value operator-(Value a);
Value divide_unsigned(Operand a, Operand b);
Value remainder_unsigned(Operand a, Operand b);
Value fma(Operand a, Operand b, Operand c);
Value abs(Value a);
Value sqrt(Value a);
Value floor(Value a);
Value ceil(Value a);
Value trunc(Value a);
Value round_even(Value a);

/// For floats, `a < b ? a : b` and `a > b ? a : b`: a NaN gives b.
Value min(Operand a, Operand b);
Value max(Operand a, Operand b);
Value min_unsigned(Operand a, Operand b);
Value max_unsigned(Operand a, Operand b);

/// A NaN gives `low`.
Value clamp(Value a, Operand low, Operand high);

// Products of vectors of i16.

/// `(a * b + 0x4000) >> 15`.
Value multiply_fractions(Operand a, Operand b);

/// `(a * b) >> 16`, unsigned.
Value multiply_high(Operand a, Operand b);

/// Each unsigned byte of a times that signed byte of b, summed in pairs. The sums must fit.
Value multiply_add_bytes(Value a, Value b);

/// The products summed in pairs, as i32.
Value multiply_add_pairs(Value a, Value b);

// Bits, of integers and booleans. `>>` shifts zeros in.
Value operator&(Operand a, Operand b);
Value operator|(Operand a, Operand b);
Value operator^(Operand a, Operand b);
Value operator~(Value a);
Value operator<<(Operand a, Operand b);
Value operator>>(Operand a, Operand b);
Value shift_right_signed(Operand a, Operand b);
Value count_ones(Value a);
Value count_leading_zeros(Value a);
Value count_trailing_zeros(Value a);
Value reverse_bits(Value a);

// Comparisons give booleans. With a NaN, only not_equal is true.
Value equal(Operand a, Operand b);
Value not_equal(Operand a, Operand b);
Value operator<(Operand a, Operand b);
Value operator<=(Operand a, Operand b);
Value operator>(Operand a, Operand b);
Value operator>=(Operand a, Operand b);
Value less_unsigned(Operand a, Operand b);

/// One of the two choices is a value.
Value select(Value condition, Operand if_true, Operand if_false);

// Conversions.
Value bit_cast(Value a, Type type);
Value as_float(Value a);
Value as_int(Value a);
Value to_float(Value signed_integer);
Value unsigned_to_float(Value a);

/// Towards zero, and to the nearest even. A NaN or a value out of range gives INT32_MIN.
Value to_int(Value a);
Value round_to_int(Value a);

/// To another integer width, dropping the high bits or adding zeros; from booleans too.
Value resize(Value a, Scalar scalar);
Value resize_signed(Value a, Scalar scalar);

/// Between f32 and a half in an i16, by instructions that portable code lacks. See math.hpp.
Value native_half_to_float(Value bits);
Value native_float_to_half(Value x);

// Lanes.
Value broadcast(Value scalar, uint32_t lanes = lane_count); // A vector is returned as it is.
Value extract(Value vector, Operand lane);                  // So is a scalar.
Value insert(Value vector, Operand lane, Value scalar);

/// Lane i of the result is lane `lanes[i]` of a followed by b. There may be more or fewer lanes than in a.
Value shuffle(Value a, Value b, std::span<const int> lanes);
Value shuffle(Value a, std::span<const int> lanes);

/// Keeps argument-dependent lookup from preferring std::shuffle.
template <class Lanes>
Value shuffle(Value a, Value b, Lanes&& lanes) {
    return shuffle(a, b, std::span<const int>(lanes));
}

/// The same choice of four from each quad of a (0 to 3) and b (4 to 7).
Value shuffle_quads(Value a, Value b, std::array<int, 4> choice);

/// Transposes the 4 x 4 matrix in each quad.
std::array<Value, 4> transpose_quads(const std::array<Value, 4>& rows);

Value slice(Value vector, uint32_t first, uint32_t count);
Value concatenate(Value low, Value high);

/// Of a vector of booleans: an i32 with a bit for each lane, and whether any or all are set.
Value lane_bits(Value mask);
Value any(Value mask);
Value all(Value mask);

// Memory, at any alignment. A boolean takes a byte, and a vector of them four bytes a lane.
Value load(Type type, Value address);
void store(Value value, Value address);

/// A load of memory that doesn't change while the function runs, which may therefore be shared, hoisted or repeated.
Value load_constant(Type type, Value address);

/// A load that is made every time, for a flag that another thread sets.
Value load_volatile(Type type, Value address);

/// Of a std::atomic pointer.
Value load_acquire(Value address);

/// One element a lane from `base` plus `scale` times that lane's offset, which is below 2^31. A scalar offset
/// gives a scalar.
Value gather(Scalar scalar, Value base, Value offsets, uint32_t scale = 1);

/// Four consecutive 32-bit words from each lane's address, as four vectors of i32; and the reverse.
std::array<Value, 4> load_transposed(std::span<const Value, lane_count> addresses);
void store_transposed(const std::array<Value, 4>& words, std::span<const Value, lane_count> addresses);

/// The same load where four consecutive lanes share each address.
std::array<Value, 4> load_transposed_quads(std::span<const Value, lane_count / 4> addresses);

enum class AtomicOp : uint8_t { add, min, max, min_unsigned, max_unsigned, bit_and, bit_or, bit_xor, exchange };

/// On one i32. Both give the old value.
Value atomic(AtomicOp op, Value address, Value value);
Value atomic_compare_exchange(Value address, Value expected, Value value);

/// A mutable local, which ends up in registers. It is zero when the function starts.
class Variable {
public:
    Variable() = default;
    Variable(Builder& builder, Type type);
    explicit Variable(Value initial);

    Value get() const;
    void set(Operand value) const;

private:
    Value slot_;
    Type type_;
};

using Block = llvm::BasicBlock*;

/// Builds the functions of one piece of code.
class Builder {
public:
    struct State;

    explicit Builder(State& state) : state_(state) {}

    Isa isa() const;

    /// Builds an exported function with the C calling convention. `body` gets the arguments; if it leaves its last
    /// block open, the function returns there.
    void function(std::string_view name, Type result, const std::vector<Type>& parameters,
                  const std::function<void(std::span<const Value>)>& body);
    void return_value(Value value = {});

    /// Calls a function with the C calling convention, whose arguments and result are scalars.
    Value call(Value address, Type result, const std::vector<Value>& arguments);

    /// The same number in every lane of `type`; a null pointer for 0.
    Value constant(Type type, double number);
    Value float_bits(Type type, uint32_t bits);
    Value constant_vector(std::span<const int32_t> numbers);
    Value constant_vector(std::span<const float> numbers);

    /// 0, 1, 2, ... as i32_lanes.
    Value lane_index();

    /// The address of a read-only copy of `bytes`, aligned to 64.
    Value table(std::span<const std::byte> bytes);

    /// The address of uninitialised memory in the function's frame, aligned to 64.
    Value stack_memory(size_t bytes);

    /// The same, but shared by all that ask for this size: for passing vectors to a call and back.
    Value call_memory(size_t bytes);

    // Structured control flow, on scalar booleans.
    void if_then(Value condition, const std::function<void()>& then, const std::function<void()>& otherwise = {});
    void if_rarely(Value condition, const std::function<void()>& then);
    void while_loop(const std::function<Value()>& condition, const std::function<void()>& body);

    /// For i32 `index` from `first` while it is below `end`, unsigned.
    void for_range(Operand first, Operand end, uint32_t step, const std::function<void(Value index)>& body);

    // Control flow by hand.
    Block make_block();
    Block current_block() const;
    void move_to(Block block);
    void jump(Block target);
    void branch(Value condition, Block if_true, Block if_false);

    State& state() const { return state_; }

private:
    State& state_;
};

} // namespace pgfx::software::jit
