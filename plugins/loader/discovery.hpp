// Where plugins lie and what their files are called.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pgfx::loader {

struct PluginKind {
    const char* word; // In its files' names, and in messages.
    const char* unknown_reason;
};

constexpr PluginKind backend_kind{"backend", "unknown_backend"};
constexpr PluginKind layer_kind{"layer", "unknown_layer"};

// Lower-case letters, digits, '-' and '_', and short enough for pgfx_device_info.
bool is_plugin_name(std::string_view name);

// From the working directory, and without "./".
std::string absolute_path(std::string_view path);

// FOLDER/polygfx-KIND-NAME.so.
std::string plugin_path(const PluginKind& kind, const std::string& folder, std::string_view name);

// True of a dangling link too, which is a plugin to complain about.
bool exists(const std::string& path);

// In no order. A folder that can't be read has none.
std::vector<std::string> names_in(const PluginKind& kind, const std::string& folder);

} // namespace pgfx::loader
