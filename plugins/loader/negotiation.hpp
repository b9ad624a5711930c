// The first call into a plugin, and the checks of the table that it returns.
#pragma once

#include <polygfx/loader/registry.hpp>

namespace pgfx::loader {

// `path` is empty for a linked backend. Throws Error.
Plugin negotiate(pgfx_backend_entry_function entry, const pgfx_host& host, const std::string& path);
LayerPlugin negotiate(pgfx_layer_entry_function entry, const pgfx_host& host, const std::string& path);

} // namespace pgfx::loader
