// Finds, checks and loads backends.
#pragma once

#include <polygfx/backend.h>

#include <deque>
#include <mutex>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace pgfx::loader {

// `what()` is a sentence without its full stop, which names the file and the cause. Parts of it come from files and
// the environment, unescaped.
class Error : public std::runtime_error {
public:
    Error(const char* reason, const std::string& message) : std::runtime_error(message), reason_(reason) {}

    // Stable: "unknown_backend", "unreadable_file", "not_a_plugin", "truncated_file", "wrong_machine", "link_failed",
    // "no_entry_point", "abi_mismatch", "bad_table" or "name_taken".
    const char* reason() const { return reason_; }

private:
    const char* reason_;
};

struct Plugin {
    std::string path; // Absolute; empty for a linked backend.
    pgfx_backend_entry_function entry;
    // The plugin's table at this version's size, with null for what it lacks. `abi_version` is the plugin's. The texts
    // are not null, the required functions are there, and each create_* has its destroy_*.
    pgfx_backend table;
};

// A backend that was found, whether or not it could be loaded.
struct Listing {
    std::string name;
    std::string path;
    const Plugin* plugin; // Null if it could not be loaded.
    std::string problem;  // Why not.
};

// The folders to look in, in order and without repeats: the program's own, then POLYGFX_BACKEND_PATH unless the process
// is set-uid, then the folder of the library that this code is linked into. Empty entries are skipped.
std::vector<std::string> search_folders(std::span<const char* const> program_folders = {});

// Checks that the file is a whole shared object for this machine, since the dynamic linker maps a truncated one and
// then dies of SIGBUS. Throws Error.
void check_elf(const std::string& path);

// The name of a function that one of these features needs and the table lacks, or null. Check each adapter with it.
const char* missing_function(const pgfx_backend& table, pgfx_features features);

// Any thread may call. A Plugin lives as long as its registry, and its code as long as the process.
class Registry {
public:
    // `host` must live as long as the process.
    explicit Registry(const pgfx_host& host) : host_(host) {}

    // Adds a backend that is part of the program; adding it again does nothing. Throws Error.
    const Plugin& link(pgfx_backend_entry_function entry);

    // Text with a '/' in it is a path. A name is looked up among the linked backends and then in the folders, where the
    // first file that loads wins. Throws Error: the first bad file's, or one that lists the names and the folders.
    const Plugin& load(std::string_view name_or_path, std::span<const std::string> folders);

    // Loads everything, and lists it by name. A bad file is listed beside the later, good one of the same name.
    std::vector<Listing> list(std::span<const std::string> folders);

    // What `list` would find, without loading anything: each name once, in order.
    std::vector<std::string> names(std::span<const std::string> folders);

private:
    const Plugin* find_linked(std::string_view name);
    const Plugin& load_file(const std::string& path);
    const Plugin& load_named_file(const std::string& path, std::string_view name);

    const pgfx_host& host_;
    std::mutex mutex_; // Never held while a plugin's code runs.
    std::deque<Plugin> plugins_;
};

} // namespace pgfx::loader
