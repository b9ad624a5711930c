// Types, constants, functions, variables and control flow.
#include "jit/builder_state.hpp"

#include <llvm/IR/MDBuilder.h>

#include <numeric>
#include <stdexcept>

namespace pgfx::software::jit {

namespace {

constexpr uint32_t memory_alignment = 64;

bool is_open(Block block) {
    return block->getTerminator() == nullptr;
}

void run_branch(Builder& builder, Block block, const std::function<void()>& body, Block after) {
    builder.move_to(block);
    body();
    if (is_open(builder.current_block())) {
        builder.jump(after);
    }
}

void close_function(llvm::Function& function, llvm::IRBuilder<>& ir) {
    if (is_open(ir.GetInsertBlock())) {
        llvm::Type* result = function.getReturnType();
        ir.CreateRet(result->isVoidTy() ? nullptr : llvm::Constant::getNullValue(result));
    }
    for (llvm::BasicBlock& block : function) {
        if (is_open(&block) && block.hasNPredecessors(0)) {
            ir.SetInsertPoint(&block);
            ir.CreateUnreachable();
        }
    }
}

} // namespace

void require(bool condition, const char* complaint) {
    if (!condition) {
        throw std::logic_error(std::string("generated code: ") + complaint);
    }
}

llvm::Value* to_predicate(Value condition) {
    require(!condition.empty() && condition.type().scalar == Scalar::boolean, "a condition is not boolean");
    if (!condition.builder().state().is_wide_mask(condition.type())) {
        return condition.raw();
    }
    llvm::IRBuilder<>& ir = ir_of(condition);
    auto* widened = llvm::dyn_cast<llvm::SExtInst>(condition.raw());
    if (widened != nullptr && widened->getParent() == ir.GetInsertBlock()) {
        return widened->getOperand(0);
    }
    return ir.CreateIsNeg(condition.raw());
}

Value from_predicate(Builder& builder, llvm::Value* predicate, uint32_t lanes) {
    const Type type = boolean.times(lanes);
    return {builder, builder.state().ir.CreateSExt(predicate, builder.state().lower(type)), type};
}

Value coerce(Builder& builder, const Operand& operand, Type type) {
    if (operand.is_literal) {
        return builder.constant(type, operand.literal);
    }
    require(!operand.value.empty(), "an operand is empty");
    const Value value = type.lanes > 1 ? broadcast(operand.value, type.lanes) : operand.value;
    require(value.type() == type, "the operands' types differ");
    return value;
}

llvm::Type* Builder::State::lower(Type type) {
    const std::array<llvm::Type*, 8> scalars = {ir.getVoidTy(),  ir.getInt1Ty(),  ir.getInt8Ty(),  ir.getInt16Ty(),
                                                ir.getInt32Ty(), ir.getInt64Ty(), ir.getFloatTy(), ir.getPtrTy()};
    llvm::Type* scalar = is_wide_mask(type) ? ir.getInt32Ty() : scalars.at(static_cast<size_t>(type.scalar));
    return type.lanes == 1 ? scalar : llvm::FixedVectorType::get(scalar, type.lanes);
}

llvm::Function* Builder::State::make_function(llvm::FunctionType* type, llvm::GlobalValue::LinkageTypes linkage,
                                              const llvm::Twine& name) {
    llvm::Function* function = llvm::Function::Create(type, linkage, name, module);
    function->setDoesNotThrow();
    function->addFnAttr("denormal-fp-math", "preserve-sign,preserve-sign");
    function->addFnAttr("probe-stack", "inline-asm");
    if (isa == Isa::avx512) {
        function->addFnAttr("prefer-vector-width", "512");
        function->addFnAttr("min-legal-vector-width", "512");
    }
    return function;
}

llvm::AllocaInst* Builder::State::allocate(llvm::Type* type) {
    llvm::BasicBlock& entry = ir.GetInsertBlock()->getParent()->getEntryBlock();
    return llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
}

Variable::Variable(Builder& builder, Type type) : type_(type) {
    llvm::AllocaInst* slot = builder.state().allocate(builder.state().lower(type));
    llvm::IRBuilder<>(slot->getParent(), std::next(slot->getIterator()))
        .CreateStore(llvm::Constant::getNullValue(slot->getAllocatedType()), slot);
    slot_ = Value(builder, slot, pointer);
}

Variable::Variable(Value initial) : Variable(initial.builder(), initial.type()) {
    set(initial);
}

Value Variable::get() const {
    require(!slot_.empty(), "a variable is empty");
    return {slot_.builder(), ir_of(slot_).CreateLoad(slot_.builder().state().lower(type_), slot_.raw()), type_};
}

void Variable::set(Operand value) const {
    require(!slot_.empty(), "a variable is empty");
    ir_of(slot_).CreateStore(coerce(slot_.builder(), value, type_).raw(), slot_.raw());
}

Isa Builder::isa() const {
    return state_.isa;
}

void Builder::function(std::string_view name, Type result, const std::vector<Type>& parameters,
                       const std::function<void(std::span<const Value>)>& body) {
    llvm::SmallVector<llvm::Type*> types;
    for (const Type parameter : parameters) {
        types.push_back(state_.lower(parameter));
    }
    llvm::Function* function = state_.make_function(llvm::FunctionType::get(state_.lower(result), types, false),
                                                    llvm::GlobalValue::ExternalLinkage, name);
    if (result == boolean) {
        function->addRetAttr(llvm::Attribute::ZExt);
    }
    std::vector<Value> arguments;
    for (llvm::Argument& argument : function->args()) {
        arguments.emplace_back(*this, &argument, parameters[argument.getArgNo()]);
    }
    const llvm::IRBuilderBase::InsertPointGuard outer(state_.ir);
    move_to(llvm::BasicBlock::Create(state_.ir.getContext(), "", function));
    body(arguments);
    close_function(*function, state_.ir);
}

void Builder::return_value(Value value) {
    state_.ir.CreateRet(value.raw());
}

Value Builder::call(Value address, Type result, const std::vector<Value>& arguments) {
    llvm::SmallVector<llvm::Type*> types;
    llvm::SmallVector<llvm::Value*> values;
    for (const Value& argument : arguments) {
        require(!argument.empty() && !argument.is_vector(), "an argument is not a scalar");
        const Value promoted = argument.type() == boolean ? resize(argument, Scalar::i32) : argument;
        types.push_back(promoted.raw()->getType());
        values.push_back(promoted.raw());
    }
    llvm::CallInst* call =
        state_.ir.CreateCall(llvm::FunctionType::get(state_.lower(result), types, false), address.raw(), values);
    return result == none ? Value() : Value(*this, call, result);
}

Value Builder::constant(Type type, double number) {
    llvm::Type* lowered = state_.lower(type);
    switch (type.scalar) {
    case Scalar::f32:
        return {*this, llvm::ConstantFP::get(lowered, number), type};
    case Scalar::pointer:
        require(number == 0, "a constant pointer is not null");
        return {*this, llvm::Constant::getNullValue(lowered), type};
    case Scalar::boolean:
        return {*this, llvm::ConstantInt::getSigned(lowered, number != 0 ? -1 : 0), type};
    default:
        return {*this, llvm::ConstantInt::getSigned(lowered, static_cast<int64_t>(number)), type};
    }
}

Value Builder::float_bits(Type type, uint32_t bits) {
    return as_float(constant(type.with(Scalar::i32), bits));
}

Value Builder::constant_vector(std::span<const int32_t> numbers) {
    const llvm::SmallVector<uint32_t, lane_count> words(numbers.begin(), numbers.end());
    return {*this, llvm::ConstantDataVector::get(state_.ir.getContext(), words), i32.times(numbers.size())};
}

Value Builder::constant_vector(std::span<const float> numbers) {
    const llvm::ArrayRef<float> floats(numbers.data(), numbers.size());
    return {*this, llvm::ConstantDataVector::get(state_.ir.getContext(), floats), f32.times(numbers.size())};
}

Value Builder::lane_index() {
    std::array<int32_t, lane_count> indices{};
    std::iota(indices.begin(), indices.end(), 0);
    return constant_vector(indices);
}

Value Builder::table(std::span<const std::byte> bytes) {
    const std::string contents(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    llvm::GlobalVariable*& table = state_.tables[contents];
    if (table == nullptr) {
        llvm::Constant* data = llvm::ConstantDataArray::getString(state_.ir.getContext(), contents, false);
        table = new llvm::GlobalVariable(state_.module, data->getType(), true, llvm::GlobalValue::PrivateLinkage, data);
        table->setAlignment(llvm::Align(memory_alignment));
    }
    return {*this, table, pointer};
}

Value Builder::stack_memory(size_t bytes) {
    llvm::AllocaInst* memory = state_.allocate(llvm::ArrayType::get(state_.ir.getInt8Ty(), bytes));
    memory->setAlignment(llvm::Align(memory_alignment));
    return {*this, memory, pointer};
}

Value Builder::call_memory(size_t bytes) {
    llvm::AllocaInst*& memory = state_.call_memory[{current_block()->getParent(), bytes}];
    if (memory == nullptr) {
        memory = llvm::cast<llvm::AllocaInst>(stack_memory(bytes).raw());
    }
    return {*this, memory, pointer};
}

void Builder::if_then(Value condition, const std::function<void()>& then, const std::function<void()>& otherwise) {
    Block if_true = make_block();
    Block if_false = make_block();
    Block after = otherwise ? make_block() : if_false;
    branch(condition, if_true, if_false);
    run_branch(*this, if_true, then, after);
    if (otherwise) {
        run_branch(*this, if_false, otherwise, after);
    }
    move_to(after);
}

void Builder::if_rarely(Value condition, const std::function<void()>& then) {
    require(condition.type() == boolean, "a branch's condition is not a scalar boolean");
    Block if_true = make_block();
    Block after = make_block();
    state_.ir.CreateCondBr(condition.raw(), if_true, after,
                           llvm::MDBuilder(state_.ir.getContext()).createUnlikelyBranchWeights());
    run_branch(*this, if_true, then, after);
    move_to(after);
}

void Builder::while_loop(const std::function<Value()>& condition, const std::function<void()>& body) {
    Block header = make_block();
    Block inside = make_block();
    Block after = make_block();
    jump(header);
    move_to(header);
    branch(condition(), inside, after);
    run_branch(*this, inside, body, header);
    move_to(after);
}

void Builder::for_range(Operand first, Operand end, uint32_t step, const std::function<void(Value index)>& body) {
    const Variable counter(coerce(*this, first, i32));
    const Value limit = coerce(*this, end, i32);
    Block inside = make_block();
    Block after = make_block();
    branch(less_unsigned(coerce(*this, first, i32), limit), inside, after);
    move_to(inside);
    const Value index = counter.get();
    body(index);
    if (is_open(current_block())) {
        const Value next = index + step;
        counter.set(next);
        branch(less_unsigned(next, limit), inside, after);
    }
    move_to(after);
}

Block Builder::make_block() {
    return llvm::BasicBlock::Create(state_.ir.getContext(), "", current_block()->getParent());
}

Block Builder::current_block() const {
    return state_.ir.GetInsertBlock();
}

void Builder::move_to(Block block) {
    state_.ir.SetInsertPoint(block);
}

void Builder::jump(Block target) {
    state_.ir.CreateBr(target);
}

void Builder::branch(Value condition, Block if_true, Block if_false) {
    require(condition.type() == boolean, "a branch's condition is not a scalar boolean");
    state_.ir.CreateCondBr(condition.raw(), if_true, if_false);
}

} // namespace pgfx::software::jit
