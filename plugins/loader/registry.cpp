#include <polygfx/loader/registry.hpp>

#include "discovery.hpp"
#include "negotiation.hpp"
#include "shared_object.hpp"

#include <algorithm>
#include <optional>
#include <set>

namespace pgfx::loader {
namespace {

std::string join(std::span<const std::string> texts) {
    std::string joined;
    for (const std::string& text : texts) {
        joined.append(joined.empty() ? "" : ", ").append(text);
    }
    return texts.empty() ? "none" : joined;
}

template <typename Predicate>
const Plugin* find_plugin(const std::deque<Plugin>& plugins, Predicate matches) {
    const auto found = std::ranges::find_if(plugins, matches);
    return found == plugins.end() ? nullptr : &*found;
}

auto linked_as(std::string_view name) {
    return [name](const Plugin& plugin) { return plugin.path.empty() && plugin.table.name == name; };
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

const Plugin& Registry::load(std::string_view name_or_path, std::span<const std::string> folders) {
    if (name_or_path.find('/') != std::string_view::npos) {
        return load_file(absolute_path(name_or_path));
    }
    const std::string name(name_or_path);
    if (const Plugin* linked = find_linked(name)) {
        return *linked;
    }
    std::optional<Error> first_error;
    for (const std::string& folder : folders) {
        try {
            if (const std::string path = plugin_path(folder, name); exists(path)) {
                return load_named_file(path, name);
            }
        } catch (const Error& error) {
            first_error = first_error.value_or(error);
        }
    }
    if (first_error) {
        throw Error(*first_error);
    }
    const std::string hint = name.ends_with(".so") ? "; to name a file, write \"./" + name + "\"" : "";
    throw Error("unknown_backend", "there is no backend named \"" + name + "\" (found: " + join(names(folders)) +
                                       "; searched: " + join(folders) + ")" + hint);
}

std::vector<Listing> Registry::list(std::span<const std::string> folders) {
    std::vector<Listing> listings;
    for (const std::string& name : names(folders)) {
        if (const Plugin* linked = find_linked(name)) {
            listings.push_back({name, "", linked, ""});
            continue;
        }
        for (const std::string& folder : folders) {
            const std::string path = plugin_path(folder, name);
            try {
                if (exists(path)) {
                    listings.push_back({name, path, &load_named_file(path, name), ""});
                    break;
                }
            } catch (const Error& error) {
                listings.push_back({name, path, nullptr, error.what()});
            }
        }
    }
    return listings;
}

std::vector<std::string> Registry::names(std::span<const std::string> folders) {
    std::set<std::string> names;
    for (const std::string& folder : folders) {
        const std::vector<std::string> found = names_in(folder);
        names.insert(found.begin(), found.end());
    }
    const std::lock_guard lock(mutex_);
    for (const Plugin& plugin : plugins_) {
        if (plugin.path.empty()) {
            names.emplace(plugin.table.name);
        }
    }
    return {names.begin(), names.end()};
}

const Plugin* Registry::find_linked(std::string_view name) {
    const std::lock_guard lock(mutex_);
    return find_plugin(plugins_, linked_as(name));
}

const Plugin& Registry::load_file(const std::string& path) {
    const auto is_this_file = [&](const Plugin& plugin) { return plugin.path == path; };
    std::unique_lock lock(mutex_);
    if (const Plugin* loaded = find_plugin(plugins_, is_this_file)) {
        return *loaded;
    }
    lock.unlock();
    Plugin plugin = negotiate(load_entry_point(path), host_, path);
    lock.lock();
    const Plugin* loaded_meanwhile = find_plugin(plugins_, is_this_file);
    return loaded_meanwhile != nullptr ? *loaded_meanwhile : plugins_.emplace_back(std::move(plugin));
}

// Otherwise forcing one backend by name could open another.
const Plugin& Registry::load_named_file(const std::string& path, std::string_view name) {
    const Plugin& plugin = load_file(path);
    if (plugin.table.name != name) {
        refuse_plugin("bad_table", path,
                      std::string("calls itself \"") + plugin.table.name +
                          "\", which is not the name in its file name");
    }
    return plugin;
}

} // namespace pgfx::loader
