// The operations of the IR, declared once.
#pragma once

#include <cstdint>
#include <string_view>

namespace pgfx::ir {

/// Every value is one scalar. Integers have 32 bits and no sign; the operation says how to read them.
enum class Type : uint8_t { none, boolean, integer, real };

/// What may be done with an operation's node.
enum class Kind : uint8_t {
    leaf,    ///< In no block's list: constants, and the results and parameters of other nodes.
    pure,    ///< Depends on its operands alone, and is defined for all of them. May be moved, shared or dropped.
    read,    ///< Observes something that can change. May be dropped.
    effect,  ///< Changes something.
    control, ///< A construct, or the end of a block.
};

// X(name, kind, cost), the cost being roughly in vector instructions.
//
// Shifts take the count modulo 32. Integer division by zero gives all ones, as does the remainder; INT_MIN / -1 wraps.
// fmin(a, b) is a < b ? a : b and fmax(a, b) is a > b ? a : b, so a NaN gives b. Conversions to integers saturate, and
// NaN gives 0. bit_and, bit_or, bit_xor, bit_not and select also take booleans. The find operations give -1 for no bit.
// clang-format off
#define PGFX_IR_OPERATIONS(X) \
    X(constant, leaf, 0)  /* immediate: the bits */ \
    X(undefined, leaf, 0) /* any value will do; where one is needed, it is zero */ \
    X(result, leaf, 0)    /* one of parent->results */ \
    X(parameter, leaf, 0) /* one of a loop's carried values */ \
    X(iadd, pure, 1) X(isub, pure, 1) X(imul, pure, 2) X(umul_high, pure, 6) X(smul_high, pure, 6) \
    X(udiv, pure, 20) X(sdiv, pure, 20) X(urem, pure, 20) X(srem, pure, 20) \
    X(umin, pure, 1) X(umax, pure, 1) X(smin, pure, 1) X(smax, pure, 1) \
    X(bit_and, pure, 1) X(bit_or, pure, 1) X(bit_xor, pure, 1) X(bit_not, pure, 1) \
    X(shift_left, pure, 1) X(shift_right, pure, 1) X(shift_right_signed, pure, 1) \
    X(bit_count, pure, 10) X(bit_reverse, pure, 8) X(find_lowest_bit, pure, 12) X(find_highest_bit, pure, 12) \
    X(ieq, pure, 1) X(ine, pure, 1) X(ult, pure, 2) X(ule, pure, 2) X(slt, pure, 1) X(sle, pure, 1) \
    X(fadd, pure, 1) X(fsub, pure, 1) X(fmul, pure, 1) X(fdiv, pure, 8) X(fma, pure, 1) \
    X(fneg, pure, 1) X(fabs, pure, 1) X(fmin, pure, 1) X(fmax, pure, 1) \
    X(floor, pure, 2) X(ceil, pure, 2) X(trunc, pure, 2) X(round_even, pure, 2) \
    X(sqrt, pure, 10) X(inverse_sqrt, pure, 16) \
    X(exp, pure, 16) X(exp2, pure, 14) X(log, pure, 20) X(log2, pure, 20) X(pow, pure, 36) \
    X(sin, pure, 20) X(cos, pure, 20) X(tan, pure, 40) \
    X(asin, pure, 30) X(acos, pure, 30) X(atan, pure, 30) X(atan2, pure, 40) \
    X(feq, pure, 1) X(fne, pure, 1) /* true for a NaN */ X(flt, pure, 1) X(fle, pure, 1) \
    X(float_to_signed, pure, 3) X(float_to_unsigned, pure, 6) \
    X(signed_to_float, pure, 1) X(unsigned_to_float, pure, 5) \
    X(float_to_half, pure, 3) X(half_to_float, pure, 3) /* the half is in an integer's low 16 bits */ \
    X(bitcast, pure, 0) X(select, pure, 2) /* condition, if true, if false */ \
    X(ddx_fine, pure, 3) X(ddy_fine, pure, 3) X(ddx_coarse, pure, 3) X(ddy_coarse, pure, 3) \
    X(load_input, pure, 3)            /* Port; the control point, or null */ \
    X(interpolate_at_centroid, pure, 8) /* Port */ \
    X(interpolate_at_sample, pure, 8) /* Port; the sample */ \
    X(interpolate_at_offset, pure, 8) /* Port; x, y */ \
    X(load_output, read, 3)           /* Port; the control point, or null. Tessellation control only */ \
    X(store_output, effect, 1)        /* Port; the control point or null, the value */ \
    X(load, read, 4)                  /* Access; see MemoryOperand. One result a word */ \
    X(store, effect, 4)               /* Access; see MemoryOperand */ \
    X(atomic, effect, 40)             /* Access; see MemoryOperand. 1 result: the old value */ \
    X(buffer_size, pure, 1)           /* Access; in bytes */ \
    X(image_sample, read, 80)         /* This and the next eight: ImageAccess; see ImageOperand. 4 results */ \
    X(image_gather, read, 80)         /* 4 results */ \
    X(image_fetch, read, 30)          /* 4 results; also reads storage images */ \
    X(image_write, effect, 40) \
    X(image_atomic, effect, 40)       /* 1 result: the old value */ \
    X(image_size, read, 4)            /* One result a coordinate (two for a cube), then the layers of an array */ \
    X(image_levels, read, 1)          /* 1 result */ \
    X(image_samples, read, 1)         /* 1 result */ \
    X(image_lod, read, 30)            /* 2 results: the level that would be read, and the unclamped LOD */ \
    X(demote, effect, 1)              /* Makes this a helper invocation. A discard is this, then a leave */ \
    X(is_helper, read, 1) \
    X(barrier, effect, 10)            /* Waits for the workgroup or patch */ \
    X(memory_barrier, effect, 1)      /* Orders accesses as other workgroups see them */ \
    X(branch, control, 3)             /* The condition. Runs `body` or `otherwise` */ \
    X(loop, control, 3)               /* The parameters' first values. Runs `body` until it is left */ \
    X(scope, control, 0)              /* Runs `body` once */ \
    X(leave, control, 0)              /* Goes to the end of `parent`, an enclosing construct; gives its results */ \
    X(repeat, control, 0)             /* Ends the body of `parent`, a loop; gives its parameters' next values */
// clang-format on

enum class Op : uint8_t {
#define PGFX_IR_ENUMERATOR(name, kind, cost) name,
    PGFX_IR_OPERATIONS(PGFX_IR_ENUMERATOR)
#undef PGFX_IR_ENUMERATOR
};

struct OpInfo {
    std::string_view name;
    Kind kind;
    uint32_t cost;
};

inline constexpr OpInfo op_table[] = {
#define PGFX_IR_ROW(name, kind, cost) {#name, Kind::kind, cost},
    PGFX_IR_OPERATIONS(PGFX_IR_ROW)
#undef PGFX_IR_ROW
};

constexpr const OpInfo& info(Op op) {
    return op_table[static_cast<size_t>(op)];
}

constexpr bool is_construct(Op op) {
    return op == Op::branch || op == Op::loop || op == Op::scope;
}

constexpr bool is_derivative(Op op) {
    return op >= Op::ddx_fine && op <= Op::ddy_coarse;
}

constexpr bool is_interpolation(Op op) {
    return op >= Op::interpolate_at_centroid && op <= Op::interpolate_at_offset;
}

constexpr bool is_image(Op op) {
    return op >= Op::image_sample && op <= Op::image_lod;
}

} // namespace pgfx::ir
