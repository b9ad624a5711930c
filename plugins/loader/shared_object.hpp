// The dynamic linker.
#pragma once

#include <span>
#include <string>

namespace pgfx::loader {

// Throws the Error "the plugin PATH PROBLEM".
[[noreturn]] void refuse_plugin(const char* reason, const std::string& path, const std::string& problem);

// For a message: "a, b", or "none".
std::string join(std::span<const std::string> texts);

using EntryPoint = void (*)();

// Loads the file at this absolute path for the life of the process. Throws Error.
EntryPoint load_entry_point(const std::string& path, const char* name);

} // namespace pgfx::loader
