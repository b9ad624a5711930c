#include "jit/code_generator.hpp"

#include "jit/builder_state.hpp"
#include "runtime/memory.hpp"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Pass.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/Transforms/Scalar.h>
#include <llvm/Transforms/Utils.h>

#include <stdexcept>

namespace pgfx::software::jit {

namespace {

constexpr size_t compiler_bytes_per_instruction = 4096;

struct Processor {
    const char* name;
    const char* features;
};

// By Isa. Code is tuned for the instruction set and not for the host, so that one cache entry serves all its hosts.
constexpr std::array<Processor, 3> processors = {{
    {"generic", ""},
    {"x86-64-v3", "+fast-gather"},
    {"x86-64-v4", ""},
}};

void initialize_llvm() {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
}

std::unique_ptr<llvm::TargetMachine> make_machine(Isa isa) {
    static std::once_flag initialized;
    std::call_once(initialized, initialize_llvm);

    const std::string triple = llvm::sys::getProcessTriple();
    std::string error;
    const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, error);
    if (target == nullptr) {
        throw std::runtime_error("LLVM has no code generator for " + triple + ": " + error);
    }
    llvm::TargetOptions options;
    options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
    const Processor& processor = processors.at(static_cast<size_t>(isa));
    return std::unique_ptr<llvm::TargetMachine>(
        target->createTargetMachine(triple, processor.name, processor.features, options, llvm::Reloc::PIC_,
                                    llvm::CodeModel::Small, llvm::CodeGenOptLevel::Less));
}

/// LLVM's passes may crash on a malformed module, and take the program with them.
void verify(const llvm::Module& module) {
    std::string complaints;
    llvm::raw_string_ostream stream(complaints);
    if (llvm::verifyModule(module, &stream)) {
        throw std::logic_error("generated code is malformed: " + complaints.substr(0, 1000));
    }
}

/// Generators already write the code that they mean, so little is left to do.
void optimize(llvm::Module& module) {
    llvm::legacy::PassManager passes;
    passes.add(llvm::createPromoteMemoryToRegisterPass());
    passes.add(llvm::createEarlyCSEPass());
    passes.add(llvm::createDeadCodeEliminationPass());
    passes.run(module);
}

std::string emit_object(llvm::Module& module, llvm::TargetMachine& machine) {
    llvm::SmallString<0> object;
    llvm::raw_svector_ostream stream(object);
    llvm::legacy::PassManager passes;
    if (machine.addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::ObjectFile)) {
        throw std::runtime_error("LLVM cannot write object code for this processor");
    }
    passes.run(module);
    return std::string(object);
}

} // namespace

CodeGenerator::CodeGenerator(Isa isa) : isa_(isa) {}

CodeGenerator::~CodeGenerator() = default;

std::unique_ptr<llvm::TargetMachine> CodeGenerator::take_machine() {
    {
        const std::lock_guard lock(mutex_);
        if (!idle_machines_.empty()) {
            std::unique_ptr<llvm::TargetMachine> machine = std::move(idle_machines_.back());
            idle_machines_.pop_back();
            return machine;
        }
    }
    return make_machine(isa_);
}

std::string CodeGenerator::compile(const std::function<void(Builder&)>& generate, std::string* listing) {
    std::unique_ptr<llvm::TargetMachine> machine = take_machine();
    llvm::LLVMContext context;
    context.setDiscardValueNames(true);
    llvm::Module module("polygfx", context);
    module.setTargetTriple(machine->getTargetTriple().str());
    module.setDataLayout(machine->createDataLayout());

    Builder::State state(module, isa_);
    Builder builder(state);
    generate(builder);
    require_compiler_headroom(module.getInstructionCount() * compiler_bytes_per_instruction);
    verify(module);
    optimize(module);
    if (listing != nullptr) {
        llvm::raw_string_ostream(*listing) << module;
    }
    std::string object = emit_object(module, *machine);

    const std::lock_guard lock(mutex_);
    idle_machines_.push_back(std::move(machine));
    return object;
}

} // namespace pgfx::software::jit
