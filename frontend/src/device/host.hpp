// The frontend as backends see it: the host table, and the plugins that have been given it.
#pragma once

#include "core/errors.hpp"

#include <polygfx/device.h>
#include <polygfx/loader/registry.hpp>

struct pgfx_present;

namespace pgfx::frontend {

constexpr const char* isolation_layer = "isolate";

loader::Registry& plugin_registry();

Refusal to_refusal(const loader::Error& error);

// The loader's functions, refusing where they throw.
const loader::Plugin& load_backend(const std::string& name, std::span<const std::string> folders);
const loader::LayerPlugin& load_layer(const std::string& name, std::span<const std::string> folders);
std::vector<std::string> find_backend_files(const std::string& name, std::span<const std::string> folders);
void require_known_options(std::span<const pgfx_option_info> known, std::span<const pgfx_field> given);
void require_name(const char* own_name, const std::string& name_or_path, const std::string& path);

// The program's, then the environment's and our own.
std::vector<std::string> search_folders(const pgfx_search_desc& search);

// What a backend has just reported on this thread, as a refusal with this id. The report is then forgotten.
Refusal take_backend_report(ErrorId id);

// The same, for a failure to open or start. The id is `otherwise` unless the result or the reason has one of its own.
Refusal take_open_report(pgfx_result result, ErrorId otherwise);

// As pgfx_host.report_error, for the frontend's own code that a layer calls.
void report_to_host(const char* reason, const char* message);

// An adapter as a backend gave it, with its texts ended, its unknown features dropped and its limits capped.
pgfx_adapter_info accept_adapter(const pgfx_adapter_info& adapter, size_t size);

// The first module in the folders that presents to this window system. It stays loaded.
const pgfx_present& load_present_module(std::span<const std::string> folders, pgfx_window_system system);

} // namespace pgfx::frontend
