// What the operating system knows of this process.
#pragma once

#include <string>
#include <vector>

namespace pgfx::tools {

// Milliseconds since the process began. The time before the first call is taken to be the processor time used so far,
// which covers loading and linking, so main calls it first.
double process_ms();

double peak_memory_mib();

// The processors that this process may run on.
size_t processor_count();

// Replaces the line of progress on standard error, if that is a terminal. Empty text removes it.
void show_progress(const std::string& text);

// For good, in a process whose parent shows the progress.
void hide_progress();

// Loads a shared library, for good, from where the program's own libraries are found.
void* load_symbol(const char* library, const char* name);

// Replaces this process with the program `name` from the same folder. Returns only by failing.
[[noreturn]] void become_sibling_program(const std::string& name, const std::vector<std::string>& arguments);

} // namespace pgfx::tools
