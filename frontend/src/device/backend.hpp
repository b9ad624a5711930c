// An open backend: its table, what it can do, and whether it is lost.
#pragma once

#include "core/errors.hpp"
#include "core/handle.hpp"
#include "core/needs.hpp"

#include <polygfx/backend.h>

#include <array>
#include <atomic>
#include <functional>
#include <mutex>
#include <string_view>

namespace pgfx::frontend {

class Log;

// As a backend gave it, or the outermost layer over one.
struct OpenedDevice {
    pgfx_backend table;
    pgfx_backend_device* state;
    pgfx_adapter_info adapter;
};

// Any thread may ask it anything. Calls into the table follow the ABI's thread rules: they need the device's lock
// unless they are concurrent.
class Backend {
public:
    // It calls `open` itself, so that nothing can fail between the opening and the owning. The log must outlive it.
    Backend(const std::function<OpenedDevice()>& open, Log& log) : Backend(open(), log) {}
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    ~Backend();

    const char* name() const { return table_.name; }
    const pgfx_backend& table() const { return table_; }
    pgfx_backend_device* state() const { return state_; }
    const pgfx_adapter_info& adapter() const { return adapter_; }
    const pgfx_limits& limits() const { return adapter_.limits; }

    bool has(pgfx_features features) const { return (adapter_.features & features) == features; }
    pgfx_format_abilities abilities(pgfx_format format) const { return abilities_[format]; }

    FormatSet formats_with(pgfx_format_abilities ability) const { return formats_[std::countr_zero(ability)]; }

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
    const std::string& loss_cause() const { return loss_cause_; }

    // Keeps and logs the first cause. `result` is what the backend returned, or PGFX_OK if the fault is our own.
    void lose(pgfx_result result, Refusal cause);

    // Whether the backend itself has said that it is lost, and so has let go of every command list.
    bool reported_loss() const { return reported_loss_.load(); }

private:
    Backend(const OpenedDevice& opened, Log& log);
    [[noreturn]] void fail(pgfx_result result);

    const pgfx_backend table_;
    Log& log_;
    pgfx_backend_device* state_;
    pgfx_adapter_info adapter_;
    std::array<pgfx_format_abilities, PGFX_FORMAT_COUNT> abilities_{};
    std::array<FormatSet, ability_count> formats_{};
    std::atomic<bool> lost_{false};
    std::atomic<bool> reported_loss_{false};
    std::mutex loss_mutex_;
    std::string loss_cause_; // Fixed once `lost_` is set.
};

} // namespace pgfx::frontend
