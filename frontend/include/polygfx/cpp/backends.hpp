// What needs no device: the library's version, and the backends that it can find. Part of <polygfx/polygfx.hpp>.
#pragma once

#include <polygfx/cpp/error.hpp>

namespace pgfx {

// Such as "1.0.0".
[[nodiscard]] inline std::string_view version() {
    return pgfx_version();
}

// The library's own PGFX_ABI_VERSION.
[[nodiscard]] inline uint32_t abi_version() {
    return pgfx_abi_version();
}

// Loads every backend that can be found and calls visit(const pgfx_backend_info&) for each, in order of name, the
// unusable ones too. What the argument points to lives until `visit` returns.
template <class Visit>
void list_backends(Visit&& visit, const pgfx_list_desc& desc = {}) {
    detail::Callback callback([&](const pgfx_backend_info* backend) { visit(*backend); });
    callback.finish(pgfx_list_backends(&desc, &decltype(callback)::call, &callback));
}

// Makes a backend that is linked into the program available under its name. Refuses a name that is already linked to
// another entry point, and a table that the loader would refuse.
inline void register_backend(const pgfx_backend* (*entry)(const pgfx_host* host)) {
    check(pgfx_register_backend(entry));
}

} // namespace pgfx
