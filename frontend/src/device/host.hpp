// The frontend as backends see it: the host table, and the plugins that have been given it.
#pragma once

#include "core/errors.hpp"

#include <polygfx/device.h>
#include <polygfx/loader/registry.hpp>

struct pgfx_present;

namespace pgfx::frontend {

loader::Registry& plugin_registry();

// The folders to search. `search` may be null.
std::vector<std::string> search_folders(const pgfx_search_desc* search);

// What a backend has just reported on this thread, as a refusal with this id. The report is then forgotten.
Refusal take_backend_report(ErrorId id);

// An adapter as a backend gave it, with its texts ended, its unknown features dropped and its limits capped.
pgfx_adapter_info accept_adapter(const pgfx_adapter_info& adapter, size_t size);

// The backend's usable adapters, best first. Refuses a backend that has none.
std::vector<pgfx_adapter_info> list_adapters(const loader::Plugin& plugin);

// The first module in the folders that presents to this window system. It stays loaded.
const pgfx_present& load_present_module(std::span<const std::string> folders, pgfx_window_system system);

// Refuses a plugin that reports a feature and lacks one of its functions.
void require_functions(const loader::Plugin& plugin, pgfx_features features);

} // namespace pgfx::frontend
