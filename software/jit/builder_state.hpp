// The LLVM side of a Builder. Private to jit/.
#pragma once

#include "jit/builder.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <map>
#include <string>
#include <utility>

namespace pgfx::software::jit {

struct Builder::State {
    State(llvm::Module& target, Isa target_isa) : module(target), ir(target.getContext()), isa(target_isa) {}

    /// Without mask registers, LLVM packs a vector of i1 into bytes between its uses. So there a vector of booleans is
    /// kept as comparisons make it: 32 ones or zeros a lane.
    bool is_wide_mask(Type type) const {
        return type.scalar == Scalar::boolean && type.lanes > 1 && isa != Isa::avx512;
    }

    llvm::Type* lower(Type type);
    llvm::Function* make_function(llvm::FunctionType* type, llvm::GlobalValue::LinkageTypes linkage,
                                  const llvm::Twine& name);
    llvm::AllocaInst* allocate(llvm::Type* type);

    llvm::Module& module;
    llvm::IRBuilder<> ir;
    Isa isa;
    std::map<std::string, llvm::GlobalVariable*> tables;
    std::map<std::pair<llvm::Function*, size_t>, llvm::AllocaInst*> call_memory;
};

inline llvm::IRBuilder<>& ir_of(Value value) {
    return value.builder().state().ir;
}

/// Throws std::logic_error: a generator has a bug.
void require(bool condition, const char* complaint);

/// Between booleans and LLVM's i1 or vector of i1.
llvm::Value* to_predicate(Value condition);
Value from_predicate(Builder& builder, llvm::Value* predicate, uint32_t lanes);

/// The operand as a value of this type.
Value coerce(Builder& builder, const Operand& operand, Type type);

} // namespace pgfx::software::jit
