#include "layer/remote_backend.hpp"

#include "layer/exchange.hpp"

namespace pgfx::isolate {

RemoteBackend::RemoteBackend(const char* path, void* log_context, uint32_t time_limit_ms)
    : connection_(log_context, std::chrono::milliseconds(time_limit_ms != 0 ? time_limit_ms : 60000)) {
    Exchange(connection_, connection_.time_limit()).call(LoadBackend{.path = path}, [&](wire::Reader& reader) {
        describe(reader.decode<LoadBackend>());
    });
    if (PGFX_VERSION_MAJOR(loaded_.abi_version) != PGFX_VERSION_MAJOR(PGFX_ABI_VERSION)) {
        refuse_result("the backend's process did not say what it had loaded");
    }
}

void RemoteBackend::describe(const LoadBackend& loaded) {
    loaded_ = {.name = keep(loaded.name),
               .description = keep(loaded.description),
               .abi_version = loaded.abi_version,
               .functions = loaded.functions};
    for (const pgfx_field& option : loaded.options) {
        options_.push_back({keep(option.name), keep(option.value)});
    }
}

const char* RemoteBackend::keep(const char* text) {
    return texts_.emplace_back(text != nullptr ? text : "").c_str();
}

pgfx_backend RemoteBackend::table(const pgfx_backend& ours) const {
    pgfx_backend table = ours;
    table.size = sizeof table;
    table.abi_version = loaded_.abi_version;
    table.name = loaded_.name;
    table.description = loaded_.description;
    table.options = options_.data();
    table.option_count = options_.size();
    for_each_function(table, [&](auto& function, uint64_t bit) {
        if ((loaded_.functions & bit) == 0) {
            function = nullptr;
        }
    });
    return table;
}

void RemoteBackend::list_adapters(pgfx_adapter_callback callback, void* user) {
    Exchange(connection_, connection_.time_limit()).call(wire::ListAdapters{}, [&](wire::Reader& reader) {
        const pgfx_adapter_info adapter = reader.decode<wire::ListAdapters>().adapter;
        callback(user, &adapter, sizeof adapter);
    });
}

} // namespace pgfx::isolate
