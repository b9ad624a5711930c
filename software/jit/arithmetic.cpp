// Operations that work on each lane by itself.
#include "jit/builder_state.hpp"

#include <llvm/IR/IntrinsicsX86.h>

namespace pgfx::software::jit {

namespace {

using Opcode = llvm::Instruction::BinaryOps;
using Predicate = llvm::CmpInst::Predicate;
namespace intrinsic = llvm::Intrinsic;

/// Brings operands to one type, of at least `lanes` lanes.
template <size_t Count>
std::array<Value, Count> unify(const std::array<Operand, Count>& operands, uint32_t lanes = 1) {
    const Value* model = nullptr;
    for (const Operand& operand : operands) {
        if (!operand.value.empty()) {
            model = &operand.value;
            lanes = std::max<uint32_t>(lanes, model->type().lanes);
        }
    }
    require(model != nullptr, "no operand is a value");
    std::array<Value, Count> values;
    for (size_t index = 0; index < Count; ++index) {
        values[index] = coerce(model->builder(), operands[index], model->type().times(lanes));
    }
    return values;
}

bool is_float(Value value) {
    return value.type().scalar == Scalar::f32;
}

bool is_pointer(const Operand& operand) {
    return operand.value.type().scalar == Scalar::pointer;
}

Value like(Value model, llvm::Value* raw) {
    return {model.builder(), raw, model.type()};
}

Value arithmetic(const Operand& a, const Operand& b, Opcode for_integers, Opcode for_floats) {
    const auto [x, y] = unify<2>({a, b});
    return like(x, ir_of(x).CreateBinOp(is_float(x) ? for_floats : for_integers, x.raw(), y.raw()));
}

Value integer_operation(const Operand& a, const Operand& b, Opcode opcode) {
    const auto [x, y] = unify<2>({a, b});
    require(!is_float(x) && !is_pointer(x), "an operand is not an integer");
    return like(x, ir_of(x).CreateBinOp(opcode, x.raw(), y.raw()));
}

Value compare(const Operand& a, const Operand& b, Predicate for_integers, Predicate for_floats) {
    const auto [x, y] = unify<2>({a, b});
    llvm::Value* predicate = ir_of(x).CreateCmp(is_float(x) ? for_floats : for_integers, x.raw(), y.raw());
    return from_predicate(x.builder(), predicate, x.type().lanes);
}

Value call_intrinsic(intrinsic::ID id, Value model, llvm::ArrayRef<llvm::Value*> arguments) {
    return like(model, ir_of(model).CreateIntrinsic(id, {model.raw()->getType()}, arguments));
}

Value binary_intrinsic(intrinsic::ID id, const Operand& a, const Operand& b) {
    const auto [x, y] = unify<2>({a, b});
    return call_intrinsic(id, x, {x.raw(), y.raw()});
}

/// For an operation that a baseline processor leaves to the C library, lane by lane. One copy of those calls serves
/// the whole module, which would otherwise take many times as long to compile.
Value library_intrinsic(intrinsic::ID id, Value model, llvm::ArrayRef<llvm::Value*> arguments) {
    require(is_float(model), "an operand is not a float");
    Builder::State& state = model.builder().state();
    if (state.isa != Isa::portable || !model.is_vector()) {
        return call_intrinsic(id, model, arguments);
    }
    llvm::Function* declaration = intrinsic::getDeclaration(&state.module, id, {model.raw()->getType()});
    const std::string name = "shared." + declaration->getName().str();
    llvm::Function* shared = state.module.getFunction(name);
    if (shared == nullptr) {
        shared = state.make_function(declaration->getFunctionType(), llvm::GlobalValue::InternalLinkage, name);
        shared->setDoesNotAccessMemory();
        shared->setWillReturn();
        llvm::IRBuilder<> ir(llvm::BasicBlock::Create(state.ir.getContext(), "", shared));
        const llvm::SmallVector<llvm::Value*> parameters(llvm::make_pointer_range(shared->args()));
        ir.CreateRet(ir.CreateCall(declaration, parameters));
    }
    return like(model, state.ir.CreateCall(shared, arguments));
}

/// An x86 instruction on both 256-bit halves of its operands.
Value by_halves(intrinsic::ID id, Type result, std::initializer_list<Value> operands) {
    Builder& builder = operands.begin()->builder();
    std::array<Value, 2> halves;
    for (uint32_t half = 0; half < 2; ++half) {
        llvm::SmallVector<llvm::Value*> arguments;
        for (const Value& operand : operands) {
            const uint32_t count = operand.type().lanes / 2;
            arguments.push_back(slice(operand, half * count, count).raw());
        }
        halves[half] = {builder, builder.state().ir.CreateIntrinsic(id, {}, arguments), result.times(result.lanes / 2)};
    }
    return concatenate(halves[0], halves[1]);
}

/// An instruction of AVX2 or its double in AVX-512; or empty, if the target or the operands' size has neither.
Value packed(intrinsic::ID narrow, intrinsic::ID wide, Type result, Value a, Value b) {
    const Isa isa = a.builder().isa();
    const uint64_t bits = a.raw()->getType()->getPrimitiveSizeInBits();
    if (isa == Isa::portable || (bits != 256 && bits != 512)) {
        return {};
    }
    if (isa == Isa::avx2 && bits == 512) {
        return by_halves(narrow, result, {a, b});
    }
    return {a.builder(), ir_of(a).CreateIntrinsic(bits == 256 ? narrow : wide, {}, {a.raw(), b.raw()}), result};
}

Value convert_to_int(Value a, bool nearest) {
    require(is_float(a), "an operand is not a float");
    Builder& builder = a.builder();
    llvm::IRBuilder<>& ir = ir_of(a);
    const Type type = a.type().with(Scalar::i32);
    const intrinsic::ID eight_lanes = nearest ? intrinsic::x86_avx_cvt_ps2dq_256 : intrinsic::x86_avx_cvtt_ps2dq_256;
    if (builder.isa() != Isa::portable && type.lanes == 8) {
        return {builder, ir.CreateIntrinsic(eight_lanes, {}, {a.raw()}), type};
    }
    if (builder.isa() == Isa::avx2 && type == i32_lanes) {
        return by_halves(eight_lanes, type, {a});
    }
    if (builder.isa() == Isa::avx512 && type == i32_lanes) {
        constexpr uint32_t current_rounding = 4;
        const intrinsic::ID id =
            nearest ? intrinsic::x86_avx512_mask_cvtps2dq_512 : intrinsic::x86_avx512_mask_cvttps2dq_512;
        llvm::Value* unused = builder.constant(type, 0).raw();
        return {builder,
                ir.CreateIntrinsic(id, {}, {a.raw(), unused, ir.getInt16(0xFFFF), ir.getInt32(current_rounding)}),
                type};
    }
    const Value bounded = select(abs(a) < 0x1p31F, nearest ? round_even(a) : a, -0x1p31F);
    return {builder, ir.CreateFPToSI(bounded.raw(), builder.state().lower(type)), type};
}

Value convert(llvm::Instruction::CastOps opcode, Value a, Type type) {
    require(!a.empty(), "an operand is empty");
    llvm::Type* lowered = a.builder().state().lower(type);
    require(llvm::CastInst::castIsValid(opcode, a.raw(), lowered), "a conversion does not fit its operand");
    return {a.builder(), ir_of(a).CreateCast(opcode, a.raw(), lowered), type};
}

Value resize_integer(Value a, Scalar scalar, bool is_signed) {
    require(!a.empty() && !is_float(a) && !is_pointer(a), "an operand is not an integer");
    if (scalar == Scalar::boolean) {
        return a.type().scalar == scalar ? a : not_equal(a & 1, 0);
    }
    const Type type = a.type().with(scalar);
    const bool wide_mask = a.builder().state().is_wide_mask(a.type());
    llvm::Value* raw = wide_mask && !is_signed ? ir_of(a).CreateLShr(a.raw(), 31) : a.raw();
    return {a.builder(), ir_of(a).CreateIntCast(raw, a.builder().state().lower(type), is_signed), type};
}

Value move_pointer(Value base, const Operand& distance, bool backwards) {
    Value bytes = distance.is_literal ? base.builder().constant(i64, distance.literal) : distance.value;
    bytes = backwards ? -resize(bytes, Scalar::i64) : resize(bytes, Scalar::i64);
    const Type type = pointer.times(std::max(base.type().lanes, bytes.type().lanes));
    return {base.builder(), ir_of(base).CreatePtrAdd(base.raw(), bytes.raw()), type};
}

llvm::Type* half_type(Value model) {
    return model.raw()->getType()->getWithNewType(ir_of(model).getHalfTy());
}

} // namespace

Value operator+(Operand a, Operand b) {
    return is_pointer(a) ? move_pointer(a.value, b, false) : arithmetic(a, b, Opcode::Add, Opcode::FAdd);
}

Value operator-(Operand a, Operand b) {
    return is_pointer(a) ? move_pointer(a.value, b, true) : arithmetic(a, b, Opcode::Sub, Opcode::FSub);
}

Value operator*(Operand a, Operand b) {
    return arithmetic(a, b, Opcode::Mul, Opcode::FMul);
}

Value operator/(Operand a, Operand b) {
    return arithmetic(a, b, Opcode::SDiv, Opcode::FDiv);
}

Value operator%(Operand a, Operand b) {
    return integer_operation(a, b, Opcode::SRem);
}

Value operator-(Value a) {
    return is_float(a) ? like(a, ir_of(a).CreateFNeg(a.raw())) : 0 - a;
}

Value divide_unsigned(Operand a, Operand b) {
    return integer_operation(a, b, Opcode::UDiv);
}

Value remainder_unsigned(Operand a, Operand b) {
    return integer_operation(a, b, Opcode::URem);
}

Value fma(Operand a, Operand b, Operand c) {
    const auto [x, y, z] = unify<3>({a, b, c});
    return library_intrinsic(intrinsic::fma, x, {x.raw(), y.raw(), z.raw()});
}

Value abs(Value a) {
    return is_float(a) ? call_intrinsic(intrinsic::fabs, a, {a.raw()})
                       : call_intrinsic(intrinsic::abs, a, {a.raw(), ir_of(a).getFalse()});
}

Value sqrt(Value a) {
    return call_intrinsic(intrinsic::sqrt, a, {a.raw()});
}

Value floor(Value a) {
    return library_intrinsic(intrinsic::floor, a, {a.raw()});
}

Value ceil(Value a) {
    return library_intrinsic(intrinsic::ceil, a, {a.raw()});
}

Value trunc(Value a) {
    return library_intrinsic(intrinsic::trunc, a, {a.raw()});
}

Value round_even(Value a) {
    return library_intrinsic(intrinsic::rint, a, {a.raw()});
}

Value min(Operand a, Operand b) {
    const auto [x, y] = unify<2>({a, b});
    return is_float(x) ? select(x < y, x, y) : binary_intrinsic(intrinsic::smin, x, y);
}

Value max(Operand a, Operand b) {
    const auto [x, y] = unify<2>({a, b});
    return is_float(x) ? select(x > y, x, y) : binary_intrinsic(intrinsic::smax, x, y);
}

Value min_unsigned(Operand a, Operand b) {
    return binary_intrinsic(intrinsic::umin, a, b);
}

Value max_unsigned(Operand a, Operand b) {
    return binary_intrinsic(intrinsic::umax, a, b);
}

Value clamp(Value a, Operand low, Operand high) {
    return min(max(a, low), high);
}

Value multiply_fractions(Operand a, Operand b) {
    const auto [x, y] = unify<2>({a, b});
    const Value product = packed(intrinsic::x86_avx2_pmul_hr_sw, intrinsic::x86_avx512_pmul_hr_sw_512, x.type(), x, y);
    if (!product.empty()) {
        return product;
    }
    return resize((resize_signed(x, Scalar::i32) * resize_signed(y, Scalar::i32) + 0x4000) >> 15, Scalar::i16);
}

Value multiply_high(Operand a, Operand b) {
    const auto [x, y] = unify<2>({a, b});
    const Value product = packed(intrinsic::x86_avx2_pmulhu_w, intrinsic::x86_avx512_pmulhu_w_512, x.type(), x, y);
    if (!product.empty()) {
        return product;
    }
    return resize((resize(x, Scalar::i32) * resize(y, Scalar::i32)) >> 16, Scalar::i16);
}

Value multiply_add_bytes(Value a, Value b) {
    const Type bytes = i8.times(2 * a.type().lanes);
    const Value sums = packed(intrinsic::x86_avx2_pmadd_ub_sw, intrinsic::x86_avx512_pmaddubs_w_512, a.type(),
                              bit_cast(a, bytes), bit_cast(b, bytes));
    if (!sums.empty()) {
        return sums;
    }
    return (a & 0xFF) * shift_right_signed(b << 8, 8) + (a >> 8) * shift_right_signed(b, 8);
}

Value multiply_add_pairs(Value a, Value b) {
    const Type words = i32.times(a.type().lanes / 2);
    const Value sums = packed(intrinsic::x86_avx2_pmadd_wd, intrinsic::x86_avx512_pmaddw_d_512, words, a, b);
    if (!sums.empty()) {
        return sums;
    }
    const auto low = [&](Value pairs) { return shift_right_signed(bit_cast(pairs, words) << 16, 16); };
    const auto high = [&](Value pairs) { return shift_right_signed(bit_cast(pairs, words), 16); };
    return low(a) * low(b) + high(a) * high(b);
}

Value operator&(Operand a, Operand b) {
    return integer_operation(a, b, Opcode::And);
}

Value operator|(Operand a, Operand b) {
    return integer_operation(a, b, Opcode::Or);
}

Value operator^(Operand a, Operand b) {
    return integer_operation(a, b, Opcode::Xor);
}

Value operator~(Value a) {
    return a ^ -1;
}

Value operator<<(Operand a, Operand b) {
    return integer_operation(a, b, Opcode::Shl);
}

Value operator>>(Operand a, Operand b) {
    return integer_operation(a, b, Opcode::LShr);
}

Value shift_right_signed(Operand a, Operand b) {
    return integer_operation(a, b, Opcode::AShr);
}

Value count_ones(Value a) {
    return call_intrinsic(intrinsic::ctpop, a, {a.raw()});
}

Value count_leading_zeros(Value a) {
    return call_intrinsic(intrinsic::ctlz, a, {a.raw(), ir_of(a).getFalse()});
}

Value count_trailing_zeros(Value a) {
    return call_intrinsic(intrinsic::cttz, a, {a.raw(), ir_of(a).getFalse()});
}

Value reverse_bits(Value a) {
    return call_intrinsic(intrinsic::bitreverse, a, {a.raw()});
}

Value equal(Operand a, Operand b) {
    return compare(a, b, Predicate::ICMP_EQ, Predicate::FCMP_OEQ);
}

Value not_equal(Operand a, Operand b) {
    return compare(a, b, Predicate::ICMP_NE, Predicate::FCMP_UNE);
}

Value operator<(Operand a, Operand b) {
    return compare(a, b, Predicate::ICMP_SLT, Predicate::FCMP_OLT);
}

Value operator<=(Operand a, Operand b) {
    return compare(a, b, Predicate::ICMP_SLE, Predicate::FCMP_OLE);
}

Value operator>(Operand a, Operand b) {
    return compare(a, b, Predicate::ICMP_SGT, Predicate::FCMP_OGT);
}

Value operator>=(Operand a, Operand b) {
    return compare(a, b, Predicate::ICMP_SGE, Predicate::FCMP_OGE);
}

Value less_unsigned(Operand a, Operand b) {
    return compare(a, b, Predicate::ICMP_ULT, Predicate::FCMP_OLT);
}

Value select(Value condition, Operand if_true, Operand if_false) {
    const auto [x, y] = unify<2>({if_true, if_false}, condition.type().lanes);
    require(!condition.is_vector() || condition.type().lanes == x.type().lanes, "a condition has too few lanes");
    return like(x, ir_of(x).CreateSelect(to_predicate(condition), x.raw(), y.raw()));
}

Value bit_cast(Value a, Type type) {
    if (a.type() == type) {
        return a;
    }
    require(a.type().scalar != Scalar::boolean && type.scalar != Scalar::boolean, "booleans have no bits to cast");
    if (is_pointer(a) || type.scalar == Scalar::pointer) {
        return convert(is_pointer(a) ? llvm::Instruction::PtrToInt : llvm::Instruction::IntToPtr, a, type);
    }
    return convert(llvm::Instruction::BitCast, a, type);
}

Value as_float(Value a) {
    return bit_cast(a, a.type().with(Scalar::f32));
}

Value as_int(Value a) {
    return bit_cast(a, a.type().with(Scalar::i32));
}

Value to_float(Value signed_integer) {
    return convert(llvm::Instruction::SIToFP, signed_integer, signed_integer.type().with(Scalar::f32));
}

Value unsigned_to_float(Value a) {
    return convert(llvm::Instruction::UIToFP, a, a.type().with(Scalar::f32));
}

Value to_int(Value a) {
    return convert_to_int(a, false);
}

Value round_to_int(Value a) {
    return convert_to_int(a, true);
}

Value resize(Value a, Scalar scalar) {
    return resize_integer(a, scalar, false);
}

Value resize_signed(Value a, Scalar scalar) {
    return resize_integer(a, scalar, true);
}

Value native_half_to_float(Value bits) {
    const Type type = bits.type().with(Scalar::f32);
    llvm::Value* half = ir_of(bits).CreateBitCast(bits.raw(), half_type(bits));
    llvm::Value* widened = ir_of(bits).CreateFPExt(half, bits.builder().state().lower(type));
    // LLVM would drop a conversion there and back, which makes a NaN quiet.
    return {bits.builder(), ir_of(bits).CreateArithmeticFence(widened, widened->getType()), type};
}

Value native_float_to_half(Value x) {
    const Type type = x.type().with(Scalar::i16);
    llvm::Value* half = ir_of(x).CreateFPTrunc(x.raw(), half_type(x));
    return {x.builder(), ir_of(x).CreateBitCast(half, x.builder().state().lower(type)), type};
}

} // namespace pgfx::software::jit
