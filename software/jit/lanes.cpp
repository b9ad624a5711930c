// Operations that move data among lanes, and between lanes and memory.
#include "jit/builder_state.hpp"

#include <numeric>

namespace pgfx::software::jit {

namespace {

constexpr Type four_words = i32.times(4);

Value load_quads(Value first, Value second, Value third, Value fourth) {
    const Value low = concatenate(load(four_words, first), load(four_words, second));
    return concatenate(low, concatenate(load(four_words, third), load(four_words, fourth)));
}

/// Booleans in memory don't depend on the instruction set.
Type in_memory(Type type) {
    if (type.scalar != Scalar::boolean) {
        return type;
    }
    return type.lanes == 1 ? i8 : type.with(Scalar::i32);
}

Value load_with(Type type, Value address, const std::function<void(llvm::LoadInst&)>& adjust) {
    require(address.type() == pointer, "an address is not a pointer");
    Builder& builder = address.builder();
    const Type stored = in_memory(type);
    llvm::LoadInst* instruction =
        ir_of(address).CreateAlignedLoad(builder.state().lower(stored), address.raw(), llvm::Align(1));
    adjust(*instruction);
    const Value value(builder, instruction, stored);
    return stored == type ? value : not_equal(value, 0);
}

} // namespace

Value broadcast(Value scalar, uint32_t lanes) {
    require(!scalar.empty(), "an operand is empty");
    if (scalar.is_vector() || lanes == 1) {
        return scalar;
    }
    const Type type = scalar.type().times(lanes);
    const Value element = scalar.builder().state().is_wide_mask(type) ? resize_signed(scalar, Scalar::i32) : scalar;
    return {scalar.builder(), ir_of(scalar).CreateVectorSplat(lanes, element.raw()), type};
}

Value extract(Value vector, Operand lane) {
    if (!vector.is_vector()) {
        return vector;
    }
    Builder& builder = vector.builder();
    llvm::Value* element = ir_of(vector).CreateExtractElement(vector.raw(), coerce(builder, lane, i32).raw());
    if (builder.state().is_wide_mask(vector.type())) {
        element = ir_of(vector).CreateIsNeg(element);
    }
    return {builder, element, vector.type().times(1)};
}

Value insert(Value vector, Operand lane, Value scalar) {
    require(vector.is_vector() && scalar.type() == vector.type().times(1), "an element does not fit its vector");
    Builder& builder = vector.builder();
    const Value element = builder.state().is_wide_mask(vector.type()) ? resize_signed(scalar, Scalar::i32) : scalar;
    return {builder, ir_of(vector).CreateInsertElement(vector.raw(), element.raw(), coerce(builder, lane, i32).raw()),
            vector.type()};
}

Value shuffle(Value a, Value b, std::span<const int> lanes) {
    require(a.is_vector() && a.type() == b.type() && lanes.size() > 1, "a shuffle's operands are not like vectors");
    return {a.builder(), ir_of(a).CreateShuffleVector(a.raw(), b.raw(), llvm::ArrayRef(lanes.data(), lanes.size())),
            a.type().times(lanes.size())};
}

Value shuffle(Value a, std::span<const int> lanes) {
    if (!a.is_vector()) {
        return broadcast(a, lanes.size());
    }
    return shuffle(a, Value(a.builder(), llvm::PoisonValue::get(a.raw()->getType()), a.type()), lanes);
}

Value shuffle_quads(Value a, Value b, std::array<int, 4> choice) {
    const int count = a.type().lanes;
    llvm::SmallVector<int, lane_count> lanes(count);
    for (int lane = 0; lane < count; ++lane) {
        const int chosen = choice[lane % 4];
        lanes[lane] = (lane & ~3) + (chosen < 4 ? chosen : chosen - 4 + count);
    }
    return shuffle(a, b, lanes);
}

std::array<Value, 4> transpose_quads(const std::array<Value, 4>& rows) {
    const Value low01 = shuffle_quads(rows[0], rows[1], {0, 4, 1, 5});
    const Value low23 = shuffle_quads(rows[2], rows[3], {0, 4, 1, 5});
    const Value high01 = shuffle_quads(rows[0], rows[1], {2, 6, 3, 7});
    const Value high23 = shuffle_quads(rows[2], rows[3], {2, 6, 3, 7});
    return {shuffle_quads(low01, low23, {0, 1, 4, 5}), shuffle_quads(low01, low23, {2, 3, 6, 7}),
            shuffle_quads(high01, high23, {0, 1, 4, 5}), shuffle_quads(high01, high23, {2, 3, 6, 7})};
}

Value slice(Value vector, uint32_t first, uint32_t count) {
    llvm::SmallVector<int, 64> lanes(count);
    std::iota(lanes.begin(), lanes.end(), first);
    return shuffle(vector, lanes);
}

Value concatenate(Value low, Value high) {
    if (!low.is_vector()) {
        return insert(broadcast(low, 2), 1, high);
    }
    llvm::SmallVector<int, 64> lanes(2 * low.type().lanes);
    std::iota(lanes.begin(), lanes.end(), 0);
    return shuffle(low, high, lanes);
}

Value lane_bits(Value mask) {
    llvm::IRBuilder<>& ir = ir_of(mask);
    llvm::Value* bits = ir.CreateBitCast(to_predicate(mask), ir.getIntNTy(mask.type().lanes));
    return {mask.builder(), ir.CreateZExt(bits, ir.getInt32Ty()), i32};
}

Value any(Value mask) {
    return mask.is_vector() ? Value(mask.builder(), ir_of(mask).CreateOrReduce(to_predicate(mask)), boolean) : mask;
}

Value all(Value mask) {
    return mask.is_vector() ? Value(mask.builder(), ir_of(mask).CreateAndReduce(to_predicate(mask)), boolean) : mask;
}

Value load(Type type, Value address) {
    return load_with(type, address, [](llvm::LoadInst&) {});
}

void store(Value value, Value address) {
    require(!value.empty() && address.type() == pointer, "a store lacks its value or its address");
    if (value.type().scalar == Scalar::boolean) {
        value = value.is_vector() ? resize_signed(value, Scalar::i32) : resize(value, Scalar::i8);
    }
    ir_of(value).CreateAlignedStore(value.raw(), address.raw(), llvm::Align(1));
}

Value load_constant(Type type, Value address) {
    return load_with(type, address, [](llvm::LoadInst& instruction) {
        instruction.setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(instruction.getContext(), {}));
    });
}

