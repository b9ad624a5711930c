// Where plugins lie and what their files are called.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pgfx::loader {

// Lower-case letters, digits, '-' and '_', and short enough for pgfx_device_info.
bool is_backend_name(std::string_view name);

// From the working directory, and without "./".
std::string absolute_path(std::string_view path);

// FOLDER/polygfx-backend-NAME.so.
std::string plugin_path(const std::string& folder, std::string_view name);

// True of a dangling link too, which is a plugin to complain about.
bool exists(const std::string& path);

// In no order. A folder that can't be read has none.
std::vector<std::string> names_in(const std::string& folder);

} // namespace pgfx::loader
