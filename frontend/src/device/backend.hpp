// An open backend: its table, what it can do, and whether it is lost.
#pragma once

#include "core/errors.hpp"
#include "core/handle.hpp"

#include <polygfx/backend.h>

#include <array>
#include <atomic>
#include <mutex>
#include <string_view>

namespace pgfx::frontend {

class Log;

// "compute, tessellation".
std::string feature_names(pgfx_features features);

// Any thread may ask it anything. Calls into the table follow the ABI's thread rules: they need the device's lock
// unless they are concurrent.
class Backend {
public:
    // Opens a device, or refuses with the backend's reason. The log must outlive it.
    Backend(const pgfx_backend& table, const pgfx_open_desc& desc, Log& log);
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    ~Backend();

    const pgfx_backend& table() const { return table_; }
    pgfx_backend_device* state() const { return state_; }
    const pgfx_adapter_info& adapter() const { return adapter_; }
    const pgfx_limits& limits() const { return adapter_.limits; }

    bool has(pgfx_features features) const { return (adapter_.features & features) == features; }
    pgfx_format_abilities abilities(pgfx_format format) const { return abilities_[format]; }

    // `what` is the thing that needs them, such as "a cube array".
    void require(pgfx_features features, std::string_view what) const;
    void require_shaders(const char* what) const;
    void require_ability(pgfx_format format, pgfx_format_abilities abilities) const;

    // Calls a function that returns a result, and refuses if the device is lost or the function fails.
    template <class Function, class... Arguments>
    void call(Function pgfx_backend::* function, Arguments... arguments) {
        require_alive();
        check((table_.*function)(state_, arguments...));
    }
    void check(pgfx_result result) {
        if (result != PGFX_OK) {
            fail(result);
        }
    }
    void destroy(uint64_t id) const;

    bool lost() const { return lost_.load(std::memory_order_acquire); }
    void require_alive() const {
        if (lost()) {
            refuse_lost();
        }
    }
    [[noreturn]] void refuse_lost() const;

    // Keeps and logs the first cause. `result` is what the backend returned, or PGFX_OK if the fault is our own.
    void lose(pgfx_result result, Refusal cause);

    // Whether the backend itself has said that it is lost, and so has let go of every command list.
    bool reported_loss() const { return reported_loss_.load(); }

private:
    [[noreturn]] void fail(pgfx_result result);

    const pgfx_backend& table_;
    Log& log_;
    pgfx_backend_device* state_ = nullptr;
    pgfx_adapter_info adapter_{};
    std::array<pgfx_format_abilities, PGFX_FORMAT_COUNT> abilities_{};
    std::atomic<bool> lost_{false};
    std::atomic<bool> reported_loss_{false};
    std::mutex loss_mutex_;
    std::string loss_cause_; // Fixed once `lost_` is set.
};

// `what` is the quantity, such as "the width", and `name` the field of pgfx_limits or the constant.
inline void require_limit(uint64_t value, uint64_t limit, const char* what, const char* name) {
    if (value > limit) {
        refuse(ErrorId::limit_exceeded, "{} is {}, above the limit {} of {}", what, value, name, limit);
    }
}

} // namespace pgfx::frontend
