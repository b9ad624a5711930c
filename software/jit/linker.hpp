#pragma once

#include "jit/engine.hpp"

#include <vector>

namespace pgfx::software::jit {

/// An object file, loaded into executable memory of its own.
class LinkedCode final : public Code {
public:
    struct Symbol {
        std::string name;
        void* address = nullptr;
        uint64_t size = 0;
    };

    /// Throws std::bad_alloc, or std::runtime_error if the object can't be linked.
    explicit LinkedCode(std::string_view object);

    void* address(std::string_view name) const override;
    const std::vector<Symbol>& functions() const { return functions_; }

private:
    std::shared_ptr<void> memory_;
    std::vector<Symbol> functions_;
};

} // namespace pgfx::software::jit