Value load_volatile(Type type, Value address) {
    return load_with(type, address, [](llvm::LoadInst& instruction) { instruction.setVolatile(true); });
}

Value load_acquire(Value address) {
    return load_with(pointer, address, [](llvm::LoadInst& instruction) {
        instruction.setAlignment(llvm::Align(alignof(void*)));
        instruction.setAtomic(llvm::AtomicOrdering::Acquire);
    });
}

Value gather(Scalar scalar, Value base, Value offsets, uint32_t scale) {
    if (!offsets.is_vector()) {
        return load(Type{scalar}, base + resize(offsets, Scalar::i64) * scale);
    }
    require(base.type() == pointer && offsets.type().scalar == Scalar::i32, "a gather's address has the wrong type");
    const Type type = offsets.type().with(scalar);
    llvm::IRBuilder<>& ir = ir_of(base);
    llvm::Value* addresses = ir.CreateGEP(llvm::ArrayType::get(ir.getInt8Ty(), scale), base.raw(), offsets.raw());
    return {base.builder(), ir.CreateMaskedGather(base.builder().state().lower(type), addresses, llvm::Align(1)), type};
}

std::array<Value, 4> load_transposed(std::span<const Value, lane_count> addresses) {
    std::array<Value, 4> rows;
    for (uint32_t row = 0; row < 4; ++row) {
        rows[row] = load_quads(addresses[row], addresses[4 + row], addresses[8 + row], addresses[12 + row]);
    }
    return transpose_quads(rows);
}

void store_transposed(const std::array<Value, 4>& words, std::span<const Value, lane_count> addresses) {
    std::array<Value, 4> columns;
    for (uint32_t word = 0; word < 4; ++word) {
        columns[word] = broadcast(as_int(words[word]));
    }
    const std::array<Value, 4> rows = transpose_quads(columns);
    for (uint32_t lane = 0; lane < lane_count; ++lane) {
        store(slice(rows[lane % 4], lane & ~3U, 4), addresses[lane]);
    }
}

std::array<Value, 4> load_transposed_quads(std::span<const Value, lane_count / 4> addresses) {
    const Value quads = load_quads(addresses[0], addresses[1], addresses[2], addresses[3]);
    std::array<Value, 4> words;
    for (int word = 0; word < 4; ++word) {
        words[word] = shuffle_quads(quads, quads, {word, word, word, word});
    }
    return words;
}

Value atomic(AtomicOp op, Value address, Value value) {
    using Rmw = llvm::AtomicRMWInst;
    constexpr std::array opcodes = {Rmw::Add, Rmw::Min, Rmw::Max, Rmw::UMin, Rmw::UMax,
                                    Rmw::And, Rmw::Or,  Rmw::Xor, Rmw::Xchg};
    require(address.type() == pointer && value.type() == i32, "an atomic's operand has the wrong type");
    return {value.builder(),
            ir_of(value).CreateAtomicRMW(opcodes.at(static_cast<size_t>(op)), address.raw(), value.raw(),
                                         llvm::Align(4), llvm::AtomicOrdering::SequentiallyConsistent),
            i32};
}

Value atomic_compare_exchange(Value address, Value expected, Value value) {
    require(address.type() == pointer && expected.type() == i32 && value.type() == i32,
            "an atomic's operand has the wrong type");
    constexpr auto ordering = llvm::AtomicOrdering::SequentiallyConsistent;
    llvm::IRBuilder<>& ir = ir_of(value);
    llvm::Value* outcome =
        ir.CreateAtomicCmpXchg(address.raw(), expected.raw(), value.raw(), llvm::Align(4), ordering, ordering);
    return {value.builder(), ir.CreateExtractValue(outcome, 0), i32};
}

} // namespace pgfx::software::jit
