// Structured log events, sent through the host's table.
#pragma once

#include <polygfx/layer.h>

#include <atomic>
#include <initializer_list>

namespace pgfx::sdk {

namespace detail {
// Set by the entry point, which is the only place where the ABI names the host.
inline std::atomic<const pgfx_host*> host{nullptr};
} // namespace detail

// Cheap to copy, and any thread may use it. Without a host, as in a unit test, events go nowhere.
//
//     log.warning("slow_path", {{"format", name}, {"bytes", std::to_string(size).c_str()}});
class Log {
public:
    using Fields = std::initializer_list<pgfx_field>;

    // For events of no device.
    Log() = default;
    // For events of the device being opened; good until it is closed.
    explicit Log(const pgfx_open_desc& desc) : context_(desc.log_context) {}
    // For events of the layer being started; good until it is stopped.
    explicit Log(const pgfx_layer_desc& desc) : context_(desc.log_context) {}

    void write(const pgfx_log_event& event) const noexcept {
        if (const pgfx_host* host = detail::host.load(std::memory_order_acquire)) {
            host->log(context_, &event);
        }
    }

    void write(pgfx_log_level level, const char* name, Fields fields = {}) const noexcept {
        write({name, fields.begin(), static_cast<uint32_t>(fields.size()), level, {}});
    }

    void debug(const char* name, Fields fields = {}) const noexcept { write(PGFX_LOG_DEBUG, name, fields); }
    void info(const char* name, Fields fields = {}) const noexcept { write(PGFX_LOG_INFO, name, fields); }
    void warning(const char* name, Fields fields = {}) const noexcept { write(PGFX_LOG_WARNING, name, fields); }
    void error(const char* name, Fields fields = {}) const noexcept { write(PGFX_LOG_ERROR, name, fields); }

private:
    void* context_ = nullptr;
};

} // namespace pgfx::sdk
