// A backend's file, loaded in a child process.
#pragma once

#include "layer/connection.hpp"

#include <deque>

namespace pgfx::isolate {

class RemoteBackend {
public:
    // Throws sdk::Error.
    RemoteBackend(const char* path, void* log_context, uint32_t time_limit_ms);

    Connection& connection() { return connection_; }

    // Its version, texts and options, which live as long as this object. Of the functions of `ours`, it has those that
    // the backend has.
    pgfx_backend table(const pgfx_backend& ours) const;

    void list_adapters(pgfx_adapter_callback callback, void* user);

private:
    void describe(const LoadBackend& loaded);
    const char* keep(const char* text);

    Connection connection_;
    LoadBackend loaded_;
    std::vector<pgfx_option_info> options_;
    std::deque<std::string> texts_;
};

} // namespace pgfx::isolate
