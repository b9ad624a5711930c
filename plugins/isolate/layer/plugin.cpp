// The layer "isolate": its side of the ABI.
#include "layer/remote_device.hpp"

#include <polygfx/probe.h>

namespace pgfx::isolate {
namespace {

// It never opens what is beneath, which would load the backend here.
pgfx_result open_device(pgfx_layer_state* /*state*/, const pgfx_beneath* beneath, const pgfx_open_desc* desc,
                        size_t desc_size, pgfx_backend* table, size_t table_size, pgfx_backend_device** device,
                        pgfx_adapter_info* adapter, size_t adapter_size) {
    const auto open = [&] {
        if (beneath->path == nullptr) {
            throw sdk::Error(PGFX_ERROR_UNAVAILABLE, "no_file", "only a plugin with no layer between can be isolated");
        }
        auto remote = std::make_unique<RemoteDevice>(beneath->path, sdk::widen(desc, desc_size));
        pgfx_backend functions = remote->backend().table(sdk::make_device_table<RemoteDevice>());
        functions.size = static_cast<uint32_t>(std::min(table_size, sizeof functions));
        functions.abi_version = std::min(functions.abi_version, PGFX_ABI_VERSION);
        sdk::write_sized(table, table_size, functions);
        sdk::write_sized(adapter, adapter_size, remote->adapter());
        *device = reinterpret_cast<pgfx_backend_device*>(remote.release());
    };
    return sdk::attempt(open, PGFX_ERROR_UNAVAILABLE);
}

pgfx_result probe(const char* path, uint32_t time_limit_ms, pgfx_probe_callback loaded, pgfx_adapter_callback adapter,
                  void* user) {
    const auto look = [&] {
        RemoteBackend backend(path, nullptr, time_limit_ms);
        const pgfx_backend table = backend.table({});
        loaded(user, &table);
        if (adapter != nullptr) {
            backend.list_adapters(adapter, user);
        }
    };
    return sdk::attempt(look, PGFX_ERROR_UNAVAILABLE);
}

const void* find_extension(const char* name) {
    static constexpr pgfx_probe probing{.size = sizeof(pgfx_probe), .probe = probe};
    return std::string_view(name) == PGFX_PROBE_EXTENSION ? &probing : nullptr;
}

constexpr pgfx_layer layer{.size = sizeof(pgfx_layer),
                           .abi_version = PGFX_ABI_VERSION,
                           .name = "isolate",
                           .description = "Runs the backend in a child process, so that a crash or a hang is a loss.",
                           .open_device = open_device,
                           .find_extension = find_extension};

} // namespace
} // namespace pgfx::isolate

const pgfx_layer* pgfx_layer_entry(const pgfx_host* host) {
    return pgfx::sdk::negotiate(host, pgfx::isolate::layer);
}
