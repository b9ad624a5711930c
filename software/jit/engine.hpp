#pragma once

#include "jit/isa.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace pgfx::software::jit {

class Builder;

/// Everything that a piece of generated code depends on, besides the build and the processor.
class Key {
public:
    /// `kind` names the generator, and the code in profiles.
    explicit Key(std::string_view kind);

    Key& add_bytes(std::span<const std::byte> bytes);
    Key& add_text(std::string_view text);

    /// For numbers, and for structs without padding or pointers.
    template <class T>
        requires std::is_trivially_copyable_v<T>
    Key& add(const T& value) {
        return add_bytes(std::as_bytes(std::span(&value, 1)));
    }

    template <class T>
        requires std::is_trivially_copyable_v<T>
    Key& add_list(const std::vector<T>& values) {
        return add(values.size()).add_bytes(std::as_bytes(std::span(values)));
    }

    const std::string& kind() const { return kind_; }
    const std::string& bytes() const { return bytes_; }

private:
    std::string kind_;
    std::string bytes_;
};

/// Executable code, which is unloaded when its last owner lets go.
class Code {
public:
    virtual ~Code() = default;

    virtual void* address(std::string_view name) const = 0;

    template <class Function>
    Function function(std::string_view name) const {
        return reinterpret_cast<Function>(address(name));
    }
};

struct EngineOptions {
    Isa isa = Isa::portable;
    bool disk_cache = true;
};

struct EngineCounters {
    uint64_t compiled = 0;
    uint64_t loaded_from_disk = 0;
    uint64_t compile_microseconds = 0;
};

/// Turns what a generator builds into machine code. Any number of threads may compile at once.
class Engine {
public:
    explicit Engine(const EngineOptions& options);
    ~Engine();

    Isa isa() const;
    EngineCounters counters() const;

    /// Gives living code with the same key, else the disk cache's, else calls `generate` and compiles. Code is cached
    /// across processes, so it must hold no host address: it reaches the host through its arguments alone.
    std::shared_ptr<const Code> compile(const Key& key, const std::function<void(Builder&)>& generate);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace pgfx::software::jit
