#include <polygfx/loader/registry.hpp>

#include "discovery.hpp"
#include "negotiation.hpp"
#include "shared_object.hpp"

#include <algorithm>
#include <optional>
#include <set>

namespace pgfx::loader {
namespace {

template <class Loaded, class Predicate>
const Loaded* find_plugin(const std::deque<Loaded>& plugins, Predicate matches) {
    const auto found = std::ranges::find_if(plugins, matches);
    return found == plugins.end() ? nullptr : &*found;
}

auto linked_as(std::string_view name) {
    return [name](const Plugin& plugin) { return plugin.path.empty() && plugin.table.name == name; };
}

std::vector<std::string> names_of(const PluginKind& kind, std::span<const std::string> folders,
                                  std::set<std::string> names = {}) {
    for (const std::string& folder : folders) {
        const std::vector<std::string> found = names_in(kind, folder);
        names.insert(found.begin(), found.end());
    }
    return {names.begin(), names.end()};
}

std::vector<std::string> files_of(const PluginKind& kind, std::string_view name_or_path,
                                  std::span<const std::string> folders) {
    if (is_path(name_or_path)) {
        return {absolute_path(name_or_path)};
    }
    std::vector<std::string> files;
    for (const std::string& folder : folders) {
        if (std::string path = plugin_path(kind, folder, name_or_path); exists(path)) {
            files.push_back(std::move(path));
        }
    }
    return files;
}

[[noreturn]] void refuse_unknown(const PluginKind& kind, const std::string& name, std::span<const std::string> found,
                                 std::span<const std::string> folders) {
    const std::string hint = name.ends_with(".so") ? "; to name a file, write \"./" + name + "\"" : "";
    throw Error(kind.unknown_reason, std::string("there is no ") + kind.word + " named \"" + name +
                                         "\" (found: " + join(found) + "; searched: " + join(folders) + ")" + hint);
}

// There is at least one file.
template <class Load>
const auto& load_first(std::string_view name_or_path, std::span<const std::string> files, const Load& load) {
    std::optional<Error> first_error;
    for (const std::string& path : files) {
        try {
            const auto& plugin = load(path);
            check_name(plugin.table.name, name_or_path, path);
            return plugin;
        } catch (const Error& error) {
            first_error = first_error.value_or(error);
        }
    }
    throw Error(*first_error); // NOLINT(bugprone-unchecked-optional-access): each file has failed.
}

} // namespace

const Plugin& Registry::link(pgfx_backend_entry_function entry) {
    Plugin plugin = negotiate(entry, host_, "");
    const std::lock_guard lock(mutex_);
    const Plugin* earlier = find_plugin(plugins_, linked_as(plugin.table.name));
    if (earlier == nullptr) {
        return plugins_.emplace_back(std::move(plugin));
    }
    if (earlier->entry != entry) {
        throw Error("name_taken", std::string("another backend is already linked as \"") + plugin.table.name + "\"");
    }
    return *earlier;
}

template <class Loaded>
const Loaded& Registry::load_file(std::deque<Loaded>& plugins, const std::string& path, const char* entry_name) {
    const auto is_this_file = [&](const Loaded& plugin) { return plugin.path == path; };
    std::unique_lock lock(mutex_);
    if (const Loaded* loaded = find_plugin(plugins, is_this_file)) {
        return *loaded;
    }
    lock.unlock();
    const auto entry = reinterpret_cast<decltype(Loaded::entry)>(load_entry_point(path, entry_name));
    Loaded plugin = negotiate(entry, host_, path);
    lock.lock();
    const Loaded* loaded_meanwhile = find_plugin(plugins, is_this_file);
    return loaded_meanwhile != nullptr ? *loaded_meanwhile : plugins.emplace_back(std::move(plugin));
}

const Plugin& Registry::load(std::string_view name_or_path, std::span<const std::string> folders) {
    if (const Plugin* linked = find_linked(name_or_path)) {
        return *linked;
    }
    return load_first(name_or_path, files(name_or_path, folders), [&](const std::string& path) -> const Plugin& {
        return load_file(plugins_, path, PGFX_BACKEND_ENTRY_NAME);
    });
}

const LayerPlugin& Registry::load_layer(std::string_view name_or_path, std::span<const std::string> folders) {
    const std::vector<std::string> found = files_of(layer_kind, name_or_path, folders);
    if (found.empty()) {
        refuse_unknown(layer_kind, std::string(name_or_path), names_of(layer_kind, folders), folders);
    }
    return load_first(name_or_path, found, [&](const std::string& path) -> const LayerPlugin& {
        return load_file(layers_, path, PGFX_LAYER_ENTRY_NAME);
    });
}

std::vector<std::string> Registry::files(std::string_view name_or_path, std::span<const std::string> folders) {
    if (find_linked(name_or_path) != nullptr) {
        return {""};
    }
    std::vector<std::string> found = files_of(backend_kind, name_or_path, folders);
    if (found.empty()) {
        refuse_unknown(backend_kind, std::string(name_or_path), names(folders), folders);
    }
    return found;
}

std::vector<std::string> Registry::names(std::span<const std::string> folders) {
    std::set<std::string> linked;
    std::unique_lock lock(mutex_);
    for (const Plugin& plugin : plugins_) {
        if (plugin.path.empty()) {
            linked.emplace(plugin.table.name);
        }
    }
    lock.unlock();
    return names_of(backend_kind, folders, std::move(linked));
}

const Plugin* Registry::find_linked(std::string_view name) {
    const std::lock_guard lock(mutex_);
    return find_plugin(plugins_, linked_as(name));
}

} // namespace pgfx::loader
