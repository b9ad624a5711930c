// Transcendental functions, of scalars or vectors. They are made of exact operations only, so they give the same bits
// on every instruction set, and they stay within Vulkan's precision bounds.
#pragma once

#include "jit/builder.hpp"

namespace pgfx::software::jit {

/// The constant term comes first.
Value polynomial(Value x, std::initializer_list<float> coefficients);

Value inverse_sqrt(Value x);
Value exp2(Value x);
Value log2(Value x);
Value exp(Value x);
Value log(Value x);
Value pow(Value x, Value y);
Value sin(Value x);
Value cos(Value x);
Value tan(Value x);
Value asin(Value x);
Value acos(Value x);
Value atan(Value x);
Value atan2(Value y, Value x);

/// Between f32 and a half in the low 16 bits of an i32; the high bits are ignored, or zero. Rounds to the nearest even.
Value half_to_float(Value bits);
Value float_to_half(Value x);

} // namespace pgfx::software::jit
