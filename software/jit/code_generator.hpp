#pragma once

#include "jit/isa.hpp"

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace llvm {
class TargetMachine;
}

namespace pgfx::software::jit {

class Builder;

/// Turns what a generator builds into an object file. LLVM is first touched by the first compile.
class CodeGenerator {
public:
    explicit CodeGenerator(Isa isa);
    ~CodeGenerator();

    /// Any number of threads may call at once. If `listing` is given, it receives the optimised IR as text.
    std::string compile(const std::function<void(Builder&)>& generate, std::string* listing = nullptr);

private:
    std::unique_ptr<llvm::TargetMachine> take_machine();

    Isa isa_;
    std::mutex mutex_;
    std::vector<std::unique_ptr<llvm::TargetMachine>> idle_machines_;
};

} // namespace pgfx::software::jit
