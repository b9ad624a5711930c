// Finds, checks and loads backends and layers.
#pragma once

#include <polygfx/layer.h>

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

    // Stable: "unknown_backend", "unknown_layer", "unknown_option", "name_taken", or one for which blames_plugin holds.
    const char* reason() const { return reason_; }

private:
    const char* reason_;
};

// Whether the reason is "unreadable_file", "not_a_plugin", "truncated_file", "wrong_machine", "link_failed",
// "no_entry_point", "abi_mismatch" or "bad_table".
bool blames_plugin(std::string_view reason);

struct Plugin {
    std::string path; // Absolute; empty for a linked backend.
    pgfx_backend_entry_function entry;
    // The plugin's table at this version's size, with null for what it lacks. `abi_version` is the plugin's. The texts
    // are not null, the required functions are there, and each create_* has its destroy_*.
    pgfx_backend table;
};

struct LayerPlugin {
    std::string path; // Absolute.
    pgfx_layer_entry_function entry;
    pgfx_layer table; // As a backend's.
};

inline bool is_path(std::string_view name_or_path) {
    return name_or_path.find('/') != std::string_view::npos;
}

// The folder of the library or program that this code is linked into; empty if it can't be told.
std::string own_folder();

// The folders to look in, in order and without repeats: the program's own, then POLYGFX_BACKEND_PATH unless the process
// is set-uid, then the folder of the library that this code is linked into. Empty entries are skipped.
std::vector<std::string> search_folders(std::span<const char* const> program_folders = {});

// Checks that the file is a whole shared object for this machine, since the dynamic linker maps a truncated one and
// then dies of SIGBUS. Throws Error.
void check_elf(const std::string& path);

// The name of a function that one of these features needs and the table lacks, or null. Check each adapter with it.
const char* missing_function(const pgfx_backend& table, pgfx_features features);

// These three throw Error. `path` is the plugin's.
void check_features(const pgfx_backend& table, pgfx_features features, const std::string& path);
void check_options(std::span<const pgfx_option_info> known, std::span<const pgfx_field> given);
// A file that was found by name must go by that name, or forcing one backend could open another.
void check_name(std::string_view own_name, std::string_view name_or_path, const std::string& path);

// The table that the layer at `path` gave for a device, as Plugin::table but for the two functions that need no device.
// Throws Error.
pgfx_backend accept_device_table(const pgfx_backend& table, const std::string& path);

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

    // Likewise, though no layer is linked.
    const LayerPlugin& load_layer(std::string_view name_or_path, std::span<const std::string> folders);

    // The files that `load` would try, in order, or an empty text for a linked backend. Loads nothing. Throws Error if
    // there are none.
    std::vector<std::string> files(std::string_view name_or_path, std::span<const std::string> folders);

    // Of the backends, linked or in the folders: each name once, in order. Loads nothing.
    std::vector<std::string> names(std::span<const std::string> folders);

    // To be held across a fork, so that the child finds the registry whole and free.
    std::mutex& mutex() { return mutex_; }

private:
    const Plugin* find_linked(std::string_view name);
    template <class Loaded>
    const Loaded& load_file(std::deque<Loaded>& plugins, const std::string& path, const char* entry_name);

    const pgfx_host& host_;
    std::mutex mutex_; // Never held while a plugin's code runs.
    std::deque<Plugin> plugins_;
    std::deque<LayerPlugin> layers_;
};

} // namespace pgfx::loader
