// The dynamic linker.
#pragma once

#include <polygfx/backend.h>

#include <string>

namespace pgfx::loader {

// Throws the Error "the plugin PATH PROBLEM".
[[noreturn]] void refuse_plugin(const char* reason, const std::string& path, const std::string& problem);

// Loads the file at this absolute path for the life of the process. Throws Error.
pgfx_backend_entry_function load_entry_point(const std::string& path);

// The folder of the library or program that holds this code; empty if it can't be told.
std::string own_folder();

} // namespace pgfx::loader
